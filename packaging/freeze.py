"""Builds dist/ToolBox, a folder that runs without Python on the platform that built it.

python packaging/freeze.py
"""

import shutil

from bootstrap import ROOT, SCRIPTS, create_environment, pip_install, provide_for_qt, require, tell

BUILD = ROOT / "build"


def main() -> int:
    if not provide_for_qt():  # the libraries that Qt needs go into the folder
        return 1
    # An environment of its own keeps the tests' tools out, and setuptools would reuse deleted files from build/lib.
    shutil.rmtree(BUILD, ignore_errors=True)
    create_environment(environment := BUILD / "environment")
    pip_install(environment, "--no-compile", ".[mcp]", "pyinstaller>=6.11")
    require(environment / SCRIPTS / "pyinstaller", "--noconfirm", "--log-level=WARN", "packaging/toolbox.spec")
    tell(f"Built {ROOT / 'dist' / 'ToolBox'}")
    return 0


if __name__ == "__main__":
    raise SystemExit(main())
