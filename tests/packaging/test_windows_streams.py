"""The standard streams as Windows gives them."""

import subprocess
import sys


def started(preparation, *arguments):
    script = f"import sys; {preparation}; from toolbox_desktop.cli.main import main; main()"
    return subprocess.run([sys.executable, "-c", script, *arguments], capture_output=True)


def test_a_pipe_gets_a_cell_unchanged(home):
    piped = r"sys.stdout.reconfigure(encoding='cp1252', newline='\r\n')"
    ended = started(piped, "sql", "SELECT 'Łódź\r\nPL' AS City", "--format", "csv")
    assert ended.stdout.decode() == 'City\n"Łódź\r\nPL"\n'


def test_a_command_works_without_a_console(home, tmp_path):
    file = tmp_path / "one.csv"
    ended = started("sys.stdin = sys.stdout = sys.stderr = None", "sql", "SELECT 1 AS n", "--output", file)
    assert (ended.returncode, file.read_text("utf-8-sig")) == (0, "n\n1\n")
