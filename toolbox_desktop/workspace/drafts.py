"""The text in each editor, kept as it is typed so that it survives a restart and a crash.

A draft is a plain file that any editor opens, with another beside it that says where the text came from.
"""

import json
import os
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from toolbox_desktop.workspace import files
from toolbox_desktop.workspace.home import Home

if TYPE_CHECKING:  # the window shows its drafts before the app store has loaded
    from toolbox_desktop.workspace.scripts import Language, Scripts


@dataclass(frozen=True, slots=True)
class Draft:
    text: str
    name: str = ""  # of the saved script that it is a version of
    path: str = ""  # or of the file
    is_modified: bool = False


def load(home: Home, language: "Language") -> Draft | None:
    text, about = _paths(home, language)
    if not text.exists():
        return None
    return Draft(text.read_text(encoding="utf-8", errors="replace"), **_about(about)[1])


class Drafts:
    def __init__(self, home: Home, scripts: "Scripts") -> None:
        self._home = home
        self._scripts = scripts

    def save(self, language: "Language", draft: Draft) -> None:
        text, about = _paths(self._home, language)
        if _about(about)[0] != os.getpid() and (other := load(self._home, language)) and other.is_modified:
            # It may be the unsaved work of a second window.
            self._scripts.keep(language, other.text, "Draft of an earlier window", other.name)
        details = {key: value for key, value in asdict(draft).items() if key != "text"}
        files.write_text(text, draft.text)
        files.write_text(about, json.dumps([os.getpid(), details]))


def _paths(home: Home, language: "Language") -> tuple[Path, Path]:
    folder = home.folder("drafts")
    return folder / f"draft.{language}", folder / f"draft.{language}.json"


def _about(path: Path) -> tuple[int, dict[str, Any]]:
    """The process that wrote the draft, and its details."""
    with suppress(OSError, ValueError):
        writer, details = json.loads(path.read_text(encoding="utf-8"))
        return writer, details
    return 0, {"is_modified": True}
