from tests.toolbox_desktop.ui.chat.stage import stage  # noqa: F401
