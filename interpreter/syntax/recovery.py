"""Going on after a syntax error, by changing the tokens that the parser sees.

A small repair is tried first: one token added, replaced or dropped. Failing that, tokens are skipped up to one that
starts or ends something, and whatever is open is closed until that token fits.
"""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from operator import length_hint
from typing import TypeAlias

from interpreter.syntax.lexer import END_OF_TEXT, RESERVED, Token
from interpreter.syntax.limits import MAX_PROBLEMS
from interpreter.syntax.source import Span
from interpreter.syntax.tables import tables
from interpreter.syntax.wording import MEANT, Mistake

# A linked list, so that trying something out copies nothing.
_Stack: TypeAlias = "tuple[int, _Stack] | None"
_Repair: TypeAlias = tuple[list[str], int]  # the kinds to add, and the index of the token that follows them

_PROOF = 3  # how many tokens must parse after a repair
_OMISSIONS = ("THEN", "DO", "OF", ";", ")", "]", "END", "}", ":", ",", "NAME")
_ANCHORS = frozenset({
    *(";", "THEN", "DO", "BEGIN", "END", "UNTIL", END_OF_TEXT),
    *("VAR", "ATTRIBUTE", "ACCESS", "PROCEDURE", "TRIGGER", "{", "}", "BODY"),
})  # fmt: skip
# Always taking the first of these that fits leads to the end of any text.
_CLOSERS = (
    *(END_OF_TEXT, ")", "]", "THEN", "DO", "TO", "END", "UNTIL", "}", "{", "BEGIN", ":", ";", "OF", "="),
    *("IN", ":=", "NAME", "STRING", "INTEGER", "(", "[", "PROCEDURE", "FIELD"),
)


def _linked(states: list[int]) -> _Stack:
    stack: _Stack = None
    for state in states:
        stack = (state, stack)
    return stack


class Recovery:
    def __init__(self, tokens: list[Token], last_state: int, report: Callable[[Span, str], None]) -> None:
        self.remaining = iter(tokens)
        self._tokens = tokens
        self._last_state = last_state
        self._report = report
        self._errors = 0
        self._echoes = range(0)

    def recover(self, states: list[int], token: Token) -> Iterator[Token]:
        """Reports the token that did not fit, and gives the tokens to go on with."""
        index = len(self._tokens) - length_hint(self.remaining) - 1
        stack = _linked(states)
        self._errors += 1
        if self._errors < MAX_PROBLEMS:
            repair = self._repair(stack, index)
            added, resume = repair or self._skip(stack, index)
            if not self._is_echo(index):
                self._report(*self._describe(stack, index, repair))
            self._echoes = range(resume, resume + 1 + (0 if repair else _PROOF))
        else:
            added, resume = self._skip(stack, len(self._tokens) - 1)
            self._report(Span(*self._tokens[-1][2:]), "There are too many errors to read any further.")
        for _ in range(resume - index):
            token = next(self.remaining)
        at = self._tokens[resume - 1][3] if resume else token[2]
        return chain([(kind, "", at, at) for kind in added], [token], self.remaining)

    def _is_echo(self, index: int) -> bool:
        """An error right after a recovery most likely comes from it, unless a new procedure has begun."""
        return index in self._echoes and not any(
            token[0] in ("PROCEDURE", "TRIGGER") for token in self._tokens[self._echoes.start : index]
        )

    def _describe(self, stack: _Stack, index: int, repair: _Repair | None) -> tuple[Span, str]:
        before, found = self._tokens[max(index - 1, 0)], self._tokens[index]
        mistake = Mistake(before, found, lambda kind: bool(self._after(stack, [kind])))
        if repair == (["NAME"], index + 1):
            return mistake.keyword_as_name()
        return mistake.missing(repair[0][0]) if repair and repair[1] == index else mistake.unexpected()

    def _repair(self, stack: _Stack, index: int) -> _Repair | None:
        for added, resume in self._repairs(index):
            if self._after(stack, [*added, *(token[0] for token in self._tokens[resume : resume + _PROOF])]):
                return added, resume
        return None

    def _repairs(self, index: int) -> Iterator[_Repair]:
        """The likeliest first."""
        kind, text, *_ = self._tokens[index]
        if text in MEANT:
            yield [MEANT[text].upper()], index + 1
        if kind not in ("BAD", "ELSE"):
            yield from (([omitted], index) for omitted in _OMISSIONS)
        if text in RESERVED and self._tokens[index + 1][0] in (":", ",", ":=", "(", "."):
            yield ["NAME"], index + 1
        if kind != END_OF_TEXT:
            yield [], index + 1

    def _skip(self, stack: _Stack, index: int) -> _Repair:
        closers: list[str] = []
        needed: dict[str, int] = {}  # how many closers each anchor must follow
        while END_OF_TEXT not in needed:
            needed = {kind: len(closers) for kind in _ANCHORS - needed.keys() if self._after(stack, [kind])} | needed
            closer, stack = next((kind, after) for kind in _CLOSERS if (after := self._after(stack, [kind])))
            closers.append(closer)
        resume = next(at for at in range(index, len(self._tokens)) if self._tokens[at][0] in needed)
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
