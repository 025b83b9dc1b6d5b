"""Runs the LALR tables over tokens. Recovery always finds a way on, so every text within the limits gives a tree."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from interpreter.syntax.lexer import END_OF_TEXT, Token
from interpreter.syntax.limits import MAX_STACK, TooDeepError
from interpreter.syntax.recovery import Recovery
from interpreter.syntax.source import Span
from interpreter.syntax.tables import tables


def run(
    goal: str, tokens: list[Token], builders: Sequence[Callable[..., Any]], report: Callable[[Span, str], None]
) -> Any:
    """`builders` has one function for each rule, which takes the rule's start, end and parts.

    This loop is where parsing spends its time, which is why it is one function that keeps its state in locals.
    """
    rows, rules = tables().rows, tables().rules
    state, last_state = tables().goals[goal]
    states, starts = [state], [0]
    values: list[Any] = [None]
    recovery = Recovery(tokens, last_state, report)
    stream: Iterator[Token] = recovery.remaining
    end = tokens[0][2]
    while True:
        for token in stream:
            kind = token[0]
            while (action := rows[state][kind]) < 0:
                makes, length, _, pick = rules[~action]
                if not length:
                    starts.append(token[2])
                    values.append(builders[~action](end, end, *pick([None])))  # type: ignore[misc]
                    states.append(state)
                elif pick:
                    parts = values[-length:]
                    parts.append(None)
                    if length > 1:
                        del values[1 - length :], states[1 - length :], starts[1 - length :]
                    values[-1] = builders[~action](min(starts[-1], end), end, *pick(parts))
                state = states[-1] = rows[states[-2]][makes]
            if not action:
                if state == last_state and kind == END_OF_TEXT:
                    return values[-1]
                stream = recovery.recover(states, token)
                break
            state = action
            states.append(state)
            values.append(token[1])
            starts.append(token[2])
            end = token[3]
            if len(states) > MAX_STACK:
                raise TooDeepError(Span(token[2], end))
