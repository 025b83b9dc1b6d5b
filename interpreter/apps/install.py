"""Installing an app in a company: all of it, or nothing."""

from dataclasses import dataclass
from pathlib import Path

from interpreter.apps.folder import read_folder
from interpreter.apps.merge import merge
from interpreter.apps.package import MERGED_KINDS, Item, Package
from interpreter.apps.symbols import with_source_tables
from sqlengine.editing import Problem, SourceError
from sqlengine.errors import DataError
from sqlengine.schema import serial
from sqlengine.schema.catalog import Catalog
from sqlengine.schema.model import App, AppObject, ObjectInfo
from sqlengine.storage.company import Company


@dataclass(frozen=True, slots=True)
class Installed:
    app: App
    objects: list[ObjectInfo]
    removed: list[ObjectInfo]  # of its earlier version
    warnings: list[Problem]  # what the app names that only its missing dependencies could supply


def install_folder(company: Company, folder: Path, *, shadow: bool = False) -> Installed:
    return install(company, read_folder(folder), shadow=shadow)


def install(company: Company, package: Package, *, shadow: bool = False) -> Installed:
    """Replaces any earlier version of the app. Raises a SourceError with every error in its definitions."""
    with company.installing():
        _refuse_namesake(company.catalog, package.app)
        earlier = [info for info in company.catalog.objects() if info.app == package.app.name]
        merged = merge(company.catalog, with_source_tables(package, company.catalog), shadow=shadow)
        if errors := [problem for problem in merged.problems if problem.severity == "error"]:
            raise SourceError(errors)
        company.install(package.app, map(_stored, merged.items), merged.tables, merged.enums, merged.superseded)
    own = [item.info for item in merged.items if item.info.app == package.app.name]
    kept = {(info.kind, info.name.lower()) for info in own}
    removed = [info for info in earlier if (info.kind, info.name.lower()) not in kept]
    return Installed(package.app, own, removed, merged.problems)


def _refuse_namesake(catalog: Catalog, app: App) -> None:
    for other in catalog.apps():
        if other.name == app.name and other.id != app.id and other.publisher != app.publisher and other.id and app.id:
            raise DataError(f"Nothing was installed: another app named {app.name}, by {other.publisher}, is installed.")


def _stored(item: Item) -> AppObject:
    return AppObject(item.info, item.source, serial.dump(item.definition) if item.info.kind in MERGED_KINDS else "")
