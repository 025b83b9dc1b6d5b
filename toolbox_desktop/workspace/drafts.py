"""The text in each editor, kept as it is typed so that it survives a restart and a crash."""

import json
import os
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from toolbox_desktop.workspace import files
from toolbox_desktop.workspace.scripts import Language, Scripts


@dataclass(frozen=True, slots=True)
class Draft:
    text: str
    name: str = ""  # of the saved script that it is a version of
    path: str = ""  # or of the file
    is_modified: bool = False


class Drafts:
    """Plain files that any editor opens: the text, and beside it where it came from."""

    def __init__(self, folder: Path, scripts: Scripts) -> None:
        self._folder = folder
        self._scripts = scripts

    def load(self, language: Language) -> Draft | None:
        text, about = self._paths(language)
        if not text.exists():
            return None
        return Draft(text.read_text(encoding="utf-8", errors="replace"), **self._about(about)[1])

    def save(self, language: Language, draft: Draft) -> None:
        text, about = self._paths(language)
        if self._about(about)[0] != os.getpid() and (other := self.load(language)) and other.is_modified:
            # It may be the unsaved work of a second window.
            self._scripts.keep(language, other.text, "Draft of an earlier window", other.name)
        details = {key: value for key, value in asdict(draft).items() if key != "text"}
        files.write_text(text, draft.text)
        files.write_text(about, json.dumps([os.getpid(), details]))

    def _paths(self, language: Language) -> tuple[Path, Path]:
        return self._folder / f"draft.{language}", self._folder / f"draft.{language}.json"

    @staticmethod
    def _about(path: Path) -> tuple[int, dict[str, Any]]:
        """The process that wrote the draft, and its details."""
        with suppress(OSError, ValueError):
            writer, details = json.loads(path.read_text(encoding="utf-8"))
            return writer, details
        return 0, {"is_modified": True}
