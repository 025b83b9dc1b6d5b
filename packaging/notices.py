"""Collects the licences of whatever a frozen build holds."""

import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from importlib.metadata import Distribution, distributions
from pathlib import Path

_NOTICE = re.compile(r"licen[cs]e|copying|notice|authors|sboms/", re.IGNORECASE)
_GNU_TEXTS = [Path("/usr/share/common-licenses", name) for name in ("LGPL-3", "GPL-3", "LGPL-2.1")]


def write(folder: Path, bundled: set[Path]) -> None:
    """`bundled` is where each of the build's files came from."""
    packages = sorted(_packages(bundled), key=lambda package: package.name.lower())
    for package in packages:
        _copy(_texts(package), folder / package.name)
    _copy([Path(sysconfig.get_path("stdlib"), "LICENSE.txt"), Path(sys.base_prefix, "LICENSE.txt")], folder / "Python")
    for name in _debian_packages(bundled):
        _copy([Path("/usr/share/doc", name, "copyright")], folder / "system" / name)
    if not _copy(_GNU_TEXTS, folder / "GNU"):
        print(f"Qt comes without its licence. Put the LGPL 3 and the GPL 3 into {folder} before you pass this on.")
    lines = [f"{package.name} {package.version}: {_licence(package)}\n" for package in packages]
    (folder / "index.txt").write_text("".join(lines), "utf-8")


def _packages(bundled: set[Path]) -> Iterator[Distribution]:
    for package in distributions(path=[sysconfig.get_path("purelib")]):
        if not bundled.isdisjoint(Path(file.locate()) for file in package.files or ()):
            yield package


def _texts(package: Distribution) -> Iterator[Path]:
    for file in package.files or ():
        if file.parts[0].endswith(".dist-info") and _NOTICE.search("/".join(file.parts[1:])):
            yield Path(file.locate())


def _licence(package: Distribution) -> str:
    about = package.metadata
    classified = [each.split(" :: ")[-1] for each in about.get_all("Classifier", []) if each.startswith("License")]
    stated = about.get("License-Expression") or ", ".join(classified) or about.get("License")
    return stated.partition("\n")[0] if stated else "see its folder"


def _debian_packages(bundled: set[Path]) -> set[str]:
    """Searched by name, since /lib and /usr/lib are one folder that dpkg knows by either path."""
    libraries = [f"*/{file.name}" for file in bundled if str(file).startswith(("/lib", "/usr/lib"))]
    if not (libraries and shutil.which("dpkg-query")):
        return set()
    owners = subprocess.run(["dpkg-query", "--search", *libraries], capture_output=True, text=True).stdout
    return set(re.findall(r"^([\w.+-]+):", owners, re.MULTILINE))


def _copy(files: Iterable[Path], folder: Path) -> bool:
    """Those that exist; false if none does."""
    found = list(filter(Path.is_file, files))
    for file in found:
        folder.mkdir(parents=True, exist_ok=True)
        with (folder / file.name).open("ab") as copy:  # a package's vendored parts may use one name
            copy.write(file.read_bytes())
    return bool(found)
