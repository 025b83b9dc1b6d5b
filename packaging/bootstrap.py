"""Sets ToolBox Desktop up in a virtual environment beside its source, and starts it.

python packaging/bootstrap.py            opens the window
python packaging/bootstrap.py test       runs the linters and the tests
python packaging/bootstrap.py ARGUMENTS  runs `toolbox ARGUMENTS`
"""

import ctypes
import hashlib
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
ENVIRONMENT = ROOT / ".venv"
SCRIPTS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")

# What Qt loads on Linux, with its package under each of the MANAGERS.
LIBRARIES = {
    "libEGL.so.1": ("libegl1", "mesa-libEGL", "libglvnd"),
    "libGL.so.1": ("libgl1", "mesa-libGL", "libglvnd"),
    "libglib-2.0.so.0": ("libglib2.0-0", "glib2", "glib2"),
    "libdbus-1.so.3": ("libdbus-1-3", "dbus-libs", "dbus"),
    "libfontconfig.so.1": ("libfontconfig1", "fontconfig", "fontconfig"),
    "libX11-xcb.so.1": ("libx11-xcb1", "libX11-xcb", "libx11"),
    "libxkbcommon.so.0": ("libxkbcommon0", "libxkbcommon", "libxkbcommon"),
    "libxkbcommon-x11.so.0": ("libxkbcommon-x11-0", "libxkbcommon-x11", "libxkbcommon-x11"),
    "libxcb-cursor.so.0": ("libxcb-cursor0", "xcb-util-cursor", "xcb-util-cursor"),
    "libxcb-icccm.so.4": ("libxcb-icccm4", "xcb-util-wm", "xcb-util-wm"),
    "libxcb-image.so.0": ("libxcb-image0", "xcb-util-image", "xcb-util-image"),
    "libxcb-keysyms.so.1": ("libxcb-keysyms1", "xcb-util-keysyms", "xcb-util-keysyms"),
    "libxcb-render-util.so.0": ("libxcb-render-util0", "xcb-util-renderutil", "xcb-util-renderutil"),
    "libxcb-util.so.1": ("libxcb-util1", "xcb-util", "xcb-util"),
    **{
        f"libxcb-{name}.so.{version}": (f"libxcb-{name}{version}", "libxcb", "libxcb")
        for name, version in {"randr": 0, "render": 0, "shape": 0, "shm": 0, "sync": 1, "xfixes": 0, "xkb": 1}.items()
    },
}
MANAGERS = (("apt-get", "install", "-y"), ("dnf", "install", "-y"), ("pacman", "-S", "--needed", "--noconfirm"))


def quietly(*command: "str | Path") -> None:
    """Standard output is kept for what the user asked for."""
    if subprocess.run(command, stdout=sys.stderr, stdin=subprocess.DEVNULL).returncode:
        sys.exit(f"This failed: {' '.join(map(str, command))}")


def install_project(extras: str) -> None:
    """Does nothing while the environment has what pyproject.toml asks for."""
    version = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()
    stamp = ENVIRONMENT / "installed.txt"
    if stamp.exists() and stamp.read_text() in (version + extras, version + "[test]"):
        return
    print("Installing ToolBox Desktop into .venv. The first time, this takes a minute.", file=sys.stderr)
    if not shutil.which("pip", path=SCRIPTS):
        venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    quietly(SCRIPTS / "python", "-m", "pip", "install", "-q", "--disable-pip-version-check", "-e", f"{ROOT}{extras}")
    stamp.write_text(version + extras)


def loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def install_qt_libraries() -> None:
    missing = [library for library in LIBRARIES if sys.platform == "linux" and not loads(library)]
    if not missing:
        return
    known = [(number, manager) for number, manager in enumerate(MANAGERS) if shutil.which(manager[0])]
    if not known:
        sys.exit(f"Qt needs these libraries. Install them with your package manager: {' '.join(missing)}")
    number, manager = known[0]
    command = [*manager, *sorted({LIBRARIES[library][number] for library in missing})]
    if os.geteuid() != 0:
        sys.exit(f"Qt needs libraries that this system lacks. Install them with:\n\nsudo {' '.join(command)}")
    if manager[0] == "apt-get":
        os.environ["DEBIAN_FRONTEND"] = "noninteractive"
        quietly("apt-get", "update", "-qq")
    quietly(*command)


def test() -> int:
    """Every check runs, even after one has failed."""
    linters = [["ruff", "check", "."], ["ruff", "format", "--check", "."], ["mypy"], ["lint-imports"]]
    commands = [*linters, ["pytest", "-q", "-n", "auto", "--maxprocesses=4"]]
    statuses = [subprocess.run([SCRIPTS / name, *options], cwd=ROOT).returncode for name, *options in commands]
    return int(any(statuses))


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("ToolBox Desktop needs Python 3.11 or later.")
    testing = arguments == ["test"]
    if testing or not arguments or arguments[0].startswith(("--company", "--read-only")):
        install_qt_libraries()
    install_project("[test]" if testing else "")
    return test() if testing else subprocess.run([SCRIPTS / "toolbox", *arguments]).returncode


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
