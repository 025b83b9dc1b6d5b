"""A report or a query, run to a grid."""

from PySide6.QtGui import QCloseEvent

from sqlengine.schema.model import ObjectInfo
from toolbox_desktop.ui.deck import Deck, Panel
from toolbox_desktop.ui.output.results import ChartPanel, ResultsPanel
from toolbox_desktop.ui.prompts import Prompts, Watching
from toolbox_desktop.ui.tasks import Latest
from toolbox_desktop.ui.widgets import Notice, column
from toolbox_desktop.workspace.events import Dumped, Printed
from toolbox_desktop.workspace.jobs import programs
from toolbox_desktop.workspace.workspace import Workspace


class ReportPage(Panel):
    def __init__(self, workspace: Workspace, report: ObjectInfo) -> None:
        super().__init__()
        self._workspace = workspace
        self._report = report
        self.notice = Notice()
        self.results = ResultsPanel(workspace.programs)
        self._prompts = Prompts()
        self._running = Latest(self.notice.error)
        deck = Deck("Output")
        deck.add(self.results, "Results")
        deck.add(ChartPanel(self.results.result.model), "Chart")
        self.setLayout(column(self.notice, self._prompts, deck, spacing=0))
        self.setFocusProxy(deck)
        self.run()

    def run(self) -> None:
        self._running.start(self._run())

    def closeEvent(self, event: QCloseEvent) -> None:
        self._running.cancel()
        self.results.result.close()

    async def _run(self) -> None:
        workspace, report = self._workspace, self._report
        self.notice.hide()
        self.results.clear()
        self.results.empty.say(f"Running {report.name}…", "Closing the tab stops it.")
        job = workspace.programs.run(Watching(self._prompts, self._take), programs.run_report, report.kind, report.id)
        outcome = await workspace.attempt(job)
        self._prompts.finish()
        self.results.empty.say("No rows to show", "F5 runs it again.")
        for grid in outcome.grids:
            self.results.add(grid, workspace.region)
        if outcome.failure:
            self.notice.error(outcome.failure.message, ("Run Again", self.run))
        elif outcome.entry:
            self.notice.tell(f"{outcome.summary}. Changes can undo it.", level="success")

    def _take(self, output: Printed | Dumped) -> None:
        if isinstance(output, Dumped):
            self.results.add(output.grid, self._workspace.region)
        else:
            self.notice.tell("\n".join(output.lines))
