"""What surrounds a point in unfinished text. Its tokens tell that better than a tree with errors does."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import fields
from functools import cached_property

from interpreter.checker.environment import Environment
from interpreter.checker.expressions import Expressions
from interpreter.checker.objects import program_unit
from interpreter.checker.scope import Scope
from interpreter.checker.symbols import Routine, Unit
from interpreter.checker.types import Mistake
from interpreter.runtime.session import allow_deep_recursion
from interpreter.syntax import fragments, tree
from interpreter.syntax.lexer import SOFT_KINDS, Token
from interpreter.syntax.objects import Fragment
from interpreter.syntax.parser import holds_objects, parse_objects, parse_program
from interpreter.syntax.source import SourceText, Span
from interpreter.types import Type
from sqlengine.editing import SourceError

NAME_KINDS = SOFT_KINDS | {"NAME", "QUOTED"}
_OPENING = {")": "(", "]": "["}
_STATEMENT_ENDS = (";", "BEGIN", "THEN", "DO", "REPEAT", "END")


class Cursor:
    def __init__(
        self, environment: Environment, text: str, offset: int, before: list[Token], injected: dict[str, Type]
    ) -> None:
        """`before` has the tokens up to the word at `offset`."""
        self.environment = environment
        self.before = before
        self._text = text
        self._offset = offset
        self._injected = injected
        allow_deep_recursion()

    def kind(self, back: int = 1) -> str:
        """Of the token this many before the word."""
        return self.before[-back][0] if back <= len(self.before) else ""

    @property
    def is_in_code(self) -> bool:
        """Rather than among declarations."""
        marks = (kind for kind, *_ in reversed(self.before) if kind in ("BEGIN", "VAR", "PROCEDURE", "TRIGGER"))
        return next(marks, "") == "BEGIN"

    @cached_property
    def expressions(self) -> Expressions:
        routine = self._routine()
        expressions = Expressions(Scope(self.environment, routine))
        for statement in self._enclosing(routine.node.body().block) if routine.node.body else ():
            if isinstance(statement, tree.With):
                with suppress(Mistake):
                    expressions.scope.records.append(expressions.value(statement.record))
        return expressions

    def chain(self, tokens: list[Token]) -> tree.Expression:
        """The `A.B(C)[D]::E` in which these tokens end. Raises a Mistake if there is none."""
        start = _chain_start(tokens)
        if start < len(tokens):
            first, last = tokens[start][2], tokens[-1][3]
            with suppress(SourceError):
                return fragments.expression(SourceText(self._text), Fragment(first, last, self._text[first:last]))
        raise Mistake(None, "There is no expression here.")

    def open_call(self) -> tuple[list[Token], int] | None:
        """The tokens before the parenthesis of the call that the word is an argument of, and its position there."""
        index, position = len(self.before) - 1, 0
        while index >= 0 and (kind := self.before[index][0]) not in ("(", "[", *_STATEMENT_ENDS):
            position += kind == ","
            index = _group_start(self.before, index) - 1
        return (self.before[:index], position) if index >= 0 and self.before[index][0] == "(" else None

    def _routine(self) -> Routine:
        empty = program_unit(self.environment, parse_program("begin end;"), self._injected)
        units = [unit for unit in self._units() if unit.routines] or [empty]
        routines = [routine for unit in units for routine in unit.routines]
        return next((each for each in routines if each.node.start <= self._offset <= each.node.end), routines[-1])

    def _units(self) -> list[Unit]:
        if not holds_objects(self._text):
            return [program_unit(self.environment, parse_program(self._text), self._injected)]
        parsed = parse_objects(self._text)
        return [self.environment.new_unit(parsed.source, node) for node in parsed.objects]

    def _enclosing(self, part: object) -> Iterator[Span]:
        if isinstance(part, Span) and part.start <= self._offset <= part.end:
            yield part
            part = [getattr(part, field.name) for field in fields(part)]
        for inner in part if isinstance(part, list) else ():
            yield from self._enclosing(inner)


def _chain_start(tokens: list[Token]) -> int:
    index = len(tokens)
    while index:
        kind = tokens[index - 1][0]
        if kind in _OPENING:
            index = _group_start(tokens, index - 1)
            continue
        if kind not in NAME_KINDS | {"STRING"}:
            break
        index -= 1
        if not (index and tokens[index - 1][0] in (".", "::")):
            break
        index -= 1
    return index


def _group_start(tokens: list[Token], index: int) -> int:
    """Of the brackets that close at `index`, or `index` itself."""
    depth = 0
    for position in range(index, -1, -1):
        kind = tokens[position][0]
        depth += (kind in _OPENING) - (kind in _OPENING.values())
        if depth <= 0:
            return position
    return 0
