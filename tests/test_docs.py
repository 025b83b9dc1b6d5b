"""The manual stays true to the product."""

import re
import shlex
from functools import cache
from itertools import pairwise
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt
from typer.main import get_command

from toolbox_desktop.cli.main import build

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
COMMAND_LINE = ROOT / "docs" / "command-line.md"


def tokens(page):
    """Blocks, each followed by what is inside it."""
    for block in MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8")):
        yield block
        yield from block.children or ()


def commands(group, words=()):
    for name, command in getattr(group, "commands", {}).items():
        if not hasattr(command, "commands") or command.invoke_without_command:
            yield " ".join((*words, name)), command
        yield from commands(command, (*words, name))


@cache
def anchors(page):
    titles = (title.content for opening, title in pairwise(tokens(page)) if opening.type == "heading_open")
    return {re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-") for title in titles}


def test_every_command_is_in_the_manual():
    spans = [token.content + " " for token in tokens(COMMAND_LINE) if token.type == "code_inline"]
    names = [name for name, _ in commands(get_command(build()))]
    assert "company create" in names
    assert [name for name in names if not any(span.startswith(f"{name} ") for span in spans)] == []


def test_every_option_that_the_manual_gives_a_command_exists():
    known = {
        name: {spelling for option in command.params for spelling in (*option.opts, *option.secondary_opts)}
        for name, command in commands(get_command(build()))
    }
    for span in (token.content + " " for token in tokens(COMMAND_LINE) if token.type == "code_inline"):
        if name := max((name for name in known if span.startswith(f"{name} ")), key=len, default=None):
            assert set(re.findall(r"--[a-z-]+", span)) <= known[name], span


def test_the_shell_examples_run(toolbox, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    blocks = [token.content for token in tokens(COMMAND_LINE) if token.type == "fence" and token.info == "sh"]
    examples = [shlex.split(line, comments=True) for block in blocks for line in block.splitlines() if line]
    assert examples
    for program, *arguments in examples:
        ended = toolbox(*arguments)
        assert (program, ended.status) == ("toolbox", 0), ended.err


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_relative_links_resolve(page):
    broken = []
    for link in filter(None, (token.attrs.get("href") or token.attrs.get("src") for token in tokens(page))):
        address = urlsplit(link)
        target = page.parent / unquote(address.path) if address.path else page
        if not address.scheme and not (
            target.exists() and (not address.fragment or address.fragment in anchors(target))
        ):
            broken.append(link)
    assert broken == []
