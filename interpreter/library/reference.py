"""Writes the reference page: `python -m interpreter.library.reference docs/al-reference.md`."""

import re
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path

from interpreter.library.catalog import Entry, entries

_OPENING = """\
# AL reference

Every built-in function and method, under the name that Microsoft documents, and for each type the documented methods
that ToolBox does not run. [The AL manual](al.md) explains the language. This page is written from the declarations by
`python -m interpreter.library.reference docs/al-reference.md`.

`Name?` is optional, and `Name...` is any number of arguments. `T` is the element of a List; `K` and `V` are the key and
value of a Dictionary. Code and Label have the methods of Text. A function may be written with its Microsoft type in
front, as in `System.Format` or `Database.Commit`. Most calls that give a Boolean for success raise an error instead
when their result is not used.
"""


def page() -> str:
    sections = {owner or "Functions": list(found) for owner, found in groupby(entries(), lambda entry: entry.owner)}
    contents = " · ".join(f"[{title}](#{_anchor(title)})" for title in sections)
    return "\n".join([_OPENING, contents, *(line for pair in sections.items() for line in _section(*pair))]) + "\n"


def _anchor(title: str) -> str:
    return re.sub(r"[^\w ]", "", title).lower().replace(" ", "-")


def _section(title: str, found: list[Entry]) -> Iterator[str]:
    yield f"\n## {title}"
    if supported := [entry for entry in found if entry.overloads]:
        yield "\n| Signature | What it does |\n|---|---|"
        alike = defaultdict[str, list[str]](list)
        for entry in supported:
            alike[_explanation(entry)] += entry.signatures
        yield from (_row(_code(signatures), explanation) for explanation, signatures in alike.items())
    if missing := sorted((entry for entry in found if not entry.overloads), key=lambda entry: entry.missing_because):
        yield "\n| Not supported | Because |\n|---|---|"
        for reason, refused in groupby(missing, lambda entry: entry.missing_because):
            yield _row(_code((entry.name for entry in refused), ", "), reason)


def _explanation(entry: Entry) -> str:
    if entry.example is None or entry.example[0].endswith("end;"):  # a whole program does not fit in a table
        return entry.description
    return "{} `{}` gives `{}`.".format(entry.description, *entry.example)


def _code(texts: Iterable[str], separator: str = "<br>") -> str:
    return separator.join(f"`{text}`" for text in texts)


def _row(*cells: str) -> str:
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


if __name__ == "__main__":
    Path(sys.argv[1]).write_text(page(), encoding="utf-8", newline="\n")
