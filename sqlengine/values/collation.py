"""The order of text: by letter, then accent, then lower case first; blanks and signs before digits before letters."""

import unicodedata
from functools import cache

_LETTERS_APART = {"ø": "o", "æ": "ae", "œ": "oe", "ß": "ss", "đ": "d", "ð": "d", "ł": "l"}


@cache
def _weights(character: str) -> tuple[str, str, str]:
    small = character.lower()
    parts = unicodedata.normalize("NFD", _LETTERS_APART.get(small, small))
    base = "".join(part for part in parts if not unicodedata.combining(part))
    letters = "".join(part if part.isalnum() else "\x01" + part for part in base)
    return letters, "\x01" if base == small else small, "\x01" if small == character else "\x02"


class _Level(dict[int, str]):
    """A table for `str.translate` that fills itself."""

    def __init__(self, level: int) -> None:
        self._level = level

    def __missing__(self, code: int) -> str:
        self[code] = weight = _weights(chr(code))[self._level]
        return weight


_LETTER, _ACCENT, _CASE = _Level(0), _Level(1), _Level(2)


def text_key(text: str) -> bytes:
    """Bytes that order as the texts do. Company files index them, so a change here needs a migration."""
    key = f"{text.translate(_LETTER)}\0{text.translate(_ACCENT)}\0{text.translate(_CASE)}"
    return key.encode("utf-8", "surrogatepass")
