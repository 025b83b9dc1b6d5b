"""What both agents do at their editor, with the rules that keep the user's text and data safe."""

import asyncio

from aiservices.errors import ToolError
from sqlengine.storage.company import StaleError
from toolbox_desktop.agents import reports
from toolbox_desktop.agents.bench import Editor, Reviewer
from toolbox_desktop.agents.consent import Consent
from toolbox_desktop.workspace.errors import StoppedError
from toolbox_desktop.workspace.events import AllowHost, ConfirmAllRows, Output, Question, Watcher
from toolbox_desktop.workspace.results import Failure, Outcome
from toolbox_desktop.workspace.scripts import Language, samples
from toolbox_desktop.workspace.transcript import LastRun
from toolbox_desktop.workspace.workspace import Workspace

_NOUNS = {"al": "program", "sql": "statement"}


class _Guard:
    """Watches an agent's run. Output goes to the editor's own view, but questions do not."""

    def __init__(self, view: Watcher, reviewer: Reviewer) -> None:
        self._view = view
        self._reviewer = reviewer
        self.refused_all_rows = False

    def show(self, output: Output) -> None:
        self._view.show(output)

    async def answer(self, question: Question) -> int | None:
        if isinstance(question, AllowHost):
            text = f"The agent's program wants to send requests to {question.host}. They cannot be undone."
            return await self._reviewer.ask("Allow HTTP requests?", text, "Allow", "Don't allow")
        self.refused_all_rows |= isinstance(question, ConfirmAllRows)
        return None


class Desk:
    def __init__(
        self, language: Language, workspace: Workspace, editor: Editor, reviewer: Reviewer, consent: Consent
    ) -> None:
        self._language = language
        self._noun = _NOUNS[language]
        self._workspace = workspace
        self._editor = editor
        self._reviewer = reviewer
        self._consent = consent
        self._seen: str | None = None  # the text as the agent last read or wrote it

    def forget(self) -> None:
        """When the conversation changes."""
        self._seen = None

    async def get(self) -> str:
        """Reads the editor: its text, name, unsaved state and last run."""
        editor = self._editor
        self._seen = editor.text
        state = f"Name: {editor.name or '(none)'}. {'Has' if editor.is_modified else 'No'} unsaved changes."
        text = f"Text:\n{editor.text}" if editor.text.strip() else "The editor is empty."
        if not (last := self._workspace.last_runs.get(self._language)):
            return f"{state} Not run yet.\n{text}"
        which = "" if last.text == editor.text else " (of another text)"
        return f"{state}\n{text}\n\nLast run{which}: {last.outcome.summary}\n{self._run_text(last)[:2000]}"

    async def set(self, text: str) -> str:
        self._make_room()
        self._editor.replace_text(text.replace("\r\n", "\n"))
        self._seen = self._editor.text
        return f"The editor now holds it. {await self.check()}"

    async def edit(self, old: str, new: str) -> str:
        """Replaces one piece of the editor's text, and checks it. `old` must occur exactly once."""
        self._refuse_if_unread()
        if (places := self._editor.text.count(old)) != 1:
            hint = "Include more of the text around it." if places else f"Read it again with get_{self._noun}."
            raise ToolError(f"`old` occurs {places} times, so nothing was changed.", hint)
        return await self.set(self._editor.text.replace(old, new))

    def _refuse_if_unread(self) -> None:
        editor = self._editor
        unread = editor.is_modified and bool(editor.text.strip()) if self._seen is None else editor.text != self._seen
        if unread:
            raise ToolError(
                "The editor holds text of the user's that you have not read, so nothing was changed.",
                f"Call get_{self._noun}, then try again.",
            )

    def _make_room(self) -> None:
        self._refuse_if_unread()
        if self._editor.is_modified:
            self._workspace.scripts.keep(self._language, self._editor.text, "Replaced by the agent", self._editor.name)

    async def check(self) -> str:
        """Lists the problems in the editor's text without running it."""
        text = self._editor.text
        problems = await self._workspace.check(self._language, text)
        if text == self._editor.text:
            self._editor.show_problems(problems)
        return reports.problems_text(problems)

    async def run(self) -> str:
        """Runs the editor's text and gives its output. A change to data first waits for the user's approval."""
        text = self._editor.text
        while True:
            run = await self._rehearse(text)
            try:
                return f"{self._run_text(run)}\n{await self._review(run.outcome)}".strip()
            except StaleError as error:
                if not await self._reviewer.ask("Rehearse again?", str(error), "Rehearse again", "Leave it"):
                    raise

    async def _rehearse(self, text: str) -> LastRun:
        guard, outcome = _Guard(self._editor.begin_run(), self._reviewer), Outcome(Failure(str(StoppedError())))
        try:
            run = await self._workspace.run(self._language, text, self._editor.name, guard, rehearse=True)
            outcome = run.outcome
        finally:
            self._editor.end_run(outcome)
        if guard.refused_all_rows:
            raise ToolError(
                "Refused: an agent may not UPDATE or DELETE without WHERE.",
                "Name the rows with WHERE, or tell the user to run it themselves.",
            )
        if outcome.failure:
            raise ToolError(self._run_text(run), "\nNo data was changed.")
        return run

    def _run_text(self, run: LastRun) -> str:
        self._consent.require(run.outcome.other_companies)
        return reports.run_text(run)

    async def _review(self, outcome: Outcome) -> str:
        if not outcome.rehearsed:
            return "\n".join(outcome.notes + ["The data sheet was changed."] * bool(outcome.sheet_changes))
        tallies = "; ".join(map(str, outcome.tallies))
        approved, reason = await self._reviewer.approve(outcome.summary, outcome.rehearsed)
        if not approved:
            why = f" Their reason: {reason}" if reason else ""
            return f"The user declined the change ({tallies}), so no data was changed.{why}"
        await asyncio.shield(self._workspace.approve(outcome))
        return f"The user approved the change, and it was applied as change set {outcome.entry}: {tallies}."

    async def list(self) -> str:
        """Lists the names of what is saved, and of the samples."""
        saved, shipped = self._workspace.scripts.saved(self._language), samples(self._language)
        saved_names, sample_names = ("; ".join(script.name for script in scripts) for scripts in (saved, shipped))
        return f"Saved: {saved_names or '(none)'}\nSamples: {sample_names}"

    async def open(self, name: str) -> str:
        """Opens a saved one or a sample in the editor, and gives its text."""
        script = self._workspace.scripts.open(self._language, name)
        self._make_room()
        self._editor.open_script(script)
        self._seen = self._editor.text
        return script.text

    async def save(self, name: str) -> str:
        """Saves the editor's text under a name. Use it only when asked to."""
        scripts = self._workspace.scripts
        replaces = scripts.find(self._language, name)
        script = scripts.save(self._language, name, self._editor.text)
        self._editor.mark_saved(script)
        return f"Saved as {script.name}." + " The user can get the earlier version back." * bool(replaces)
