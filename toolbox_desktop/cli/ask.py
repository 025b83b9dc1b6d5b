"""`toolbox ask`"""

import asyncio
from collections.abc import Sequence
from contextlib import closing
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from aiservices.attachments import read_attachment
from aiservices.events import Event, MessageAdded, Notice, ToolStarted, Waiting
from aiservices.messages import Reply, ToolResult
from sqlengine.editing import Problem
from sqlengine.storage.changes import ChangeSet
from toolbox_desktop.agents.docked import open_chat
from toolbox_desktop.cli.options import CompanyOption, ReadOnlyOption, SheetOption
from toolbox_desktop.cli.output import change_lines, notify
from toolbox_desktop.cli.terminal import confirm, is_attended
from toolbox_desktop.workspace.events import Output, Question, Watcher
from toolbox_desktop.workspace.home import Home
from toolbox_desktop.workspace.results import Outcome
from toolbox_desktop.workspace.scripts import Language, Script
from toolbox_desktop.workspace.workspace import Workspace


class Docked(StrEnum):
    AL = "al"
    SQL = "sql"


class _Bench:
    """An editor that starts empty and is never shown, and the user at the terminal, if there is one."""

    def __init__(self, yes: bool) -> None:
        self.text = self.name = ""
        self.is_modified = False
        self._yes = yes

    def replace_text(self, text: str) -> None:
        self.text, self.is_modified = text, True

    def open_script(self, script: Script) -> None:
        self.text, self.name, self.is_modified = script.text, script.name, False

    mark_saved = open_script

    def show_problems(self, problems: Sequence[Problem]) -> None:
        """The agent reads them."""

    def begin_run(self) -> Watcher:
        notify(self.text)
        return self

    def end_run(self, outcome: Outcome) -> None:
        notify(f"-> {outcome.summary}")

    def show(self, output: Output) -> None:
        """The agent reads it, and its reply is the result."""

    async def answer(self, question: Question) -> None:
        return None

    async def ask(self, title: str, text: str, accept: str, decline: str) -> bool:
        notify(text)
        return confirm(title)

    async def approve(self, title: str, change_set: ChangeSet) -> tuple[bool, str]:
        notify("\n".join(change_lines(change_set)))
        if self._yes or confirm(f"{title}. Approve?"):
            return True, ""
        if is_attended():
            return False, typer.prompt("Why not?", "", show_default=False, err=True)
        notify("Declined, since there is nobody to ask. Add --yes to approve changes to rows.")
        return False, "Nobody was there to approve it."


def _print(event: Event) -> None:
    """Whole replies, since a retry can void the text of a broken stream."""
    match event:
        case MessageAdded(Reply() as reply) if reply.text.strip():
            print(reply.text.strip(), flush=True)
        case MessageAdded(ToolResult() as result) if result.status == "failed":
            notify(f"  failed: {result.text}")
        case ToolStarted(call):
            notify(f"[{call.name}]")
        case Waiting(cause, seconds):
            notify(f"{cause} Trying again in {seconds:.0f} s.")
        case Notice(text):
            notify(text)


def ask(
    agent: Annotated[Docked, typer.Argument(case_sensitive=False, help="The ToolBox Agent or the SQL Agent.")],
    message: str,
    attach: Annotated[list[Path] | None, typer.Option(metavar="FILE", help="May be given several times.")] = None,
    resume: Annotated[int | None, typer.Option(metavar="ID", help="Go on with a saved conversation.")] = None,
    yes: Annotated[bool, typer.Option("--yes", help="Approve changes to rows, and nothing else.")] = False,
    sheet: SheetOption = None,
    company: CompanyOption = None,
    read_only: ReadOnlyOption = False,
) -> None:
    """Take one turn with an agent, and print its reply."""
    language: Language = "al" if agent is Docked.AL else "sql"
    attachments = [read_attachment(path) for path in attach or ()]

    async def take_turn(workspace: Workspace) -> None:
        await workspace.open()
        if sheet:
            await workspace.open_sheet(sheet)
        bench = _Bench(yes)
        chat = open_chat(language, workspace, bench, bench)
        if resume is not None:
            await chat.resume(resume)
        chat.listeners.append(_print)
        try:
            ended = await chat.send(message, attachments)
        finally:
            await chat.stop()
        notify(f"Conversation {chat.conversation.id}")
        if ended.error:
            raise ended.error

    with closing(Workspace(Home(), company, read_only=read_only)) as workspace:
        asyncio.run(take_turn(workspace))
