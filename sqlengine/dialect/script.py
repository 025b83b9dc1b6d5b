"""Where the statements of a script begin and end. It does not load sqlglot."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from sqlengine.dialect.lexer import FOREIGN_VERBS, Token, scan

_WRITES = frozenset({"INSERT", "UPDATE", "DELETE"})
_VERBS = _WRITES | {"SELECT", "VALUES"}
OPENERS = _VERBS | {"WITH", "("}
_CONTINUED = frozenset({"UNION", "INTERSECT", "EXCEPT", "ALL", "DISTINCT", "FOR", "DO", "KEY", "AS", ".", ","})


@dataclass(frozen=True, slots=True)
class Statement:
    """`script[start:end]`: from its first token to its last, without the semicolon."""

    text: str
    start: int
    end: int
    tokens: tuple[Token, ...] = field(repr=False, compare=False)


def split(script: str) -> list[Statement]:
    """A statement ends at a semicolon, at GO on a line of its own, or where only a new one can begin."""
    return [
        Statement(script[tokens[0].start : tokens[-1].end], tokens[0].start, tokens[-1].end, tuple(tokens))
        for batch in _batches(script)
        for tokens in _statements(batch)
    ]


def statement_at(script: str, offset: int) -> Statement | None:
    """The statement at the cursor. Between two, it is the one that ends on the cursor's line, or else the nearer."""
    statements = split(script)
    before = next((each for each in reversed(statements) if each.start <= offset), None)
    after = next((each for each in statements if each.start > offset), None)
    if not (before and after):
        return before or after
    return before if script.count("\n", before.end, offset) <= script.count("\n", offset, after.start) else after


def writes(script: str) -> bool:
    """Whether the script may change data."""
    return any(token.key in _WRITES for token in scan(script))


def _batches(script: str) -> Iterator[list[Token]]:
    batch: list[Token] = []
    tokens = list(scan(script))
    for index, token in enumerate(tokens):
        if token.key == ";" or (token.key == "GO" and _has_own_line(script, tokens, index)):
            yield batch
            batch = []
        else:
            batch.append(token)
    yield batch


def _has_own_line(script: str, tokens: list[Token], index: int) -> bool:
    gaps = [(tokens[at].end, tokens[at + 1].start) for at in (index - 1, index) if 0 <= at < len(tokens) - 1]
    return all("\n" in script[start:end] for start, end in gaps)


def _statements(tokens: list[Token]) -> Iterator[list[Token]]:
    start = depth = 0
    unfinished = True  # the verb, or the rows of an INSERT, are still to come
    for index, token in enumerate(tokens):
        key = token.key
        if not depth and not unfinished and tokens[start].key in OPENERS and _begins_statement(tokens, index):
            yield tokens[start:index]
            start, unfinished = index, True
        if not depth and key in _VERBS:
            unfinished = key == "INSERT"
        depth = max(0, depth + (key == "(") - (key == ")"))
    if tokens:
        yield tokens[start:]


def _begins_statement(tokens: list[Token], index: int) -> bool:
    key = tokens[index].key
    if tokens[index - 1].key in _CONTINUED:
        return False
    if key == "WITH":  # a common table expression, unlike WITH TIES and WITH (NOLOCK)
        ahead = [token.key for token in tokens[index + 1 : index + 3]]
        return (
            len(ahead) == 2 and ahead[0] not in ("(", "TIES") and (ahead[0] == "RECURSIVE" or ahead[1] in ("AS", "("))
        )
    return key != "VALUES" and key in _VERBS | FOREIGN_VERBS
