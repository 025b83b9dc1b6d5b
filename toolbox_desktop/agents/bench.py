"""What an agent works at: an editor with its output, and a user who approves. The window and `ask` each supply them."""

from collections.abc import Sequence
from typing import Protocol

from sqlengine.editing import Problem
from sqlengine.storage.changes import ChangeSet
from toolbox_desktop.workspace.events import Watcher
from toolbox_desktop.workspace.results import Outcome
from toolbox_desktop.workspace.scripts import Script


class Editor(Protocol):
    """The agent itself keeps any unsaved text that it replaces, and refuses to edit what it has not read."""

    @property
    def text(self) -> str: ...

    @property
    def name(self) -> str:
        """Of the saved script, sample or file; empty if it has none."""

    @property
    def is_modified(self) -> bool: ...

    def replace_text(self, text: str) -> None:
        """As one undo step, marking the lines that changed."""

    def open_script(self, script: Script) -> None: ...

    def mark_saved(self, script: Script) -> None: ...

    def show_problems(self, problems: Sequence[Problem]) -> None: ...

    def begin_run(self) -> Watcher:
        """Clears the output and shows a run in progress. Raises WorkspaceError if one already is."""

    def end_run(self, outcome: Outcome) -> None:
        """Follows every `begin_run`, when the run ends; an approval may still be to come."""


class Reviewer(Protocol):
    async def ask(self, title: str, text: str, accept: str, decline: str) -> bool: ...

    async def approve(self, title: str, change_set: ChangeSet) -> tuple[bool, str]:
        """Whether the user approves, and if not, any reason given."""
