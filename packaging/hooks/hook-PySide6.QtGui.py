"""Takes only the Qt plugins that the window uses. The others would bring GTK, QML and modules under the GPL."""

from pathlib import PurePath

from PyInstaller.utils.hooks.qt import add_qt6_dependencies

UNUSED_KINDS = {"egldeviceintegrations", "generic"}
UNUSED_PLUGINS = ("eglfs", "gtk3", "linuxfb", "minimal", "pdf", "virtualkeyboard", "vkkhrdisplay", "vnc")


def is_used(file: PurePath) -> bool:
    return file.parent.name not in UNUSED_KINDS and not any(name in file.name for name in UNUSED_PLUGINS)


hiddenimports, _binaries, _translations = add_qt6_dependencies(__file__)
binaries = [(file, folder) for file, folder in _binaries if is_used(PurePath(file))]
