"""The `toolbox` command. Results go to standard output, and all else to standard error."""

import multiprocessing
import sys
from importlib import import_module
from keyword import iskeyword
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import typer

# Each module has a typer `app`, or else a function with the command's name.
COMMANDS = (
    "run",
    "check",
    "test",
    "sql",
    "changes",
    "undo",
    "ask",
    "conversations",
    "provider",
    "company",
    "import",
    "app",
    "pull",
    "export",
    "tool",
    "workload",
    "mcp",
)


def build(names: tuple[str, ...] = COMMANDS) -> "typer.Typer":
    import typer

    from toolbox_desktop.cli.options import CompanyOption, ReadOnlyOption

    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)

    @app.callback(invoke_without_command=True)
    def toolbox(context: typer.Context, company: CompanyOption = None, read_only: ReadOnlyOption = False) -> None:
        """A workbench for Business Central developers. With no command, it opens the window."""
        if context.invoked_subcommand is None:
            raise typer.Exit(_open_window(company, read_only))
        if company or read_only:
            raise typer.BadParameter("put --company and --read-only after the command's name.")

    for name in names:
        own = f"{name}_" if iskeyword(name) else name
        module = import_module(f"toolbox_desktop.cli.{own}")
        if isinstance(group := getattr(module, "app", None), typer.Typer):
            app.add_typer(group, name=name)
        else:
            app.command(name)(getattr(module, own))
    return app


def _open_window(company: str | None, read_only: bool) -> int:
    from toolbox_desktop.ui.app import main

    return main(company, read_only)


def invoke(arguments: list[str]) -> int:
    """Gives the exit status: 0 done, 1 the work failed, 2 wrong usage."""
    from aiservices.errors import AiError
    from sqlengine.errors import EngineError

    # Only the command that is asked for is imported.
    app = build((arguments[0],) if arguments[:1] and arguments[0] in COMMANDS else COMMANDS)
    try:
        app(arguments, prog_name="toolbox")
    except SystemExit as end:
        return int(end.code or 0)
    except (EngineError, AiError) as error:
        print(f"error: {error}", file=sys.stderr)
    except OSError as error:
        print(f"error: {error.filename or ''}{': ' * bool(error.filename)}{error.strerror or error}", file=sys.stderr)
    return 1


def main() -> None:
    multiprocessing.freeze_support()
    if len(sys.argv) == 1:
        sys.exit(_open_window(None, False))
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(encoding="utf-8", errors="replace")
    sys.exit(invoke(sys.argv[1:]))
