"""Documents to and from text. Whatever cannot be read is a ValueError."""

import json
import re
import secrets
from decimal import Decimal
from functools import cache
from typing import Any, NoReturn

from interpreter.library.json.tokens import UNDEFINED, Node
from sqlengine.values.decimals import plain

# Python's encoder cannot write a Decimal as a number, so it writes a text between marks that are then taken away.
_MARK = secrets.token_hex(8)
_TEXT = r'"(?:[^"\\]|\\.)*"?'
_QUOTES_AND_COMMENTS = re.compile(rf"{_TEXT}|'((?:[^'\\]|\\.)*)('?)|//[^\n]*|/\*.*?(?:\*/|\Z)", re.DOTALL)
_KEYS_AND_COMMAS = re.compile(rf"{_TEXT}|([\w$]+)(\s*:)?|,(?=\s*[\]}}])", re.DOTALL)


def number_text(number: Decimal) -> str:
    return plain(number) if abs(number.adjusted()) < 40 else str(number)


def _unquoted(node: Node) -> str:
    text = "undefined" if node is UNDEFINED else number_text(node)
    return f"{_MARK}{text}{'.0' if text.lstrip('-').isdigit() else ''}{_MARK}"


def _refuse_constant(name: str) -> NoReturn:
    raise ValueError(f"{name} is not a number")


_encode = json.JSONEncoder(ensure_ascii=False, check_circular=False, separators=(",", ":"), default=_unquoted).encode
_decode = json.JSONDecoder(parse_float=Decimal, parse_constant=_refuse_constant, strict=False).decode


def write_json(node: Node) -> str:
    return _encode(node).replace(f'"{_MARK}', "").replace(f'{_MARK}"', "")


def read_json(text: str) -> Node:
    """Also takes what Business Central forgives: comments, single quotes, unquoted keys and trailing commas."""
    try:
        try:
            return _decode(text)
        except ValueError:
            return _decode(_KEYS_AND_COMMAS.sub(_strict_key, _QUOTES_AND_COMMENTS.sub(_strict_text, text)))
    except (RecursionError, ArithmeticError):
        raise ValueError("It is nested too deeply, or a number is too large") from None


def _strict_text(match: re.Match[str]) -> str:
    if match[1] is None:
        return match[0] if match[0].startswith('"') else " "
    inner = re.sub(r'\\.|"', lambda part: {"\\'": "'", '"': '\\"'}.get(part[0], part[0]), match[1])
    return '"' + inner + '"' * len(match[2])


def _strict_key(match: re.Match[str]) -> str:
    return f'"{match[1]}":' if match[2] else "" if match[0] == "," else match[0]


def write_yaml(node: Node) -> str:
    import yaml

    return str(yaml.dump(node, Dumper=_yaml_dialect()[1], allow_unicode=True, sort_keys=False))


def read_yaml(text: str) -> Node:
    import yaml

    loader = _yaml_dialect()[0]
    try:
        # Aliases would let a short text stand for a huge or endless document.
        if any(isinstance(event, yaml.AliasEvent) for event in yaml.parse(text, loader)):
            raise ValueError("YAML aliases are not supported")
        return _from_yaml(yaml.compose(text, loader))
    except (yaml.YAMLError, RecursionError) as error:
        raise ValueError(" ".join(str(error).split())) from None


def _from_yaml(node: Any) -> Node:
    """Plain scalars are read as JSON would read them, so that `NO` and `2027-01-31` stay text."""
    if node is None:
        return None
    if node.id == "mapping":
        return {str(key.value): _from_yaml(value) for key, value in node.value}
    if node.id == "sequence":
        return [_from_yaml(child) for child in node.value]
    try:
        return node.value if node.style else _decode("null" if node.value in ("", "~") else node.value)
    except (ValueError, ArithmeticError):
        return node.value


@cache
def _yaml_dialect() -> tuple[Any, Any]:
    import yaml

    class Dumper(yaml.SafeDumper):
        def ignore_aliases(self, data: object) -> bool:
            return True

    Dumper.add_representer(
        Decimal, lambda to, number: to.represent_scalar("tag:yaml.org,2002:float", write_json(number))
    )
    Dumper.add_representer(object, lambda to, _: to.represent_none(None))
    return yaml.BaseLoader, Dumper
