"""Going on after a syntax error, by changing the tokens that the parser sees.

A small repair is tried first: one token added, replaced or dropped. Failing that, tokens are skipped up to one that
starts or ends something, and whatever is open is closed until that token fits.
"""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from operator import length_hint
from typing import TypeAlias

from interpreter.syntax import wording
from interpreter.syntax.lexer import END_OF_TEXT, Token
from interpreter.syntax.limits import MAX_PROBLEMS
from interpreter.syntax.source import Span
from interpreter.syntax.tables import tables

# A linked list, so that trying something out copies nothing.
_Stack: TypeAlias = "tuple[int, _Stack] | None"

_PROOF = 3  # how many tokens must parse after a repair
_OMISSIONS = ("THEN", "DO", "OF", ";", ")", "]", "END", "}", ":", ",", "NAME")
_ANCHORS = frozenset(
    {";", "THEN", "DO", "BEGIN", "END", "UNTIL", "VAR", "ACCESS", "PROCEDURE", "TRIGGER", "{", "}", "BODY", END_OF_TEXT}
)
# Always taking the first of these that fits leads to the end of any text.
_CLOSERS = (
    *(END_OF_TEXT, ")", "]", "THEN", "DO", "TO", "END", "UNTIL", "}", "{", "BEGIN", ":", ";", "OF", "="),
    *("IN", ":=", "NAME", "STRING", "INTEGER", "(", "[", "PROCEDURE", "FIELD"),
)


class Recovery:
    def __init__(self, tokens: list[Token], last_state: int, report: Callable[[Span, str], None]) -> None:
        self.remaining = iter(tokens)
        self._tokens = tokens
        self._last_state = last_state
        self._report = report
        self._errors = 0
        self._quiet_until = -1  # an error right after a recovery is most likely its echo

    def recover(self, states: list[int], token: Token) -> Iterator[Token]:
        """Reports the token that did not fit, and gives the tokens to go on with."""
        index = len(self._tokens) - length_hint(self.remaining) - 1
        stack: _Stack = None
        for state in states:
            stack = (state, stack)
        self._errors += 1
        repair = self._repair(stack, index) if self._errors < MAX_PROBLEMS else None
        added, resume = repair or self._skip(stack, index)
        if index > self._quiet_until:
            before = self._tokens[index - 1] if index else None
            if repair and added and resume == index:
                self._report(*wording.missing(added[0], before, token))
            else:
                self._report(*wording.unexpected(token, before, lambda kind: bool(self._after(stack, [kind]))))
        self._quiet_until = resume + (0 if repair else _PROOF)
        for _ in range(resume - index):
            token = next(self.remaining)
        at = self._tokens[resume - 1][3] if resume else 0
        return chain([(kind, "", at, at) for kind in added], [token], self.remaining)

    def _repair(self, stack: _Stack, index: int) -> tuple[list[str], int] | None:
        """The kinds to add, and the index of the token that follows them."""
        kind, text, *_ = self._tokens[index]
        repairs = [([omitted], index) for omitted in _OMISSIONS if kind not in ("BAD", "ELSE")]
        if kind != END_OF_TEXT:
            meant = wording.MEANT.get(text)
            repairs = [([meant.upper()], index + 1)] if meant else repairs
            repairs.append(([], index + 1))
        for added, resume in repairs:
            if self._after(stack, [*added, *(token[0] for token in self._tokens[resume : resume + _PROOF])]):
                return added, resume
        return None

    def _skip(self, stack: _Stack, index: int) -> tuple[list[str], int]:
        closers: list[str] = []
        needed: dict[str, int] = {}  # how many closers each anchor must follow
        while END_OF_TEXT not in needed:
            needed = {kind: len(closers) for kind in _ANCHORS - needed.keys() if self._after(stack, [kind])} | needed
            closer, stack = next((kind, after) for kind in _CLOSERS if (after := self._after(stack, [kind])))
            closers.append(closer)
        resume = index if self._errors < MAX_PROBLEMS else len(self._tokens) - 1
        while self._tokens[resume][0] not in needed:
            resume += 1
        return closers[: needed[self._tokens[resume][0]]], resume

    def _after(self, stack: _Stack, kinds: Iterable[str]) -> _Stack:
        """The stack once tokens of these kinds are taken; None if they do not fit."""
        rows, rules = tables().rows, tables().rules
        for kind in kinds:
            while stack and (action := rows[stack[0]][kind]) < 0:
                rule = rules[~action]
                for _ in range(rule.length):
                    stack = stack and stack[1]
                stack = stack and (rows[stack[0]][rule.makes], stack)
            if not stack or not (action or (kind == END_OF_TEXT and stack[0] == self._last_state)):
                return None
            stack = (action, stack)
        return stack
