import asyncio
import logging

import pytest
import qasync

from toolbox_desktop.ui import tasks
from toolbox_desktop.ui.theme import theme


def pytest_itemcollected(item):
    """The offscreen platform warns of what it lacks as a window manager."""
    item.add_marker(pytest.mark.qt_log_ignore("This plugin does not support"))


@pytest.fixture(scope="session")
def _qt_loop(qapp):
    qapp.setQuitOnLastWindowClosed(False)
    theme.install("light")
    loop = qasync.QEventLoop(qapp, already_running=True)
    asyncio._set_running_loop(None)
    return loop


@pytest.fixture
def wait_for(qtbot):
    """Runs a coroutine to its end while the window goes on, and gives its result."""

    def wait(work, timeout=30_000):
        task = asyncio.ensure_future(work)
        qtbot.waitUntil(task.done, timeout=timeout)
        return task.result()

    return wait


@pytest.fixture(autouse=True)
def event_loop(_qt_loop, wait_for, caplog):
    """asyncio runs whenever Qt handles events, as in `qtbot.waitUntil`. A logged error fails the test."""
    asyncio._set_running_loop(_qt_loop)
    yield _qt_loop
    try:
        wait_for(tasks.cancel_all())
    finally:
        asyncio._set_running_loop(None)
    logged = [record for record in caplog.get_records("call") if record.levelno >= logging.ERROR]
    assert not logged, "\n".join(map(logging.Formatter().format, logged))
