"""Syntax errors in plain words."""

from collections.abc import Callable

from interpreter.syntax.lexer import END_OF_TEXT, RESERVED, Token
from interpreter.syntax.source import Span

# Signs from other languages, and what AL writes for them.
MEANT = {"=": ":=", ":=": "=", "==": "=", "!=": "<>", "&&": "and", "||": "or", "!": "not", "%": "mod", "&": "+"}

_UNCLOSED = {
    "'": "This text has no closing quote. A quote inside text is written twice.",
    "@'": "This text has no closing quote.",
    '"': "This name has no closing double quote.",
    "/*": "This comment has no closing */.",
}
_NAMES = {"NAME": "a name", "STRING": "text in single quotes", "INTEGER": "a whole number", "BODY": "'begin'"}
_WORTH_NAMING = ("THEN", "DO", "OF", "TO", "BEGIN", ";", ")", "]", "END", "UNTIL", "{", "}", ":", "NAME")
_LONGEST_QUOTE = 40


def missing(kind: str, before: Token | None, found: Token) -> tuple[Span, str]:
    """For a token that was left out."""
    if kind == "NAME" and found[1] in RESERVED and found[0] not in ("END", "THEN", "DO"):
        return _span(found), _reserved(found)
    if before is None or kind in ("END", "}"):
        return _place(found, before), f"Expected {_name(kind)} before {_show(found)}."
    wanted = "a name or a value" if kind == "NAME" and before[0] not in (".", "::", ":") else _name(kind)
    return _span(before), f"Expected {wanted} after {_show(before)}."


def unexpected(found: Token, before: Token | None, fits: Callable[[str], bool]) -> tuple[Span, str]:
    """For a token that does not belong. `fits` tells whether a kind of token could have stood in its place."""
    return _place(found, before), _advice(found, before, fits) or f"{_expectation(fits)}, but found {_show(found)}."


def _advice(found: Token, before: Token | None, fits: Callable[[str], bool]) -> str | None:
    kind, text, *_ = found
    if kind == "BAD" and (opener := next((sign for sign in _UNCLOSED if text.startswith(sign)), None)):
        return _UNCLOSED[opener]
    if kind == "=" and before and fits("{"):
        return f"Expected ';' after the value of {_show(before)}."
    if text in MEANT and fits(MEANT[text].upper()):
        return f"Write '{MEANT[text]}' here, not '{text}'."
    if kind == "ELSE" and before and before[0] == ";":
        return "Remove the ';' before 'else': it ends the 'if'."
    if kind == "VAR" and fits("IF"):
        return "Variables are declared before 'begin', not among statements."
    if fits(END_OF_TEXT) and before and before[0] in (";", ".", "END"):
        return f"Found {_show(found)} after the last 'end'. Is there an 'end' too many, or a 'begin' too few?"
    if fits("PROCEDURE") and fits("BEGIN") and kind != END_OF_TEXT:
        return f"Expected a declaration or 'begin', but found {_show(found)}."
    if kind == ":=" and fits(":"):
        return "Statements belong between 'begin' and 'end', and a variable is declared like 'Total: Decimal;'."
    if text in RESERVED and fits("NAME") and not fits("("):
        return _reserved(found)
    return None


def _reserved(found: Token) -> str:
    return f"Expected a name, but found the keyword {_show(found)}. To use it as a name, put it in double quotes."


def _expectation(fits: Callable[[str], bool]) -> str:
    if fits("IF") and fits("NAME"):
        return "Expected a statement" + (" or 'end'" if fits("END") else " or 'until'" if fits("UNTIL") else "")
    if fits("NUMBER"):
        return "Expected a value"
    kinds = [kind for kind in _WORTH_NAMING if fits(kind)]
    kinds = kinds or [kind for kind in ("STRING", "INTEGER", "(", "[", "=", ":=", "IN", END_OF_TEXT) if fits(kind)]
    return f"Expected {' or '.join(map(_name, kinds[:2])) or 'something else'}"


def _name(kind: str) -> str:
    return "nothing more" if kind == END_OF_TEXT else _NAMES.get(kind, f"'{kind.lower()}'")


def _show(token: Token) -> str:
    kind, text, *_ = token
    if kind in (END_OF_TEXT, "BODY"):
        return "the end of the text" if kind == END_OF_TEXT else "'begin'"
    text = text.partition("\n")[0].rstrip()
    text = text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + "…"
    return text if kind in ("STRING", "QUOTED") else f"'{text}'"


def _place(found: Token, before: Token | None) -> Span:
    """The end of the text has no width to underline, so the last token stands in for it."""
    return _span(before if before and found[0] == END_OF_TEXT else found)


def _span(token: Token) -> Span:
    return Span(token[2], token[2] + len("begin") if token[0] == "BODY" else token[3])
