"""Text to tokens. It never fails: what AL has no token for is of the kind BAD."""

import re
from functools import cache
from typing import TypeAlias

Token: TypeAlias = tuple[str, str, int, int]  # kind, text, start, end

END_OF_TEXT = "$END"

_KEYWORDS = (
    *("and", "asserterror", "begin", "case", "div", "do", "downto", "else", "end", "for", "foreach", "if", "in", "mod"),
    *("not", "of", "or", "procedure", "repeat", "then", "to", "until", "var", "while", "with", "xor"),
)
RESERVED = frozenset({*_KEYWORDS, "true", "false", "exit", "break"})
OBJECT_TYPES = (
    *("record", "codeunit", "enum", "interface", "query", "report", "page", "xmlport"),
    *("dotnet", "controladdin", "testpage", "testrequestpage"),
)
_SOFT_KEYWORDS = (
    *("is", "as", "temporary", "option", "label", "extends", "implements", "customizes"),
    *("where", "sorting", "order", "const", "filter", "field"),
)
# These stand where a declared name could, so they are keywords only before another word.
_OPENERS = {"local": "ACCESS", "internal": "ACCESS", "protected": "ACCESS"} | {
    word: word.upper() for word in ("trigger", "event", "namespace", "using")
}
_KINDS = {
    **{word: word.upper() for word in (*_KEYWORDS, *_SOFT_KEYWORDS)},
    **dict.fromkeys(OBJECT_TYPES, "OBJECT_TYPE"),
    **dict.fromkeys(("true", "false"), "BOOLEAN"),
    **_OPENERS,
}
SOFT_KINDS = frozenset(kind for word, kind in _KINDS.items() if word not in RESERVED)
STRUCTURAL_KINDS = frozenset({"(", ")", "{", "}", ";", "BODY", "PROPERTY", END_OF_TEXT})

# Every repetition is possessive and whatever is left open runs to its natural end, so time is linear in the text.
COMMENT = r"//[^\n]*+|/\*(?s:.*?)\*/"
STRING = r"'(?:[^'\n]++|'')*+'|@'(?:[^']++|'')*+'"
QUOTED = r'"(?:[^"\n]++|"")*+"'
UNCLOSED = r"""(?:/\*|@')(?s:.*+)|['"][^\n]*+"""
_NOTE = rf"{COMMENT}|\#[ \t]*+(?:pragma|region|endregion)\b[^\n]*+"
GAP = rf"(?:[\s\ufeff]++|{_NOTE})*+"
_WORD = r"[^\W\d]\w*+"
_TOKENS = (
    rf"(?P<NAME>{_WORD})|(?P<STRING>{STRING})|(?P<QUOTED>{QUOTED})"
    r"|(?P<SIGN>[:+\-*/<>]=|::|\.\.|<>|=(?!=)|/(?!\*)|[-+*<>()\[\]{},;:.?])"
    r"|(?P<INTEGER>[0-9]++(?!\w|\.[0-9]))|(?P<NUMBER>[0-9]++(?:\.[0-9]++)?+\w*+)"
    rf"|(?P<BAD>{UNCLOSED}|[=!]=|&&|\|\||.)|(?P<END_OF_TEXT>\Z)"
)

_IN_FRAGMENT = r"""(?!/\*)[^{};'"]"""

# A body runs up to whatever is declared next, so an `end` too many or too few is a problem of that body alone.
_ROUTINE = (
    r"(?:(?:local|internal|protected)\s++)?+"
    rf"(?:procedure\b|trigger\s++(?!(?:{'|'.join(_KEYWORDS)})\b)(?:\w++|{QUOTED})\s*+(?:\(|::))"
)
_ARGUMENT = rf"(?:{STRING}|{QUOTED}|{_NOTE}|{_IN_FRAGMENT})*+"
_SECTION = rf"\w++{GAP}(?:\({_ARGUMENT}(?:;{_ARGUMENT}){{0,2}}+)?+\{{"
_LAST_END = rf"end\b(?:{GAP};)?+(?={GAP}(?:\[|var\b|protected\s++var\b|{_SECTION}))"
_CODE = rf"(?!{_ROUTINE}|{_LAST_END})\w++|(?:\.|::)\w++|{STRING}|{QUOTED}|{UNCLOSED}|\{{[^{{}}]*+\}}|[^\w}}]"
_BODY = rf"begin\b(?:(?!(?<=;){GAP}\[){GAP}(?:{_CODE}))*+(?:{GAP}{_LAST_END})?+"
# A line that starts like a property continues a value only after a word or sign that leaves it open.
_LINE_BREAK = rf"(?:[,(=]|(?:and|or|xor|not)\b){GAP}|\n\s*+(?!\w++\s*+=)"
_VALUE = rf"(?:{STRING}|{QUOTED}|{_NOTE}|{_LINE_BREAK}|\w++|(?!\n){_IN_FRAGMENT})*+"
PROPERTY = rf"(?:{_WORD}|{QUOTED})\s*+={GAP}{_VALUE}(?=;)"


@cache
def _pattern(outline: bool) -> re.Pattern[str]:
    if outline:
        whole = rf"(?<![,.:])(?P<BODY>{_BODY})|(?P<ATTRIBUTE>\[(?=\s*+[a-z]))"
        return re.compile(rf"(?<=[;{{}}]){GAP}(?P<PROPERTY>{PROPERTY})|{GAP}(?:{whole}|{_TOKENS})", re.I)
    return re.compile(rf"{GAP}(?:{_TOKENS})", re.I)


_BEFORE_WORD = re.compile(r'\s++[\w"]')


def tokenize(text: str, start: int = 0, end: int | None = None, *, outline: bool = False) -> list[Token]:
    """The tokens, without comments, and then one of the kind END_OF_TEXT.

    A kind is NAME, QUOTED, STRING, INTEGER, NUMBER, BOOLEAN, OBJECT_TYPE, ACCESS, BAD, a sign, or a keyword in upper
    case. Words of the SOFT_KINDS may be names as well. In an `outline`, each property and each body is one token.
    """
    tokens: list[Token] = []
    kind = ""
    for match in _pattern(outline).finditer(text, start, len(text) if end is None else end):
        previous, kind = kind, match.lastgroup or ""
        word = match[kind]
        first, last = match.span(kind)
        if kind == "SIGN":
            kind = word
        elif kind == "NAME":
            key = word.lower()
            if key in _KINDS and not _is_plain_name(key, previous, match):
                kind = _KINDS[key]
                word = key if key in RESERVED else word
        elif kind == "END_OF_TEXT":
            tokens.append((END_OF_TEXT, "", first, last))
            break
        tokens.append((kind, word, first, last))
    return tokens


def _is_plain_name(key: str, previous: str, match: re.Match[str]) -> bool:
    if previous in (".", "::"):
        return match.start() == match.start("NAME")
    return key in _OPENERS and not _BEFORE_WORD.match(match.string, match.end())


def unquote(text: str) -> str:
    """The content of a STRING or a QUOTED token."""
    text = text.removeprefix("@")
    return text[1:-1].replace(text[0] * 2, text[0]) if text else ""
