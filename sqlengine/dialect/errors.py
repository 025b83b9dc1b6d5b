"""Failures at a place in a script."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypeAlias

from sqlengine.editing import Problem, SourceError
from sqlengine.errors import DataError

Span: TypeAlias = tuple[int, int]  # offsets into the script


class SqlError(Exception):
    """Never leaves the package: `reporting` turns it into a SourceError."""

    def __init__(self, message: str, span: Span) -> None:
        super().__init__(message)
        self.span = span

    def problem(self, script: str) -> Problem:
        return Problem(str(self), *_place(script, self.span[0]), *_place(script, self.span[1]))


class UnconfirmedError(SourceError):
    """An UPDATE or DELETE without WHERE was not confirmed, so nothing ran."""


def _place(script: str, offset: int) -> tuple[int, int]:
    return script.count("\n", 0, offset) + 1, offset - script.rfind("\n", 0, offset)


@contextmanager
def reporting(script: str, span: Span) -> Iterator[None]:
    """Raises each failure of the statement at `span` as a SourceError."""
    try:
        yield
    except SqlError as error:
        raise SourceError([error.problem(script)]) from None
    except DataError as error:
        raise SourceError([SqlError(str(error), span).problem(script)]) from error
    except RecursionError:
        raise SourceError([SqlError("The statement is nested too deeply.", span).problem(script)]) from None
