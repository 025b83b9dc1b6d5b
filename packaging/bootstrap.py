"""Sets ToolBox Desktop up in a virtual environment beside its source, and starts it.

python packaging/bootstrap.py            opens the window
python packaging/bootstrap.py test       runs the linters and the tests
python packaging/bootstrap.py ARGUMENTS  runs `toolbox ARGUMENTS`
"""

from __future__ import annotations  # so that an older Python gets as far as being told

import ctypes
import hashlib
import os
import shlex
import shutil
import signal
import sqlite3
import subprocess
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
ENVIRONMENT = ROOT / ".venv"
SCRIPTS = "Scripts" if os.name == "nt" else "bin"
UNFINISHED = "unfinished"

FONTCONFIG, FONT = "libfontconfig.so.1", "DejaVu"
# What Qt and its X11 plugin link to, each with its package in Debian and in Arch.
PACKAGES = {
    "libEGL.so.1": ("libegl1", "libglvnd"),
    "libGL.so.1": ("libgl1", "libglvnd"),
    "libX11.so.6": ("libx11-6", "libx11"),
    "libX11-xcb.so.1": ("libx11-xcb1", "libx11"),
    "libdbus-1.so.3": ("libdbus-1-3", "dbus"),
    "libfreetype.so.6": ("libfreetype6", "freetype2"),
    "libglib-2.0.so.0": ("libglib2.0-0", "glib2"),
    "libgthread-2.0.so.0": ("libglib2.0-0", "glib2"),
    "libxcb.so.1": ("libxcb1", "libxcb"),
    "libxcb-cursor.so.0": ("libxcb-cursor0", "xcb-util-cursor"),
    "libxcb-icccm.so.4": ("libxcb-icccm4", "xcb-util-wm"),
    "libxcb-image.so.0": ("libxcb-image0", "xcb-util-image"),
    "libxcb-keysyms.so.1": ("libxcb-keysyms1", "xcb-util-keysyms"),
    "libxcb-randr.so.0": ("libxcb-randr0", "libxcb"),
    "libxcb-render.so.0": ("libxcb-render0", "libxcb"),
    "libxcb-render-util.so.0": ("libxcb-render-util0", "xcb-util-renderutil"),
    "libxcb-shape.so.0": ("libxcb-shape0", "libxcb"),
    "libxcb-shm.so.0": ("libxcb-shm0", "libxcb"),
    "libxcb-sync.so.1": ("libxcb-sync1", "libxcb"),
    "libxcb-util.so.1": ("libxcb-util1", "xcb-util"),
    "libxcb-xfixes.so.0": ("libxcb-xfixes0", "libxcb"),
    "libxcb-xkb.so.1": ("libxcb-xkb1", "libxcb"),
    "libxkbcommon.so.0": ("libxkbcommon0", "libxkbcommon"),
    "libxkbcommon-x11.so.0": ("libxkbcommon-x11-0", "libxkbcommon-x11"),
    "libzstd.so.1": ("libzstd1", "zstd"),
    FONTCONFIG: ("libfontconfig1", "fontconfig"),
    FONT: ("fonts-dejavu-core", "ttf-dejavu"),
}
MANAGERS = {
    "apt-get": (["install", "-y", "--no-install-recommends"], lambda need: PACKAGES[need][0]),
    "pacman": (["-S", "--needed", "--noconfirm"], lambda need: PACKAGES[need][1]),
    "dnf": (["install", "-y"], lambda need: "font(dejavusans)" if need == FONT else f"{need}()(64bit)"),
}


def tell(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def succeeds(*command: str | Path) -> bool:
    """Standard input and output are kept for what the user asked for."""
    return not subprocess.run(command, cwd=ROOT, stdin=subprocess.DEVNULL, stdout=sys.stderr).returncode


def require(*command: str | Path) -> None:
    if not succeeds(*command):
        sys.exit(f"This failed: {shlex.join(map(str, command))}")


def create_environment(folder: Path) -> None:
    require(sys.executable, "-m", "venv", folder)


def pip_install(environment: Path, *arguments: str) -> None:
    require(environment / SCRIPTS / "python", "-m", "pip", "install", "-q", "--disable-pip-version-check", *arguments)


@contextmanager
def one_at_a_time() -> Iterator[None]:
    """SQLite has the standard library's only lock that is portable and ends with its process."""
    with closing(sqlite3.connect(ROOT / ".venv.lock", timeout=3600)) as lock:
        lock.execute("BEGIN EXCLUSIVE")
        yield


def installed() -> list[str]:
    """The checkout that the environment was made in, the digest of its pyproject.toml, and the extras."""
    stamp = ENVIRONMENT / "bootstrap.txt"
    return stamp.read_text("utf-8").split("\n") if stamp.exists() else []


def record(*state: str) -> None:
    ENVIRONMENT.mkdir(exist_ok=True)
    (ENVIRONMENT / "bootstrap.txt").write_text("\n".join(state), "utf-8")


def install_project(extras: str) -> None:
    wanted = [str(ROOT), hashlib.sha256((ROOT / "pyproject.toml").read_bytes()).hexdigest()]
    has_python = shutil.which("python", path=ENVIRONMENT / SCRIPTS)
    if has_python and installed() in ([*wanted, extras], [*wanted, "[test]"]):
        return
    tell("Installing ToolBox Desktop into .venv. The first time, this takes a minute or two.")
    # pip takes a half-written package for a whole one, and an environment cannot be moved.
    is_sound = has_python and installed()[:1] in ([], [str(ROOT)])
    if not is_sound:
        shutil.rmtree(ENVIRONMENT, ignore_errors=True)
    record(UNFINISHED)
    if not (is_sound and shutil.which("pip", path=ENVIRONMENT / SCRIPTS)):
        create_environment(ENVIRONMENT)
    pip_install(ENVIRONMENT, "-e", f".{extras}")
    record(*wanted, extras)


def is_present(need: str) -> bool:
    try:
        library = ctypes.CDLL(FONTCONFIG if need == FONT else need)
    except OSError:
        return False
    if need != FONT:
        return True
    library.FcConfigGetFonts.restype = ctypes.POINTER(ctypes.c_int)  # a font set begins with its size
    fonts = library.FcConfigGetFonts(None, 0)
    return bool(fonts and fonts[0])


def provide_for_qt() -> bool:
    """Whether the system now has all that the window needs. If not, the user has been told what to do."""
    missing = [need for need in PACKAGES if sys.platform == "linux" and not is_present(need)]
    if not missing:
        return True
    manager = next(filter(shutil.which, MANAGERS), None)
    if manager is None:
        tell(f"The window needs these. Install them with your package manager: {' '.join(missing)}")
        return False
    options, package = MANAGERS[manager]
    command = [manager, *options, *sorted(set(map(package, missing)))]
    if os.geteuid() == 0 and install_as_root(command):
        return True
    tell(f"The window needs packages that this system lacks. Install them with:\n\nsudo {shlex.join(command)}\n")
    return False


def install_as_root(command: list[str]) -> bool:
    if command[0] == "apt-get":
        os.environ["DEBIAN_FRONTEND"] = "noninteractive"
        succeeds("apt-get", "update", "-qq")  # it fails for one stale source, and the others may still serve
    return succeeds(*command)


def test() -> int:
    """Every check runs, even after one has failed."""
    linters = [["ruff", "check", "."], ["ruff", "format", "--check", "."], ["mypy"], ["lint-imports"]]
    commands = [*linters, ["pytest", "-q", "-n", "auto", "--maxprocesses=4", "--dist=worksteal"]]
    statuses = [subprocess.call([ENVIRONMENT / SCRIPTS / name, *options], cwd=ROOT) for name, *options in commands]
    return int(any(statuses))


def hand_over(*command: str) -> int:
    """Signals, Ctrl+C among them, are for `toolbox` to answer."""
    if os.name != "nt":
        os.execv(command[0], command)
    signal.signal(signal.SIGINT, lambda *_: None)
    return subprocess.call(command)


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("ToolBox Desktop needs Python 3.11 or later.")
    is_testing = arguments == ["test"]
    opens_window = not arguments or arguments[0].startswith(("--company", "--read-only"))
    is_lacking = (is_testing or opens_window) and not provide_for_qt()
    if is_lacking and opens_window and os.environ.get("QT_QPA_PLATFORM", "xcb") == "xcb":
        return 1  # the tests, and Qt's other platforms, need only some of it
    with one_at_a_time():
        install_project("[test]" if is_testing else "")
    return test() if is_testing else hand_over(str(ENVIRONMENT / SCRIPTS / "toolbox"), *arguments)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
