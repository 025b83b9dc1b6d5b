"""Options that several commands take."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer


class Format(StrEnum):
    TABLE = "table"
    CSV = "csv"
    JSON = "json"


CompanyOption = Annotated[str | None, typer.Option("--company", metavar="NAME", help="Instead of the default one.")]
ReadOnlyOption = Annotated[bool, typer.Option("--read-only", help="Open the company so that nothing can change it.")]
FormatOption = Annotated[Format, typer.Option("--format", help="csv and json give every row.")]
DryRunOption = Annotated[bool, typer.Option("--dry-run", help="Show what would change, and change nothing.")]
SheetOption = Annotated[
    Path | None, typer.Option("--sheet", metavar="IN", help="An .xlsx or CSV file: the data sheet.")
]
YesOption = Annotated[bool, typer.Option("--yes", help="Approve changes to rows, and nothing else.")]
