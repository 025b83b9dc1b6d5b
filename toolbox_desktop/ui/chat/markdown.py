"""Markdown cut into prose, tables and code. HTML in the source stays text, and an image is only a link."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import groupby
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

_OPEN_BLOCKS = 2  # more text can still change the last block, and join it to the one before


@dataclass(frozen=True, slots=True)
class Segment:
    """`text` is HTML of our own making, except in code."""

    kind: Literal["prose", "table", "code"]
    text: str
    language: str = ""


class GrowingMarkdown:
    """Parses only the end of a text that arrives in pieces."""

    def __init__(self) -> None:
        self._settled: list[Segment] = []
        self._tail = ""

    def extend(self, text: str) -> list[Segment]:
        """All the segments so far."""
        self._tail = (self._tail + text).replace("\r", "")
        tokens = _parser().parse(self._tail)
        starts = [(index, token.map[0]) for index, token in enumerate(tokens) if token.level == 0 and token.map]
        index, line = starts[-_OPEN_BLOCKS] if len(starts) > _OPEN_BLOCKS else (0, 0)
        self._settled = _joined([*self._settled, *_segments(tokens[:index])])
        self._tail = self._tail.split("\n", line)[-1]
        return _joined([*self._settled, *_segments(tokens[index:])])


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    options = {"html": False, "breaks": True}
    return MarkdownIt("commonmark", options).enable(["table", "strikethrough"]).disable("image")


def _segments(tokens: Sequence["Token"]) -> Iterator[Segment]:
    """Code and tables stand alone even inside a list, which then takes up its numbering again."""
    run: list[Token] = []
    for token in tokens:
        if token.type in ("fence", "code_block", "table_open") and run:
            yield from _prose(run)
            run = []
        if token.type in ("fence", "code_block"):
            yield Segment("code", token.content.removesuffix("\n"), "".join(token.info.split()[:1]).lower())
        else:
            run.append(token)
        if token.type == "table_close":
            yield Segment("table", _table(run))
            run = []
    yield from _prose(run)


def _prose(run: Sequence["Token"]) -> Iterator[Segment]:
    if not any(token.type in ("inline", "hr") for token in run):
        return
    depth, html = 0, []
    for is_structure, tokens in groupby(run, lambda token: token.tag in ("ul", "ol", "li")):
        if not is_structure:
            html.append(_html(list(tokens)))
            continue
        for token in tokens:
            if token.type == "list_item_open" and not depth:
                html.append(f'<ol start="{int(token.info)}">' if token.info else "<ul>")
                depth = 1
            if depth or token.nesting > 0:
                html.append(_html([token]))
                depth += token.nesting if token.tag != "li" else 0
    yield Segment("prose", "".join(html))


def _table(run: Sequence["Token"]) -> str:
    """Qt leaves out the borders of a cell that has a style of its own."""
    html = _html(run).replace('style="text-align:', 'align="').replace("<th>", '<th align="left">')
    return html.replace("<table>", '<table width="100%">')


def _html(tokens: Sequence["Token"]) -> str:
    return str(_parser().renderer.render(tokens, _parser().options, {})).replace(">\n", ">")  # Qt would show a space


def _joined(segments: Sequence[Segment]) -> list[Segment]:
    """Paragraphs that follow each other share a view, so that a selection can span them."""
    joined: list[Segment] = []
    for segment in segments:
        if joined and segment.kind == joined[-1].kind == "prose":
            segment = Segment("prose", joined.pop().text + segment.text)
        joined.append(segment)
    return joined
