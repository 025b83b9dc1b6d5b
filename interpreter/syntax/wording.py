"""Syntax errors in plain words."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from interpreter.syntax.lexer import END_OF_TEXT, RESERVED, Token
from interpreter.syntax.source import Span

# Signs that are often written in error, and what AL has for them.
MEANT = {"=": ":=", ":=": "=", "==": "=", "!=": "<>", "&&": "and", "||": "or", "!": "not", "%": "mod", ",": ";"}

_BAD_STARTS = {
    "'": "This text has no closing quote. A quote inside text is written twice.",
    "@'": "This text has no closing quote.",
    '"': "This name has no closing double quote.",
    "/*": "This comment has no closing */.",
    **dict.fromkeys("‘’“”", "Write plain quotes, not typographic ones."),
}
_FOREIGN_WORDS = {"return": "exit(…)", "elseif": "else if", "elsif": "else if", "function": "procedure"}
_NAMES = {"NAME": "a name", "STRING": "text in single quotes", "INTEGER": "a whole number", END_OF_TEXT: "nothing more"}
_LIKELY = ("THEN", "DO", "TO", "BEGIN", ";", ")", "]", "END", "UNTIL", "{", "}", ":", "NAME")
_LESS_LIKELY = ("OF", "STRING", "INTEGER", "(", "[", "=", ":=", "IN", END_OF_TEXT)
_LONGEST_QUOTE = 40


@dataclass(frozen=True, slots=True)
class Mistake:
    before: Token  # the token found again, where it is the first
    found: Token
    fits: Callable[[str], bool]  # whether a kind of token could have stood in the place of the one found

    def missing(self, kind: str) -> tuple[Span, str]:
        """For a token that was left out."""
        if advice := self._foreign_word():
            return self._place, advice
        if kind in ("END", "}") and self.found[0] == END_OF_TEXT:
            return self._place, f"Expected one more {_name(kind)} here."
        if kind in ("END", "}") or self.before is self.found:
            return self._place, f"Expected {_name(kind)} before {_show(self.found)}."
        if self.before[0] == "." and not self.fits("NUMBER"):
            return _span(self.before), "Expected a name after '.'. A name with a dot needs double quotes, like \"No.\"."
        wanted = "a value" if kind == "NAME" and self.fits("NUMBER") else _name(kind)
        return _span(self.before), f"Expected {wanted} after {_show(self.before)}.{self._spaced_name()}"

    def unexpected(self) -> tuple[Span, str]:
        """For a token that does not belong."""
        plain = f"Expected {self._expected()}, but found {_show(self.found)}.{self._spaced_name()}"
        return self._place, self._foreign_word() or next(self._advice(), plain)

    def keyword_as_name(self) -> tuple[Span, str]:
        return self._place, f"{_show(self.found)} is a keyword. To use it as a name, put it in double quotes."

    @property
    def _place(self) -> Span:
        """The end of the text has no width to underline, so the last token stands in for it."""
        return _span(self.before if self.found[0] == END_OF_TEXT else self.found)

    def _advice(self) -> Iterator[str]:
        (kind, text, _, _), fits = self.found, self.fits
        if kind == "BAD":
            yield from (advice for start, advice in _BAD_STARTS.items() if text.startswith(start))
        if kind == "=" and fits("{"):
            yield f"Expected ';' after the value of {_show(self.before)}."
        if text in MEANT and fits(MEANT[text].upper()):
            yield f"Write '{MEANT[text]}' here, not '{text}'."
        if kind == "ELSE" and self.before[0] == ";":
            yield "Remove the ';' before 'else': it ends the 'if'."
        if kind == "VAR" and fits("IF"):
            yield "Variables are declared before 'begin', not among statements."
        if kind == "{" and (fits("IF") or fits("THEN") or fits("DO")):
            yield "Statements are grouped with 'begin' and 'end', not with braces."
        if kind == "IN" and fits(":=") and not fits("+"):
            yield "Write 'foreach' to go through a list, or 'for I := 1 to N' to count."
        if kind in ("PROCEDURE", "ACCESS", "ATTRIBUTE") and fits(END_OF_TEXT):
            yield "Procedures come before the program's main 'begin … end;'. Or is there an 'end' too many above?"
        if fits(END_OF_TEXT) and self.before[0] in (";", ".", "END"):
            yield f"Found {_show(self.found)} after the last 'end'. Is there an 'end' too many, or a 'begin' too few?"
        if kind == END_OF_TEXT and fits("BEGIN") and fits("PROCEDURE"):
            yield "Expected the program's main 'begin … end;' after its declarations."
        if self._is_stray_statement():
            yield "Statements belong between 'begin' and 'end', and a variable is declared like 'Total: Decimal;'."

    def _is_stray_statement(self) -> bool:
        if self.found[0] in (":=", "(", "."):
            return self.fits(":") and self.fits(",") and not self.fits("+")
        return self.found[0] in ("IF", "FOR", "FOREACH", "WHILE", "REPEAT", "CASE") and self.fits("PROCEDURE")

    def _foreign_word(self) -> str | None:
        for token in (self.before, self.found):
            if token[0] == "NAME" and (ours := _FOREIGN_WORDS.get(token[1])):
                return f"AL has no {_show(token)}; write '{ours}'."
        return None

    def _spaced_name(self) -> str:
        are_words = all(token[1].isalpha() and token[1] not in RESERVED for token in (self.before, self.found))
        return " A name with a space needs double quotes." if are_words and self.found[2] == self.before[3] + 1 else ""

    def _expected(self) -> str:
        if self.fits("IF") and self.fits("NUMBER"):
            return "a statement" + (" or 'end'" if self.fits("END") else " or 'until'" if self.fits("UNTIL") else "")
        if self.fits("NUMBER"):
            return "a value"
        if self.fits("PROCEDURE") and self.fits("NAME"):
            return "a declaration or " + ("'}'" if self.fits("}") else "'begin'")
        kinds = [*filter(self.fits, _LIKELY)] or [*filter(self.fits, _LESS_LIKELY)]
        return " or ".join(map(_name, kinds[:2])) or "something else"


def _name(kind: str) -> str:
    return _NAMES.get(kind, f"'{kind.lower()}'")


def _show(token: Token) -> str:
    kind, text, *_ = token
    if kind in (END_OF_TEXT, "BODY"):
        return "nothing more" if kind == END_OF_TEXT else "'begin'"
    text = text.partition("\n")[0].rstrip()
    text = text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + "…"
    return text if kind in ("STRING", "QUOTED") else f"'{text}'"


def _span(token: Token) -> Span:
    return Span(token[2], token[2] + len("begin") if token[0] == "BODY" else token[3])
