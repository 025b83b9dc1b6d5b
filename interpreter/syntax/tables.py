"""The LALR tables of al.lark, as generate.py wrote them."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from operator import itemgetter
from pathlib import Path
from typing import Any, NamedTuple

from interpreter.syntax.lexer import SOFT_KINDS, STRUCTURAL_KINDS

PATH = Path(__file__).with_name("tables.json")


class Row(dict[str, int]):
    """What one state does with each kind of token: a state to go to, the complement of a rule, or 0 for an error."""

    def __missing__(self, kind: str) -> int:
        as_name = self["NAME"] if kind in SOFT_KINDS else 0
        self[kind] = action = as_name or (0 if kind in STRUCTURAL_KINDS else self.get("ANY", 0))
        return action


class Rule(NamedTuple):
    makes: str
    length: int
    builder: str  # empty when the rule passes one of its parts on
    pick: Callable[[list[Any]], Any] | None  # the builder's arguments; None for a rule that is only its one part


@dataclass(frozen=True, slots=True)
class Tables:
    goals: dict[str, tuple[int, int]]  # the first and the last state of each
    rules: list[Rule]
    rows: list[Row]


@cache
def tables() -> Tables:
    stored = json.loads(PATH.read_bytes())
    rows = [Row({kind: int(action) for action, kinds in row.items() for kind in kinds}) for row in stored["states"]]
    return Tables(stored["goals"], [_rule(*rule) for rule in stored["rules"]], rows)


def _rule(makes: str, length: int, builder: str, kept: list[int]) -> Rule:
    if not builder and length == 1 and kept == [0]:
        return Rule(makes, length, builder, None)
    if len(kept) > 1:
        return Rule(makes, length, builder, itemgetter(*kept))
    # With one index itemgetter gives the bare item, but a slice gives a list.
    part = slice(kept[0], kept[0] + 1 or None) if kept else slice(0)
    return Rule(makes, length, builder or "same", itemgetter(part))
