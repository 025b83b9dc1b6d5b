"""Starts the window."""

import asyncio
import logging
import sys
from concurrent.futures import ThreadPoolExecutor
from logging.handlers import RotatingFileHandler

import qasync
from PySide6.QtWidgets import QApplication

from aiservices.errors import AiError
from sqlengine.errors import EngineError
from toolbox_desktop.ui import dialogs
from toolbox_desktop.ui.icons import application_icon
from toolbox_desktop.ui.menus import MENUS
from toolbox_desktop.ui.preferences import Preferences
from toolbox_desktop.ui.tasks import LOG_NAME, explain, failures, start
from toolbox_desktop.ui.theme import MODES, theme
from toolbox_desktop.ui.window import MainWindow
from toolbox_desktop.workspace.home import Home
from toolbox_desktop.workspace.workspace import Workspace

LOG_BYTES = 1 << 20


def main(company: str | None, read_only: bool) -> int:
    application = QApplication(sys.argv[:1])
    application.setApplicationName("ToolBox Desktop")
    application.setDesktopFileName("toolbox-desktop")
    application.setWindowIcon(application_icon())
    application.setQuitOnLastWindowClosed(False)  # the workers are closed first
    sys.excepthook = report_unexpected
    with qasync.QEventLoop(application) as loop:
        asyncio.set_event_loop(loop)
        loop.set_default_executor(ThreadPoolExecutor())  # qasync's own starts ten threads at once
        status: int = loop.run_until_complete(_run(company, read_only))
    return status


def open_window(workspace: Workspace) -> MainWindow:
    """It takes typing at once; the company and the agents follow."""
    window = MainWindow(workspace, MENUS)
    window.show()
    start(window.start_up())
    return window


def report_unexpected(_kind: type[BaseException], error: BaseException, _traceback: object) -> None:
    failures.reported.emit(explain(error))


async def _run(company: str | None, read_only: bool) -> int:
    try:
        home = Home()
        _log_to(home)
        chosen = Preferences(home).get("theme", "")
        theme.install(next((mode for mode in MODES if mode == chosen), "system"))
        window = open_window(Workspace(home, company, read_only=read_only))
    except (OSError, EngineError, AiError) as error:
        print(reason := explain(error), file=sys.stderr)
        await dialogs.tell(None, "ToolBox cannot start", reason)
        return 1
    await window.closed.wait()
    return 0


def _log_to(home: Home) -> None:
    file = RotatingFileHandler(home.path / LOG_NAME, maxBytes=LOG_BYTES, backupCount=1, encoding="utf-8")
    logging.basicConfig(handlers=[file], format="%(asctime)s %(levelname)s %(name)s: %(message)s")
