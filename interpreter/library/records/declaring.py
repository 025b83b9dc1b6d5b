"""Declares one function as a method of Record and of the reference that has the same method."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from interpreter.library.registry import F, builtin, supplied
from interpreter.runtime.records.references import FieldRef, RecordRef
from interpreter.runtime.values import Variant


def on_records(*signatures: str, example: tuple[str, str] | None = None, inline: str = "") -> Callable[[F], F]:
    """For Record and RecordRef. Where a Record takes fields, a RecordRef takes their numbers."""

    def declare(function: F) -> F:
        takes_fields = any("...: Field" in signature for signature in signatures)

        def unwrapped(reference: RecordRef, *arguments: Any) -> tuple[Any, ...]:
            record = reference.record
            return record, *(map(record.table.field, arguments) if takes_fields else arguments)

        by_number = (f"RecordRef.{signature}".replace("...: Field", "...: Integer") for signature in signatures)
        builtin(*by_number)(_adapted(function, unwrapped))
        return builtin(*(f"Record.{each}" for each in signatures), example=example, inline=inline)(function)

    return declare


def on_field_refs(*signatures: str) -> Callable[[F], F]:
    """For a function of a record and a field. Its Variant arguments become values of the field's type."""

    def unwrapped(reference: FieldRef, *arguments: Any) -> tuple[Any, ...]:
        values = (reference.converted(each) if isinstance(each, Variant) else each for each in arguments)
        return reference.record, reference.field, *values

    def declare(function: F) -> F:
        builtin(*(f"FieldRef.{signature}" for signature in signatures))(_adapted(function, unwrapped))
        return function

    return declare


def _adapted(function: Callable[..., Any], unwrapped: Callable[..., tuple[Any, ...]]) -> Callable[..., Any]:
    receiver = len(supplied(function))

    @wraps(function)
    def adapted(*arguments: Any) -> Any:
        return function(*arguments[:receiver], *unwrapped(*arguments[receiver:]))

    return adapted
