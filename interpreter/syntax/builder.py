"""What each rule of al.lark builds. Every builder takes the start and the end of its text, then the rule's parts."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Any, TypeAlias, TypeGuard

from interpreter.syntax import machine, tree
from interpreter.syntax.lexer import QUOTED, tokenize, unquote
from interpreter.syntax.limits import MAX_PROBLEMS, TooDeepError, check_depth
from interpreter.syntax.literals import read_number, whole_number
from interpreter.syntax.objects import Fragment, Object, Section
from interpreter.syntax.source import SourceText, Span
from interpreter.syntax.tables import tables
from interpreter.syntax.tree import Block, Body, Expression, Literal, Name, Procedure, TypeRef, Variable
from sqlengine.editing import Problem
from sqlengine.values.types import Kind, Value

_Code: TypeAlias = tuple[list[Variable], Callable[[], Body] | None]
_LONGEST_JOINED = 20_000  # keeps the copying linear
_ONE_NAME = re.compile(rf"(?:[\w.]++|{QUOTED})++")
_MAX_NUMBER = 2**31 - 1


@dataclass(slots=True, eq=False)
class _VarHeading(Span):
    protected: bool


@dataclass(slots=True, eq=False)
class _Property(Span):
    key: str
    value: Fragment


_Member: TypeAlias = _VarHeading | _Property | tree.Attribute | list[Variable] | Procedure | Section


def parse(source: SourceText, goal: str, span: Span) -> tuple[Any, list[tuple[Span, str]]]:
    """What a goal of the grammar builds from a span of the source, and the syntax errors. Past a limit it is None."""
    builder = _Builder(source)
    tokens = tokenize(source.text, span.start, span.end, outline=goal == "object_file")
    builders = [getattr(builder, rule.builder or "same") for rule in tables().rules]
    try:
        result = machine.run(goal, tokens, builders, builder.report)
        check_depth(result)
    except TooDeepError as error:
        return None, [(error.span, str(error))]
    return result, sorted(builder.errors, key=lambda error: error[0].start)


def problems(source: SourceText, errors: list[tuple[Span, str]]) -> list[Problem]:
    return [source.problem(span, message) for span, message in errors[:MAX_PROBLEMS]]


def _parse_body(source: SourceText, span: Span) -> Body:
    block, errors = parse(source, "body", span)
    return Body(block or Block(span.start, span.end, []), problems(source, errors))


def _is_short_text(node: Expression) -> TypeGuard[Literal]:
    return type(node) is Literal and node.kind is Kind.TEXT and len(node.value) < _LONGEST_JOINED


class _Builder:
    def __init__(self, source: SourceText) -> None:
        self._source = source
        self.errors: list[tuple[Span, str]] = []

    def report(self, span: Span, message: str) -> None:
        self.errors.append((span, message))

    # Rules whose parts are a node's fields as they come

    name = Name
    member = tree.Member
    scope = tree.Scope
    call = tree.Call
    index = tree.Index
    binary = tree.Binary
    in_ = tree.In
    range = tree.Range
    ternary = tree.Ternary
    assign = tree.Assign
    if_ = tree.If
    case = tree.Case
    arm = tree.Arm
    for_ = tree.For
    foreach = tree.ForEach
    while_ = tree.While
    repeat = tree.Repeat
    with_ = tree.With
    asserterror = tree.AssertError
    result = tree.Result
    simple_type = TypeRef

    # Lists

    def nothing(self, *_: Any) -> None:
        return None

    def same(self, start: int, end: int, part: Any) -> Any:
        return part

    def parts(self, start: int, end: int, *parts: Any) -> tuple[Any, ...]:
        return parts

    def empty(self, start: int, end: int) -> list[Any]:
        return []

    def single(self, start: int, end: int, item: Any) -> list[Any]:
        return [item]

    def append(self, start: int, end: int, items: list[Any], item: Any) -> list[Any]:
        items.append(item)
        return items

    # Expressions

    def quoted_name(self, start: int, end: int, text: str) -> Name:
        return Name(start, end, unquote(text))

    def qualified(self, start: int, end: int, path: list[Name]) -> Name:
        return path[-1]

    def raw(self, start: int, end: int) -> Fragment:
        return Fragment(start, end, self._source.text[start:end])

    def string(self, start: int, end: int, text: str) -> Literal:
        return Literal(start, end, Kind.TEXT, unquote(text))

    def boolean(self, start: int, end: int, text: str) -> Literal:
        return Literal(start, end, Kind.BOOLEAN, text == "true")

    def number(self, start: int, end: int, text: str) -> Literal:
        try:
            return Literal(start, end, *read_number(text or "0"))
        except ValueError as error:
            self.report(Span(start, end), str(error))
            return Literal(start, end, Kind.INTEGER, 0)

    def unary(self, start: int, end: int, operator: str, operand: Expression) -> Expression:
        if operator == "-" and isinstance(operand, Literal) and self._source.text[operand.start].isdigit():
            if operand.kind is Kind.DECIMAL and operand.value:
                return Literal(start, end, operand.kind, operand.value.copy_negate())
            if operand.kind in (Kind.INTEGER, Kind.BIG_INTEGER):
                is_big = self._source.text[operand.end - 1] in "lL"
                kind, value = whole_number(-operand.value)
                return Literal(start, end, Kind.BIG_INTEGER if is_big else kind, value)
        return tree.Unary(start, end, operator, operand)

    def addition(self, start: int, end: int, left: Expression, operator: str, right: Expression) -> Expression:
        """Joins text literals at once: a document written as hundreds of added lines would be too deep a tree."""
        last = left.right if type(left) is tree.Binary and left.operator == "+" else left
        if operator == "+" and _is_short_text(right) and _is_short_text(last):
            last.value += right.value
            last.end = left.end = end
            return left
        return tree.Binary(start, end, left, operator, right)

    def cast(self, start: int, end: int, value: Expression, operator: str, interface: Name) -> tree.Cast:
        return tree.Cast(start, end, value, operator.lower(), interface)

    # Statements

    def empty_statement(self, start: int, end: int) -> Block:
        return Block(start, end, [])

    def block(self, start: int, end: int, statements: list[tree.Statement]) -> Block:
        return Block(start, end, [statement for statement in statements if statement.start < statement.end])

    def invoke(self, start: int, end: int, expression: Expression) -> tree.Statement:
        """`exit`, `break` and `continue` are read as names, since `Continue` may also be a variable."""
        head, arguments = (
            (expression.target, expression.arguments) if type(expression) is tree.Call else (expression, [])
        )
        word = head.key if type(head) is Name and head.end - head.start == len(head.text) else ""
        if word == "exit":
            if len(arguments) > 1:
                self.report(arguments[1], "'exit' takes one value at most.")
            return tree.Exit(start, end, arguments[0] if arguments else None)
        if word in ("break", "continue") and head is expression:
            return tree.Break(start, end) if word == "break" else tree.Continue(start, end)
        return tree.Invoke(start, end, expression)

    def direction(self, start: int, end: int, word: str) -> bool:
        return word == "downto"

    def arms(self, start: int, end: int, arms: list[tree.Arm | None]) -> list[tree.Arm]:
        return [arm for arm in arms if arm]

    # Types

    def size(self, start: int, end: int, digits: str) -> int:
        if len(digits) <= len(str(_MAX_NUMBER)) and int(digits or 0) <= _MAX_NUMBER:
            return int(digits or 0)
        self.report(Span(start, end), f"This number can be {_MAX_NUMBER} at most.")
        return 0

    def sized_type(self, start: int, end: int, name: Name, sizes: list[int], element: TypeRef | None) -> TypeRef:
        return TypeRef(start, end, name, sizes=tuple(sizes), arguments=(element,) if element else ())

    def generic_type(self, start: int, end: int, name: Name, arguments: list[TypeRef]) -> TypeRef:
        return TypeRef(start, end, name, arguments=tuple(arguments))

    def subtyped_type(self, start: int, end: int, name: Name, subtype: Name, temporary: str | None) -> TypeRef:
        return TypeRef(start, end, name, subtype, temporary=bool(temporary))

    def listed_type(self, start: int, end: int, name: Name, members: list[str]) -> TypeRef:
        return TypeRef(start, end, name, members=() if members == [""] else tuple(members))

    def text_type(self, start: int, end: int, name: Name, label: tree.Label) -> TypeRef:
        return TypeRef(start, end, name, label=label)

    def option(self, start: int, end: int, name: Name | None) -> str:
        return name.text if name else ""

    def word(self, start: int, end: int, text: str) -> str:
        """An option member that is a number or a keyword."""
        if not text.isalnum():
            self.report(Span(start, end), "Expected a name.")
        return self._source.text[start:end]

    def label(self, start: int, end: int, text: str, options: list[tuple[str, Value]]) -> tree.Label:
        return tree.Label(start, end, unquote(text), dict(options))

    def label_option(self, start: int, end: int, name: Name, literal: Literal) -> tuple[str, Value]:
        return name.key, literal.value

    # Declarations

    def var_heading(self, start: int, end: int, access: str | None) -> _VarHeading:
        return _VarHeading(start, end, bool(access))

    def attribute(self, start: int, end: int, name: Name, arguments: list[Expression] | None) -> tree.Attribute:
        return tree.Attribute(start, end, name, arguments or [])

    def variables(self, start: int, end: int, names: list[Name], type: TypeRef) -> list[Variable]:
        return [Variable(name.start, end, name, type) for name in names]

    def parameter(self, start: int, end: int, by_reference: str | None, name: Name, type: TypeRef) -> Variable:
        return Variable(start, end, name, type, bool(by_reference))

    def event_name(self, start: int, end: int, variable: Name, event: Name) -> Name:
        return Name(start, end, f"{variable.text}::{event.text}")

    def lazy_body(self, start: int, end: int, text: str) -> Callable[[], Body]:
        return cache(partial(_parse_body, self._source, Span(start, start + len(text))))

    def parsed_body(self, start: int, end: int, block: Block) -> Callable[[], Body] | None:
        check_depth(block)
        return partial(Body, block, []) if start < end else None  # one without any text was made up by recovery

    body = same

    def code(self, start: int, end: int, declared: list[_Member] | None, body: Callable[[], Body] | None) -> _Code:
        return [variable for each in declared or () if isinstance(each, list) for variable in each], body

    def procedure(
        self,
        start: int,
        end: int,
        access: str | None,
        word: str,
        name: Name,
        parameters: list[Variable] | None,
        result: tree.Result | None,
        code: _Code | None,
    ) -> Procedure:
        variables, body = code or ([], None)
        is_trigger = word.lower() == "trigger"
        return Procedure(
            start, end, name, is_trigger, (access or "").lower(), [], parameters or [], result, variables, body
        )

    # Objects

    def property(self, start: int, end: int, text: str) -> _Property:
        name, _, value = text.partition("=")
        last = start + len(text.rstrip())
        first = min(last, start + len(text) - len(value.lstrip()))
        return _Property(start, start + len(name.rstrip()), name.strip().strip('"').lower(), self.raw(first, last))

    def section(
        self, start: int, end: int, kind: Name, heading: list[Fragment] | None, members: list[_Member]
    ) -> Section:
        parts = heading or []
        number = parts.pop(0) if len(parts) > 1 and parts[0].text.isascii() and parts[0].text.isdigit() else None
        name = self._heading_name(parts.pop(0)) if parts else replace(kind, text="")
        argument = self.raw(parts[0].start, parts[-1].end) if parts else None
        id = self.size(number.start, number.end, number.text) if number else 0
        return self._filled(Section(start, end, kind.key, id, name, argument), members)

    def bare_section(self, start: int, end: int, kind: Name, heading: list[Fragment]) -> Section:
        if not kind.key.startswith("move") and not self.errors:
            self.report(kind, f"Expected '{{' after {kind.text}(…). A procedure starts with the word 'procedure'.")
        return self.section(start, end, kind, heading, [])

    def _heading_name(self, part: Fragment) -> Name:
        if not _ONE_NAME.fullmatch(part.text) and not self.errors:
            self.report(part, "Expected one name here. Put ';' between the parts, and a name with spaces in quotes.")
        return Name(part.start, part.end, unquote(part.text) if part.text.startswith('"') else part.text)

    def object(
        self,
        start: int,
        end: int,
        kind: Name,
        number: str | None,
        name: Name,
        extends: list[Name] | None,
        implements: list[Name] | None,
        members: list[_Member],
    ) -> Section:
        id = self.size(kind.end, name.start, number or "")
        header = Object(start, end, kind.key, id, name, extends=extends or [], implements=implements or [])
        return self._filled(header, members)

    def nameless_object(self, start: int, end: int, kind: Name, members: list[_Member]) -> Section:
        return self._filled(Object(start, end, kind.key, 0, replace(kind, text="")), members)

    def object_file(self, start: int, end: int, imports: list[None], objects: list[Object]) -> list[Object]:
        return objects

    def program(
        self, start: int, end: int, imports: list[None], members: list[_Member], main: Block
    ) -> tuple[Section, Block]:
        return self._filled(Section(start, main.start, "program", 0, Name(start, start, "")), members), main

    def _filled(self, section: Section, members: list[_Member]) -> Section:
        """Members are read as a flat list: an attribute belongs to the next one, and `var` to those that follow."""
        attributes: list[tree.Attribute] = []
        heading: _VarHeading | None = None
        for member in members:
            match member:
                case _Property():
                    if section.properties.setdefault(member.key, member.value) is not member.value:
                        self.report(member, "This property is set twice.")
                case Section():
                    section.sections.append(member)
                case tree.Attribute():
                    attributes.append(member)
                case Procedure():
                    member.attributes, attributes, heading = attributes, [], None
                    section.procedures.append(member)
                case _VarHeading():
                    heading = member
                case list():
                    if not heading and not self.errors:
                        self.report(member[0].name, "Expected 'var' before this declaration.")
                    for variable in member:
                        variable.protected = bool(heading and heading.protected)
                    section.variables += member
                    attributes = []
        return section
