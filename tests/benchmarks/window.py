"""What a user of the window waits for, each beside its baseline: `python -m tests.benchmarks.window`."""

import asyncio
import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

import qasync
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QPlainTextEdit

from sqlengine.schema.model import ObjectInfo
from toolbox_desktop.ui.app import load
from toolbox_desktop.ui.shell import Shell
from toolbox_desktop.ui.theme import code_font, theme
from toolbox_desktop.workspace import companies
from toolbox_desktop.workspace.home import Home

PROGRAM = (
    "begin\n" + "    if Customer.Get('C10000') then Message('%1', Customer.\"Balance (LCY)\" * 1.25);\n" * 5000 + "end;"
)
TAKES_TYPING = """
def typed(editor):
    import os, time
    from PySide6.QtCore import QEvent, Qt
    from PySide6.QtGui import QKeyEvent
    from PySide6.QtWidgets import QApplication
    QApplication.sendEvent(editor, QKeyEvent(QEvent.Type.KeyPress, Qt.Key.Key_A, Qt.KeyboardModifier.NoModifier, "a"))
    editor.window().repaint()
    print(time.process_time(), flush=True)
    os._exit(0)
from PySide6.QtCore import QTimer
"""
BARE = """
from PySide6.QtWidgets import QApplication, QPlainTextEdit
application = QApplication([])
editor = QPlainTextEdit()
editor.resize(1280, 720)
editor.show()
QTimer.singleShot(0, lambda: typed(editor))
application.exec()
"""
OURS = """
from toolbox_desktop.ui import app
async def load(shell, *_):
    typed(shell.focusWidget())
app.load = load
app.main(None, False)
"""
WHOLE = """
from toolbox_desktop.ui import app
async def load(shell, *options, load=app.load):
    window = await load(shell, *options)
    QTimer.singleShot(0, lambda: typed(window.script.editor))
app.load = load
app.main(None, False)
"""


def report(work, seconds, baseline=None):
    beside = f"{baseline * 1000:10.2f} ms  {seconds / baseline:5.2f}x" if baseline else ""
    print(f"{work:<56}{seconds * 1000:10.2f} ms{beside}", flush=True)


def start_up(script):
    """CPU time of the process, from its start until a key is painted."""
    run = partial(subprocess.run, [sys.executable, "-c", TAKES_TYPING + script], capture_output=True, check=True)
    return min(float(run().stdout) for _ in range(7))


def keystroke(editor):
    """CPU time from a key to its painted line, in the middle of the text."""
    cursor = editor.textCursor()
    cursor.setPosition(PROGRAM.index("Get", len(PROGRAM) // 2))
    editor.setTextCursor(cursor)
    times = []
    for key in ([Qt.Key.Key_A] * 10 + [Qt.Key.Key_Backspace] * 10) * 20:
        started = time.thread_time()
        QTest.keyClick(editor, key)
        QApplication.processEvents()
        times.append(time.thread_time() - started)
    return sorted(times)[len(times) // 2]


async def until(condition):
    """Gives how long it took, and the most CPU time that the event loop spent without a turn."""
    started, stall = time.perf_counter(), 0
    while not condition():
        turn = time.thread_time()
        await asyncio.sleep(0.002)
        stall = max(stall, time.thread_time() - turn)
    return time.perf_counter() - started, stall


async def open_table(window):
    times = []
    for _ in range(5):
        started = time.perf_counter()
        window.open_object(ObjectInfo("table", 17, "G/L Entry"))
        page = window.pages.current
        await until(lambda page=page: page.result.model.height)
        page.repaint()
        times.append(time.perf_counter() - started)
        await until(lambda page=page: page.result.model.is_counted)
        await window.pages.remove(page)
    return min(times)


async def browse(window):
    window.open_object(ObjectInfo("table", 17, "G/L Entry"))
    result = window.pages.current.result
    await until(lambda: result.model.height > 1_000_000)
    result.view.scrollToBottom()
    _, scrolling = await until(lambda: result.model.row(result.model.height - 1))
    result.view.select_column(0)
    _, summing = await until(lambda: "Sum" in result.totals.text())
    return max(scrolling, summing)


async def run(page, source):
    page.document.open(source)
    page.run()
    return await until(lambda: not page.is_running)


async def settle(window):
    await until(lambda: window.workspace.info)
    await window.workspace.warm_up()


async def measure(window):
    page, workspace = window.script, window.workspace
    _, stall = await run(page, "var I: Integer; begin for I := 1 to 1000000 do Message('Line %1', I); end;")
    report("Longest stall while a million lines are printed", stall)
    page.document.open("begin Message('going'); while true do; end;")
    page.run()
    await until(lambda: page.output.console.lines)
    started = time.perf_counter()
    await page.stop()
    report("Stop to stopped", time.perf_counter() - started)
    small = await open_table(window)
    await window.change_company(partial(workspace.switch_company, "Large"))
    report("Opening G/L Entry: a million rows, and Demo's", await open_table(window), small)
    report("Longest stall while it is scrolled and a column summed", await browse(window))
    await window.shut_down()


def keystrokes(application, editor):
    """Turn and turn about, the bare one without the style sheet."""
    bare = QPlainTextEdit(PROGRAM, lineWrapMode=QPlainTextEdit.LineWrapMode.NoWrap, font=code_font())
    bare.resize(editor.size())
    bare.show()
    rounds = []
    for _ in range(7):
        application.setStyleSheet("")
        baseline = keystroke(bare)
        theme.choose("light")
        rounds.append((keystroke(editor), baseline))
    bare.close()
    return map(min, zip(*rounds, strict=True))


def main():
    with tempfile.TemporaryDirectory() as folder:
        os.environ |= {"TOOLBOX_HOME": folder, "PYTHONPYCACHEPREFIX": folder, "PYTHONDONTWRITEBYTECODE": ""}
        home = Home(Path(folder))
        companies.locate(home, "Demo")
        report("Start to typing, and a bare window", start_up(OURS), bare := start_up(BARE))
        report("Start to the whole window, and a bare one", start_up(WHOLE), bare)
        application = QApplication([])
        application.setQuitOnLastWindowClosed(False)
        theme.install()
        loop = qasync.QEventLoop(application, already_running=True)
        loop.set_default_executor(ThreadPoolExecutor())
        (shell := Shell(home)).show()
        window = wait(application, loop.create_task(load(shell)))
        window.script.document.open(PROGRAM)
        wait(application, loop.create_task(settle(window)))
        report("A keystroke in 5,000 lines, and in a bare editor", *keystrokes(application, window.script.editor))
        companies.create(home, "Large", entries=1_000_000)
        wait(application, loop.create_task(measure(window)))


def wait(application, task):
    task.add_done_callback(lambda _: application.exit())
    application.exec()
    return task.result()


if __name__ == "__main__":
    main()
