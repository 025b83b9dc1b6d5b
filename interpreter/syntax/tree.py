"""The tree of AL code. Nodes compare and hash by identity, so later stages can keep facts about them in dicts.

Operators and other fixed words are held in lower case. Parentheses leave no node.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

from interpreter.syntax.source import SourceText, Span
from sqlengine.editing import Problem
from sqlengine.values.types import Kind, Value

# Expressions


@dataclass(slots=True, eq=False)
class Name(Span):
    """As written, without its quotes. `this` is a Name too."""

    text: str

    @property
    def key(self) -> str:
        return self.text.lower()


@dataclass(slots=True, eq=False)
class Literal(Span):
    """The value is as `sqlengine.values.types` describes. A minus before a number is part of it."""

    kind: Kind
    value: Value


@dataclass(slots=True, eq=False)
class Member(Span):
    """`target.name`"""

    target: "Expression"
    name: Name


@dataclass(slots=True, eq=False)
class Scope(Span):
    """`target::name`. Only the checker can tell a namespace from a value, so `Database::A.B` is a Member of a Scope."""

    target: "Expression"
    name: Name


@dataclass(slots=True, eq=False)
class Call(Span):
    """A call with parentheses. One without is just a Name or a Member."""

    target: "Expression"
    arguments: list["Expression"]


@dataclass(slots=True, eq=False)
class Index(Span):
    target: "Expression"
    indexes: list["Expression"]


@dataclass(slots=True, eq=False)
class Unary(Span):
    operator: str  # not + -
    operand: "Expression"


@dataclass(slots=True, eq=False)
class Binary(Span):
    left: "Expression"
    operator: str  # * / div mod and + - or xor = <> < <= > >=
    right: "Expression"


@dataclass(slots=True, eq=False)
class Range(Span):
    """`low..high`, among the candidates of `in` or the labels of `case`."""

    low: "Expression"
    high: "Expression"


@dataclass(slots=True, eq=False)
class In(Span):
    value: "Expression"
    candidates: list["Expression | Range"]


@dataclass(slots=True, eq=False)
class Cast(Span):
    value: "Expression"
    operator: str  # is as
    interface: Name


@dataclass(slots=True, eq=False)
class Ternary(Span):
    condition: "Expression"
    then: "Expression"
    otherwise: "Expression"


Expression: TypeAlias = Name | Literal | Member | Scope | Call | Index | Unary | Binary | In | Cast | Ternary

# Statements


@dataclass(slots=True, eq=False)
class Block(Span):
    """`begin … end`, or any other run of statements. An empty statement is an empty Block."""

    statements: list["Statement"]


@dataclass(slots=True, eq=False)
class Assign(Span):
    target: Expression
    operator: str  # := += -= *= /=
    value: Expression


@dataclass(slots=True, eq=False)
class Invoke(Span):
    """An expression that stands as a statement. The checker makes sure that it is a call."""

    expression: Expression


@dataclass(slots=True, eq=False)
class If(Span):
    condition: Expression
    then: "Statement"
    otherwise: "Statement | None"


@dataclass(slots=True, eq=False)
class Arm(Span):
    labels: list[Expression | Range]
    body: "Statement"


@dataclass(slots=True, eq=False)
class Case(Span):
    value: Expression
    arms: list[Arm]
    otherwise: Block | None


@dataclass(slots=True, eq=False)
class For(Span):
    counter: Expression
    first: Expression
    descending: bool
    last: Expression
    body: "Statement"


@dataclass(slots=True, eq=False)
class ForEach(Span):
    element: Expression
    collection: Expression
    body: "Statement"


@dataclass(slots=True, eq=False)
class While(Span):
    condition: Expression
    body: "Statement"


@dataclass(slots=True, eq=False)
class Repeat(Span):
    body: Block
    condition: Expression


@dataclass(slots=True, eq=False)
class With(Span):
    record: Expression
    body: "Statement"


@dataclass(slots=True, eq=False)
class AssertError(Span):
    body: "Statement"


@dataclass(slots=True, eq=False)
class Exit(Span):
    value: Expression | None


@dataclass(slots=True, eq=False)
class Break(Span):
    pass


@dataclass(slots=True, eq=False)
class Continue(Span):
    pass


Statement: TypeAlias = (
    Block | Assign | Invoke | If | Case | For | ForEach | While | Repeat | With | AssertError | Exit | Break | Continue
)

# Declarations


@dataclass(slots=True, eq=False)
class Label(Span):
    text: str
    options: dict[str, Value]  # comment, locked, maxlength


@dataclass(slots=True, eq=False)
class TypeRef(Span):
    """A type as written. The parser knows no type names: `name` is whatever word came first."""

    name: Name  # Integer, Text, Record, Option, Label, List, array...
    subtype: Name | None = None  # the Customer of `Record Customer`, without any namespace; digits for an object id
    sizes: tuple[int, ...] = ()  # the length of `Text[20]`, the dimensions of an array
    arguments: tuple["TypeRef", ...] = ()  # what follows `of`, for array, List and Dictionary
    members: tuple[str, ...] = ()  # of an Option; a skipped ordinal is ""
    label: Label | None = None
    temporary: bool = False


@dataclass(slots=True, eq=False)
class Attribute(Span):
    name: Name
    arguments: list[Expression]


@dataclass(slots=True, eq=False)
class Variable(Span):
    """A variable or a parameter. `A, B: Integer` gives two that share their type."""

    name: Name
    type: TypeRef
    by_reference: bool = False  # a `var` parameter
    protected: bool = False


@dataclass(slots=True, eq=False)
class Result(Span):
    name: Name | None
    type: TypeRef


@dataclass(slots=True, eq=False)
class Body:
    """With problems, the block holds only what could be read, and must not run."""

    block: Block
    problems: list[Problem]


@dataclass(slots=True, eq=False)
class Procedure(Span):
    """A procedure or a trigger."""

    name: Name
    is_trigger: bool
    access: str  # local, internal, protected, or "" for public
    attributes: list[Attribute]
    parameters: list[Variable]
    result: Result | None
    variables: list[Variable]
    body: Callable[[], Body] | None  # parses on the first call; None in an interface

    def attribute(self, key: str) -> Attribute | None:
        """The first attribute with this lower-case name."""
        return next((attribute for attribute in self.attributes if attribute.name.key == key), None)


@dataclass(slots=True, eq=False)
class Program:
    source: SourceText
    variables: list[Variable]
    procedures: list[Procedure]
    main: Block
    problems: list[Problem]  # every syntax error, those in the procedures' bodies included
