"""AL counts positions in UTF-16 units, where Python counts whole characters. They differ only beyond U+FFFF."""

import re
from functools import lru_cache

_ASTRAL = re.compile("[\U00010000-\U0010ffff]")


def units(text: str) -> str:
    """The text with one Python character for each unit."""
    return text if text.isascii() else _split(text)


def joined(text: str) -> str:
    """The reverse of `units`."""
    return text if text.isascii() else text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "surrogatepass")


@lru_cache(maxsize=8)  # a loop over the positions of one text must not scan it each time
def _split(text: str) -> str:
    return _ASTRAL.sub(_pair, text)


def _pair(match: re.Match[str]) -> str:
    high, low = divmod(ord(match[0]) - 0x10000, 0x400)
    return chr(0xD800 + high) + chr(0xDC00 + low)
