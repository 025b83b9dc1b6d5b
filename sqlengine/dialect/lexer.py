"""SQL text as tokens. It never fails, so the editor can use it on unfinished text, and it does not load sqlglot."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_TOKEN = re.compile(
    r"""
    \s*+ (?:
      (?P<comment> --[^\r\n]*+ | /\* )
    | (?P<string> [Nn]?'(?:[^']++|'')*+' )
    | (?P<name> "(?:[^"\n]++|"")*+" | \[(?:[^\]\[\n]++|\]\])*+\] | `[^`\n]*+` )
    | (?P<unclosed> [Nn]?'.*+ | ["\[`].*+ )
    | (?P<number> (?:[0-9]++\.?[0-9]*+|\.[0-9]++) (?:[eE][-+]?[0-9]++)? \w*+ )
    | (?P<word> \w++ )
    | (?P<symbol> <=> | <> | != | <= | >= | == | \|\| | :: | . )
    )
    """,
    re.VERBOSE,
)
_COMMENT_MARK = re.compile(r"/\*|\*/")
_PLAIN_NAME = re.compile(r"[A-Za-z_]\w*", re.ASCII)

KEYWORDS = frozenset(
    """ALL AND ANY APPLY AS ASC BETWEEN CASE CROSS CURRENT_DATE CURRENT_TIME CURRENT_TIMESTAMP DELETE DESC DISTINCT DIV
    ELSE END ESCAPE EXCEPT EXISTS FALSE FETCH FROM FULL GROUP HAVING ILIKE IN INNER INSERT INTERSECT INTERVAL INTO IS
    JOIN LATERAL LEFT LIKE LIMIT LOOKUP NATURAL NOT NULL OFFSET ON OR ORDER OUTER OVER QUALIFY RETURNING RIGHT SELECT
    SET SOME THEN TOP TRUE UNION UPDATE USING VALUES WHEN WHERE WINDOW WITH WITHOUT""".split()  # noqa: SIM905
)
# Words of other dialects, which must not pass for an alias.
FOREIGN_VERBS = frozenset({"BEGIN", "COMMIT", "ROLLBACK", "DECLARE", "CREATE", "ALTER", "DROP", "EXEC", "PRAGMA"})
FOREIGN_WORDS = frozenset({"COLLATE", "FOR", "GLOB", "MINUS", "NOTNULL", "REGEXP"})
RESERVED = KEYWORDS | FOREIGN_VERBS | FOREIGN_WORDS


class Token(NamedTuple):
    kind: str  # a group of _TOKEN
    text: str
    start: int
    end: int
    key: str  # a word in upper case, or a symbol; otherwise empty

    @property
    def is_name(self) -> bool:
        return self.kind == "name" or (self.kind == "word" and self.key not in RESERVED)

    @property
    def value(self) -> str:
        """A name or a string without its quotes."""
        if self.kind not in ("name", "string"):
            return self.text
        quote = self.text[-1]
        return self.text.lstrip("Nn")[1:-1].replace(quote * 2, quote)


def scan(text: str, *, comments: bool = False) -> Iterator[Token]:
    position = 0
    while match := _TOKEN.match(text, position):
        kind = match.lastgroup or ""
        (start, position), found = match.span(kind), match[kind]
        if found == "/*":
            kind, position = _block_comment(text, start)
            found = text[start:position]
        if comments or kind != "comment":
            yield Token(kind, found, start, position, found.upper() if kind in ("word", "symbol") else "")


def _block_comment(text: str, start: int) -> tuple[str, int]:
    """Block comments nest, as in T-SQL and PostgreSQL."""
    depth = 0
    for mark in _COMMENT_MARK.finditer(text, start):
        depth += 1 if mark[0] == "/*" else -1
        if not depth:
            return "comment", mark.end()
    return "unclosed", len(text)


def quote_name(name: str) -> str:
    """The name as a statement must spell it."""
    if _PLAIN_NAME.fullmatch(name) and name.upper() not in RESERVED:
        return name
    return '"' + name.replace('"', '""') + '"'
