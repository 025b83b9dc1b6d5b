"""A predicate as GetFilter shows it. The text parses back to the same predicate."""

import re
from contextlib import suppress

from sqlengine.errors import DataError
from sqlengine.filters.parser import read_value
from sqlengine.filters.predicates import AllOf, AnyOf, Between, Compare, Pattern, Predicate
from sqlengine.values.decimals import unpack
from sqlengine.values.formatting import XML, format_value
from sqlengine.values.region import Region
from sqlengine.values.types import TEXTS, FieldType, Kind, Value

_NEEDS_QUOTES = re.compile(r"[&|()<>=']|\.\.|^[\s@]|\s\Z|^\Z")
_HAS_SYMBOLS = re.compile(r"[*?]|^@")


def filter_text(predicate: Predicate, type: FieldType, region: Region) -> str:
    match predicate:
        case AnyOf(parts):
            return "|".join(filter_text(part, type, region) for part in parts)
        case AllOf(parts):
            texts = ((filter_text(part, type, region), isinstance(part, AnyOf)) for part in parts)
            return "&".join(f"({text})" if bracketed else text for text, bracketed in texts)
        case Pattern(text, ignore_case, negated):
            return "<>" * negated + "@" * ignore_case + _quoted(text)
        case Between(low, high, ignore_case):
            first, last = ("" if end is None else _range_end(value_text(end, type, region)) for end in (low, high))
            return f"{'@' * ignore_case}{first}..{last}" if first else f"..{'@' * ignore_case}{last}"
        case Compare(operator, value, ignore_case):
            text = value_text(value, type, region)
            literal = operator == "=" and type.kind in TEXTS and bool(_HAS_SYMBOLS.search(text))
            sign = operator if literal or operator != "=" else ""
            return sign + "@" * ignore_case + _quoted(text, always=literal)


def value_text(value: Value, type: FieldType, region: Region) -> str:
    """A value that a row holds, in the region's usual spelling unless that would read back as another value."""
    if type.kind in TEXTS:
        return str(value)
    plain = unpack(value) if type.kind is Kind.DECIMAL else value
    for number in (0, 1):
        text = format_value(plain, type, region, number)
        with suppress(DataError):
            if read_value(text, type, region) == value:
                return text.strip() or text
    return format_value(plain, type, region, XML)


def _range_end(text: str) -> str:
    return _quoted(text, always=text.endswith("."))


def _quoted(text: str, always: bool = False) -> str:
    return "'" + text.replace("'", "''") + "'" if always or _NEEDS_QUOTES.search(text) else text
