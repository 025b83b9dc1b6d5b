"""Builds tables.json from al.lark. The tables ship with the package, so no start pays for them or needs a cache."""

import json
from pathlib import Path
from typing import Any

from lark import Lark
from lark.grammar import Rule
from lark.parsers.lalr_analysis import Shift

from interpreter.syntax.tables import PATH

GOALS = (
    *("program", "object_file", "body", "expression", "type", "label", "words", "paths"),
    *("calc_formula", "table_relation", "table_view", "conditions", "pairs", "order_by"),
)


def generate() -> str:
    lark = Lark(Path(__file__).with_name("al.lark").read_text("utf-8"), parser="lalr", start=list(GOALS))
    table = lark.parse_interactive("", GOALS[0]).parser_state.parse_conf.parse_table
    kinds = {terminal.name: terminal.pattern.value.upper() for terminal in lark.terminals}
    rules = {rule: ~index for index, rule in enumerate(lark.rules)}
    # Lark numbers its states differently on each run, so they are numbered again in the order reached.
    order = [table.start_states[goal] for goal in GOALS]
    states = []
    for state in order:
        row: dict[int, list[str]] = {}
        for symbol, (action, target) in sorted(table.states[state].items()):
            if action is Shift and target not in order:
                order.append(target)
            row.setdefault(order.index(target) if action is Shift else rules[target], []).append(
                kinds.get(symbol, symbol)
            )
        states.append(row)
    goals = {goal: (start, order.index(table.end_states[goal])) for start, goal in enumerate(GOALS)}
    tables = {"goals": goals, "rules": [_describe(rule) for rule in rules], "states": states}
    return json.dumps(tables, separators=(",", ":")) + "\n"


def _describe(rule: Rule) -> tuple[str, int, str, list[int]]:
    """What it makes, its length, its builder, and the positions of the builder's arguments: -1 for a missing part."""
    name = str(rule.origin.name)
    positions = iter(range(len(rule.expansion)))
    parts = [-1 if missing else next(positions) for missing in rule.options.empty_indices or ()] + list(positions)
    kept = [part for part in parts if part < 0 or _is_kept(rule, rule.expansion[part])]
    if not rule.alias and name.startswith("_"):
        return name, len(rule.expansion), "nothing", []
    is_passed_on = not rule.alias and rule.options.expand1 and len(kept) == 1
    return name, len(rule.expansion), "" if is_passed_on else str(rule.alias or name), kept


def _is_kept(rule: Rule, symbol: Any) -> bool:
    return rule.options.keep_all_tokens or not symbol.filter_out if symbol.is_term else symbol.name[0] != "_"


if __name__ == "__main__":
    PATH.write_text(generate(), "utf-8")
