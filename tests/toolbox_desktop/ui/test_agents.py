"""The main job: ask the docked agent, and watch it write and run."""

import pytest

from tests.support.provider import Say
from tests.toolbox_desktop.ui.driver import cells

TOP_FIVE = 'SELECT TOP 5 "No.", "Balance (LCY)" FROM Customer ORDER BY 2 DESC'
RENAME = "UPDATE Customer SET Name = 'Renamed' WHERE \"No.\" = 'C10000'"
RENAMED = "SELECT COUNT(*) FROM Customer WHERE Name = 'Renamed'"


@pytest.fixture
def app(provider, app):
    return app


def ask(app, page, message):
    app.press("Ctrl+1" if page is app.al else "Ctrl+2", "Ctrl+L")
    app.type(message)
    app.press("Return")
    assert page.chat.chat.busy


def writes_and_runs(sql):
    return Say(calls=[("get_statement", {})]), Say(calls=[("set_statement", {"sql": sql}), ("run_statement", {})])


def test_the_sql_agent_fills_the_editor_and_the_grid(app, provider, query):
    provider.script(*writes_and_runs(TOP_FIVE), "Here they are.")
    before = app.sql.text
    ask(app, app.sql, "list the five customers with the highest balance")
    app.wait(lambda: not app.sql.chat.chat.busy)
    assert (app.sql.text, app.sql.editor.agent_lines) == (TOP_FIVE, [1])
    assert [row[0] for row in cells(app.sql.output.results.result.view)] == [row[0] for row in query(TOP_FIVE)]
    assert "scripted" in app.window.status.provider.text()
    app.press("Ctrl+2", "Ctrl+Z")
    assert app.sql.text == before


def test_fix_with_agent_sends_the_error_and_the_fix_runs(app, provider):
    fixed = "begin Message('%1', 6 * 7); end;"
    provider.script(
        Say(calls=[("get_program", {})]), Say(calls=[("set_program", {"source": fixed}), ("run_program", {})]), "Fixed."
    )
    app.run(app.al, "begin Mesage(42); end;")
    app.click("Fix with agent", app.al.output.notice)
    app.wait(lambda: not app.al.chat.chat.busy)
    assert "Mesage" in str(provider.bodies[0]["messages"][-1])
    assert (app.al.text, app.al.output.console.lines[0]) == (fixed, "42")


def test_a_change_lands_only_when_approved(app, provider, query):
    provider.script(*writes_and_runs(RENAME), "Done.")
    ask(app, app.sql, "rename it")
    app.wait(lambda: "would change" in "".join(app.sql.output.console.lines))
    assert query(RENAMED) == [["0"]]
    app.click("Approve")
    app.wait(lambda: not app.sql.chat.chat.busy)
    assert query(RENAMED) == [["1"]]


@pytest.mark.parametrize("leaving", ["close", "switch"])
def test_leaving_during_an_approval_changes_nothing_and_keeps_the_conversation(app, provider, toolbox, query, leaving):
    toolbox("company", "copy", "Demo", "Other")
    provider.script(*writes_and_runs(RENAME))
    ask(app, app.sql, "rename it")
    app.wait(lambda: "would change" in "".join(app.sql.output.console.lines))
    if leaving == "close":
        app.quit()
    else:
        app.press("Ctrl+Shift+K")
        app.wait(app.window.picker.isVisible)
        app.press("Down", "Return")
        app.wait(lambda: app.sql.chat.chat.company == "Other")
    assert query(RENAMED, "--company", "Demo") == query(RENAMED, "--company", "Other") == [["0"]]
    assert "rename it" in toolbox("conversations", "--company", "Demo", "--format", "csv").out
