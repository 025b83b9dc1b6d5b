"""Writing names and texts into AL source. Neither can span lines there, so a control character becomes a space."""

import re

CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]")


def quoted(name: str) -> str:
    return _between('"', name)


def string(text: str) -> str:
    return _between("'", text)


def _between(quote: str, text: str) -> str:
    return quote + CONTROL.sub(" ", text).replace(quote, quote * 2) + quote
