"""AL's format strings, such as `<Sign><Integer,5><Filler Character,0>`, read into fields and their attributes."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

from sqlengine.errors import DataError

MAX_WIDTH = 1_000_000
XML = 9  # the number of the standard format that is the same in every region

_PART = re.compile(r"<([^<>,]*)(?:,([^<>]*))?>|[^<]+|<")
_PRECISION = re.compile(r"(\d{0,2})(:?)(\d{0,2})")


@dataclass(frozen=True, slots=True)
class Field:
    name: str  # in lower case
    width: int = 0
    filler: str = ""

    def pad(self, words: str) -> str:
        return words[: self.width].ljust(self.width, self.filler or " ") if self.width else words


@dataclass(frozen=True, slots=True)
class Layout:
    parts: tuple[Field | str, ...] = ()
    least_places: int = 0
    most_places: int | None = None
    decimal_point: str | None = None
    thousands: str | None = None
    overflow: str = "*"

    def write(self, field_text: Callable[[Field], str]) -> str:
        return "".join([part if isinstance(part, str) else field_text(part) for part in self.parts])

    def fit(self, digits: str, field: Field, filler: str = " ") -> str:
        """A number is never cut: one that is too wide is replaced as a whole."""
        if 0 < field.width < len(digits):
            return self.overflow * field.width
        return digits.rjust(field.width, field.filler or filler)

    def fraction(self, digits: str, regional_point: str) -> str:
        return digits and (regional_point if self.decimal_point is None else self.decimal_point) + digits


def invalid_field(name: str) -> DataError:
    return DataError(f"An invalid field or attribute was specified in the format: <{name}>.")


def expand(pattern: str, standard: Callable[[int], str]) -> str:
    """The pattern with each `<Standard Format,n>` replaced by what it stands for."""
    return re.sub(r"(?i)<Standard Format, *(\d{1,9}) *>", lambda match: standard(int(match[1])), pattern)


@lru_cache(maxsize=512)
def read_layout(pattern: str) -> Layout:
    layout, parts, opening_filler = Layout(), list[Field | str](), ""
    for text, name, argument in _parts(pattern):
        if name is None:
            parts.append(text)
        elif name in ("filler character", "filler char") and len(argument) == 1:
            # It belongs to the field before it; with none there, to all that follow.
            if parts and isinstance(parts[-1], Field):
                parts[-1] = replace(parts[-1], filler=argument)
            else:
                opening_filler = argument
        elif with_attribute := _with_attribute(layout, name, argument):
            layout = with_attribute
        else:
            parts.append(Field(name, _width(argument, text), opening_filler))
    return replace(layout, parts=tuple(parts))


def _parts(pattern: str) -> Iterator[tuple[str, str | None, str]]:
    for match in _PART.finditer(pattern):
        name = match[1] and match[1].strip().lower().removesuffix(".")
        yield match[0], name, match[2] or ""


def _with_attribute(layout: Layout, name: str, argument: str) -> Layout | None:
    match name:
        case "comma":
            return replace(layout, decimal_point=argument)
        case "1000character":
            return replace(layout, thousands=argument)
        case "overflow" if len(argument) == 1:
            return replace(layout, overflow=argument)
        case "precision" if places := _PRECISION.fullmatch(argument.replace(" ", "")):
            most = places[3] if places[2] else places[1]
            return replace(layout, least_places=int(places[1] or 0), most_places=int(most) if most else None)
    return None


def _width(argument: str, text: str) -> int:
    digits = argument.strip() or "0"
    if not re.fullmatch(r"[0-9]{1,7}", digits) or int(digits) > MAX_WIDTH:
        raise invalid_field(text[1:-1])
    return int(digits)
