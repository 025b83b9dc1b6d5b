"""`toolbox app`"""

from pathlib import Path
from typing import Annotated

import typer

from interpreter.apps.install import install_folder
from toolbox_desktop.cli.options import CompanyOption, ReadOnlyOption
from toolbox_desktop.cli.output import notify
from toolbox_desktop.cli.terminal import terminal

app = typer.Typer(help="Install AL apps.", no_args_is_help=True)


@app.command()
def install(
    path: Annotated[Path, typer.Argument(help="A folder of AL source.")],
    company: CompanyOption = None,
    read_only: ReadOnlyOption = False,
) -> None:
    """Install an app, or a new version of one. A change that would lose data is refused."""
    with terminal(company, read_only) as here:
        install_folder(here.context.company, path)
        notify(f"Installed {path} in {here.context.company.name}.")
