"""Lexers for AL and ToolBox SQL, and the colour of each token."""

import re
from collections.abc import Iterable
from functools import cache
from typing import Any, ClassVar

from pygments.lexer import ExtendedRegexLexer, LexerContext
from pygments.token import Comment, Keyword, Name, Number, Operator, Punctuation, String, Whitespace, _TokenType

AL_KEYWORDS = """and array asserterror begin break case codeunit continue div do downto else end enum enumextension exit
extends field fields for foreach if implements in interface internal key keys local mod namespace not of or procedure
protected repeat table tableextension temporary then this to trigger until using var while with xor"""
AL_TYPES = """biginteger bigtext blob boolean byte char code date dateformula datetime decimal dialog dictionary
duration errorinfo fieldref guid httpclient httpcontent httpheaders httprequestmessage httpresponsemessage instream
integer jsonarray jsonobject jsontoken jsonvalue keyref label list option outstream page query record recordid
recordref report secrettext text textbuilder time variant xmldocument xmlelement xmlnode xmlnodelist"""
SQL_KEYWORDS = """all and any apply as asc between by case cast cross current delete desc distinct else end escape
except exists fetch filter first following from full group having in inner insert intersect interval into is join last
left like limit lookup next not nulls offset on only or order outer over partition preceding range recursive right row
rows select set then top triggers unbounded union update using values when where window with without"""
SQL_TYPES = "bigint bit boolean date datetime decimal int integer numeric nvarchar time timestamp varchar"

_COLORS = {
    Keyword.Type: "type",
    Keyword.Constant: "number",
    Keyword: "keyword",
    Name.Function: "function",
    Name.Quoted: "name",
    String: "string",
    Number: "number",
    Comment: "comment",
}


@cache
def token_color(token: _TokenType) -> str | None:
    """The field of `Colors` for a token of any pygments lexer; None for plain text."""
    return next((color for kind, color in _COLORS.items() if token[: len(kind)] == kind), None)


def _words(words: str) -> str:
    return rf"(?<!\.)(?:{'|'.join(words.split())})\b"


def _rules(*particular: tuple[Any, ...], keywords: str, types: str, constants: str) -> dict[str, list[Any]]:
    return {
        "root": [
            (r"\s+", Whitespace),
            (r"/\*", Comment.Multiline, "comment"),
            *particular,
            (r'"[^"\n]*"?', Name.Quoted),
            (r"\d+(?:\.\d+)?(?:DT|[DTL])?", Number),
            (_words(constants), Keyword.Constant),
            (_words(keywords), Keyword),
            (r"\w+(?=\()", Name.Function),
            (_words(types), Keyword.Type),
            (r"\w+", Name),
            (r"[()\[\]{}]", Punctuation),
            (r".", Operator),
        ],
        "comment": [(r"\*/", Comment.Multiline, "#pop"), (r"[^*]+|\*", Comment.Multiline)],
        "string": [(r"'", String, "#pop"), (r"[^']+", String)],
    }


class LineLexer(ExtendedRegexLexer):
    """A lexer that can take up a text at any line, given the state in which the line before ended."""

    STATES = ("root", "comment", "string")
    flags = re.IGNORECASE
    line_comment: ClassVar[str]
    spanning_quote: ClassVar[str] = "\n"  # opens a string that may go on past its line; no line holds the default
    opens_block: ClassVar[re.Pattern[str]]  # matches a line after which the next one is indented

    def line(self, text: str, state: int) -> tuple[list[tuple[int, _TokenType, str]], int]:
        """The tokens of one line with their offsets, and the state at its end."""
        context = LexerContext(text, 0, ["root", self.STATES[state]] if state > 0 else None)
        tokens: Iterable[tuple[int, _TokenType, str]] = self.get_tokens_unprocessed(context=context)
        return list(tokens), self.STATES.index(context.stack[-1])

    def state_after(self, text: str, state: int) -> int:
        """Most lines cannot change the state, and need no lexing to tell."""
        return self.line(text, state)[1] if state or "/*" in text or self.spanning_quote in text else 0


class AlLexer(LineLexer):
    name = "AL"
    line_comment = "//"
    opens_block = re.compile(r"(\b(begin|var|repeat|then|else|do|of)|[({\[])\s*(//.*)?$", re.IGNORECASE)
    tokens = _rules(
        (r"//[^\n]*", Comment.Single),
        (r"#[a-z][^\n]*", Comment.Preproc),
        (r"'[^'\n]*'?", String),
        keywords=AL_KEYWORDS,
        types=AL_TYPES,
        constants="true false",
    )


class SqlLexer(LineLexer):
    name = "ToolBox SQL"
    line_comment = "--"
    spanning_quote = "'"
    opens_block = re.compile(r"(\b(select|from|where|set|case|by|having|values)|\()\s*(--.*)?$", re.IGNORECASE)
    tokens = _rules(
        (r"--[^\n]*", Comment.Single),
        (r"'", String, "string"),
        (r"\[[^\]\n]*\]?", Name.Quoted),
        keywords=SQL_KEYWORDS,
        types=SQL_TYPES,
        constants="true false null",
    )
