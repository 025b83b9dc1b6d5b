"""`toolbox company`"""

from dataclasses import replace
from enum import StrEnum
from typing import Annotated, Any

import typer

from sqlengine.storage.settings import Settings
from sqlengine.values.formatting import XML
from sqlengine.values.parsing import parse_value
from sqlengine.values.region import INVARIANT, region
from sqlengine.values.types import FieldType, Kind
from toolbox_desktop.cli.options import CompanyOption, Format, FormatOption, ReadOnlyOption
from toolbox_desktop.cli.output import notify, print_rows, text_columns
from toolbox_desktop.cli.terminal import confirm, is_attended, terminal
from toolbox_desktop.workspace import companies
from toolbox_desktop.workspace.errors import WorkspaceError
from toolbox_desktop.workspace.home import Home
from toolbox_desktop.workspace.jobs import companies as jobs
from toolbox_desktop.workspace.results import Column

app = typer.Typer(help="Create, list, copy, delete, choose and configure companies.", no_args_is_help=True)
_DATE, _BOOLEAN = FieldType(Kind.DATE), FieldType(Kind.BOOLEAN)


class Access(StrEnum):
    READ_WRITE = "ReadWrite"
    READ_ONLY = "ReadOnly"


def _refuse_if(read_only: bool) -> None:
    if read_only:
        raise WorkspaceError("This would change a company, which --read-only forbids.")


@app.command()
def create(
    name: str,
    demo: Annotated[bool, typer.Option("--demo", help="Fill it with three years of invented trading.")] = False,
    entries: Annotated[int | None, typer.Option(min=0, help="The least number of G/L entries; implies --demo.")] = None,
    company: CompanyOption = None,
    read_only: ReadOnlyOption = False,
) -> None:
    """Create a company with the standard tables."""
    with terminal(company, read_only) as here:
        jobs.create_company(here.context, name, demo=demo, entries=entries)
    notify(f"Created {name}.")


@app.command("list")
def list_(
    format: FormatOption = Format.TABLE, company: CompanyOption = None, read_only: ReadOnlyOption = False
) -> None:
    """List the companies with their settings."""
    columns = [*text_columns("name", "access", "region"), Column("work_date", _DATE)]
    columns += [Column(name, _BOOLEAN) for name in ("demo", "ai_consent", "default")] + text_columns("allowed_hosts")
    with terminal(company, read_only) as here:
        default = companies.locate(here.context.home, None).stem
        found = {name: jobs.read_settings(here.context, name) for name in jobs.list_companies(here.context)}
    print_rows(columns, [_row(name, settings, name == default) for name, settings in found.items()], format)


def _row(name: str, settings: Settings, is_default: bool) -> tuple[Any, ...]:
    access = Access.READ_ONLY if settings.read_only else Access.READ_WRITE
    flags = settings.demo, settings.ai_consent, is_default
    return name, access.value, settings.region, settings.work_date, *flags, " ".join(settings.allowed_hosts)


@app.command()
def copy(source: str, name: str, company: CompanyOption = None, read_only: ReadOnlyOption = False) -> None:
    """Copy a company, with its settings and its change history."""
    companies.copy(Home(), source, name)
    notify(f"Copied {source} to {name}.")


@app.command()
def delete(
    name: str,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False,
    company: CompanyOption = None,
    read_only: ReadOnlyOption = False,
) -> None:
    """Delete a company and its conversations, for good. At a terminal it asks first."""
    _refuse_if(read_only)
    if is_attended() and not (yes or confirm(f"Delete {name} for good?")):
        raise WorkspaceError("Nothing was deleted.")
    with terminal(company, read_only) as here:
        jobs.delete_company(here.context, name)
    notify(f"Deleted {name}.")


@app.command()
def use(name: str, company: CompanyOption = None, read_only: ReadOnlyOption = False) -> None:
    """Make a company the default."""
    home = Home()
    home.default_company = companies.locate(home, name).stem
    notify(f"{home.default_company} is now the default company.")


@app.command("set")
def set_(
    name: Annotated[str | None, typer.Argument(help="Instead of the default company.")] = None,
    access: Annotated[Access | None, typer.Option(case_sensitive=False)] = None,
    region_name: Annotated[str | None, typer.Option("--region", help="Such as en-US or de-DE.")] = None,
    work_date: Annotated[str | None, typer.Option(metavar="YYYY-MM-DD", help="Empty text means today.")] = None,
    ai_consent: Annotated[bool | None, typer.Option(help="Whether its data may go to remote AI services.")] = None,
    allow_host: Annotated[list[str] | None, typer.Option(help="Let the programs that you run call this host.")] = None,
    forbid_host: Annotated[list[str] | None, typer.Option(help="Take that back.")] = None,
    company: CompanyOption = None,
    read_only: ReadOnlyOption = False,
) -> None:
    """Change a company's settings."""
    _refuse_if(read_only)
    with terminal(company, read_only) as here:
        name = name or company or here.context.home.default_company
        settings = jobs.read_settings(here.context, name)
        hosts = {host.lower() for host in (*settings.allowed_hosts, *(allow_host or ()))}
        changes: dict[str, Any] = {
            "read_only": access and access is Access.READ_ONLY,
            "region": None if region_name is None else region(region_name).name,
            "work_date": None if work_date is None else parse_value(work_date, _DATE, INVARIANT, XML),
            "ai_consent": ai_consent,
            "allowed_hosts": tuple(sorted(hosts - {host.lower() for host in forbid_host or ()})),
        }
        given = {key: value for key, value in changes.items() if value is not None}
        jobs.configure_company(here.context, name, replace(settings, **given))
    notify(f"Saved the settings of {name}.")
