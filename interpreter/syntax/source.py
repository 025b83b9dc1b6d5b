"""Source text, and problems placed in it."""

import re
from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from sqlengine.editing import Problem


@dataclass(slots=True, eq=False)
class Span:
    """Character offsets into a SourceText; the end is just past the last character."""

    start: int
    end: int


@dataclass(frozen=True)
class SourceText:
    text: str
    file: str = ""

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer("\n", self.text))]

    def line(self, offset: int) -> int:
        return bisect_right(self._line_starts, offset)

    def position(self, offset: int) -> tuple[int, int]:
        """Line and column, both from 1."""
        line = self.line(offset)
        return line, offset - self._line_starts[line - 1] + 1

    def problem(self, span: Span, message: str, severity: Literal["error", "warning"] = "error") -> Problem:
        return Problem(message, *self.position(span.start), *self.position(span.end), self.file, severity)
