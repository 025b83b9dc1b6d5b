"""Filter text and ranges as predicates on a field of a known type."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import cast

from sqlengine.errors import DataError
from sqlengine.filters.predicates import AllOf, AnyOf, Between, Compare, Operator, Pattern, Predicate
from sqlengine.filters.syntax import Expression, Range, Term, Word, read_expression
from sqlengine.values import dates
from sqlengine.values.decimals import pack
from sqlengine.values.formatting import format_value
from sqlengine.values.parsing import parse_value
from sqlengine.values.region import Region
from sqlengine.values.types import CHOICES, TEXTS, FieldType, Kind, Value, to_code

_PLACEHOLDER = re.compile(r"%(\d{1,3})")
_DATE = FieldType(Kind.DATE)


class FilterError(DataError):
    def __init__(self, text: str, reason: str, subject: str = "") -> None:
        super().__init__(text, reason, subject)

    def __str__(self) -> str:
        text, reason, subject = self.args
        return f'The filter "{text[:250]}" is not valid{subject}. {reason}'

    def naming(self, field: str, table: str) -> "FilterError":
        return FilterError(self.args[0], self.args[1], f" for the {field} field on the {table} table")


def parse_filter(
    text: str, type: FieldType, region: Region, arguments: Sequence[Value] = (), work_date: int = 0
) -> Predicate | None:
    """None for an empty text. An argument stands for `%1`, `%2`...: a value of the field's type, or text for one.

    With a `work_date`, a date may leave out its year, or be `t` or `w`.
    """
    if not text or text.isspace():
        return None
    try:
        return _Binder(type, region, arguments, work_date).bind(read_expression(text))
    except DataError as error:
        raise FilterError(text, str(error)) from None


def filter_value(value: Value, type: FieldType) -> Value:
    """A value of the field's type as a predicate or a key lookup holds it."""
    kind = type.kind
    if kind is Kind.CODE:
        return to_code(value)
    if kind is Kind.DECIMAL:
        return pack(value)
    return dates.as_stored(value) if kind is Kind.DATE_TIME else value


def read_value(text: str, type: FieldType, region: Region, work_date: int = 0) -> Value:
    """One value as a filter spells it, without quotes, as a predicate holds it."""
    if type.kind in TEXTS:
        return filter_value(text, type)
    if type.kind in CHOICES:
        return _ordinal(text.strip(), type, region)
    return filter_value(parse_value(text, type, region, 0, work_date) if text.strip() else type.default, type)


def _ordinal(text: str, type: FieldType, region: Region) -> int:
    try:
        return int(parse_value(text, type, region))
    except DataError:
        if len(text) > 1 and text[0] == text[-1] == '"':
            return int(parse_value(text[1:-1], type, region))
        if re.fullmatch("(-[0-9]{1,9})?", text):
            return int(text or 0)
    options = ", ".join(member.caption for member in type.members)
    raise DataError(f"'{text[:250]}' is not an option. The existing options are: {options}")


class _Binder:
    def __init__(self, type: FieldType, region: Region, arguments: Sequence[Value], work_date: int) -> None:
        self._type = type
        self._region = region
        self._arguments = arguments
        self._work_date = work_date

    def bind(self, expression: Expression) -> Predicate:
        if isinstance(expression, Term):
            bind_term = self._text_term if self._type.kind in TEXTS else self._value_term
            return bind_term(expression.operator, expression.word)
        if isinstance(expression, Range):
            return self._range(expression.low, expression.high)
        parts = tuple(map(self.bind, expression.parts))
        return AllOf(parts) if expression.sign == "&" else AnyOf(parts)

    def _range(self, low: Word | None, high: Word | None) -> Between:
        return Between(
            self._span(low)[0] if low else None,
            self._span(high)[1] if high else None,
            any(word.ignore_case for word in (low, high) if word),
        )

    def _text_term(self, operator: str, word: Word) -> Predicate:
        text, ignore_case = self._filled(word.text), word.ignore_case
        symbols_count = operator in ("", "<>")
        if symbols_count and not ignore_case and text.startswith("@"):
            text, ignore_case = text[1:], True
        text = filter_value(text, self._type)
        if symbols_count and ("*" in text or "?" in text):
            return Pattern(text, ignore_case, negated=operator == "<>")
        return Compare(cast(Operator, operator or "="), text, ignore_case)

    def _value_term(self, operator: str, word: Word) -> Predicate:
        first, last = self._span(word)
        if first != last and operator in ("", "="):
            return Between(first, last)
        if first != last and operator == "<>":
            return AnyOf((Compare("<", first), Compare(">", last)))
        return Compare(cast(Operator, operator or "="), last if operator in ("<=", ">") else first)

    def _span(self, word: Word) -> tuple[Value, Value]:
        """The first and last value that a word stands for. They differ for a day in a DateTime filter."""
        if word.ignore_case and self._type.kind not in TEXTS:
            raise DataError(f"A field of type {self._type.kind} has no letter case to ignore.")
        given = self._given(word.text)
        if not isinstance(given, str):
            value = filter_value(given, self._type)
            return value, value
        if self._type.kind is Kind.DATE_TIME and (day := self._day(given)):
            start, end = (self._region.to_utc(midnight * dates.DAY) for midnight in (day, day + 1))
            return start, dates.as_stored(end - 3)
        value = read_value(given, self._type, self._region, self._work_date)
        return value, value

    def _day(self, text: str) -> int:
        """The ordinal of the day that a text without a time spells, or 0."""
        with suppress(DataError):
            return int(read_value(text, _DATE, self._region, self._work_date if text.isalpha() else 0) >> 1)
        return 0

    def _given(self, text: str) -> Value:
        """The argument itself where the text is one placeholder, so that nothing is lost by printing it."""
        match = _PLACEHOLDER.fullmatch(text)
        if match and 0 < int(match[1]) <= len(self._arguments):
            return self._arguments[int(match[1]) - 1]
        return self._filled(text)

    def _filled(self, text: str) -> str:
        return _PLACEHOLDER.sub(self._argument_text, text) if self._arguments else text

    def _argument_text(self, match: re.Match[str]) -> str:
        if not 0 < int(match[1]) <= len(self._arguments):
            return match[0]
        argument = self._arguments[int(match[1]) - 1]
        return argument if isinstance(argument, str) else format_value(argument, self._type, self._region)
