"""The application's own failures. Like the engines', their text is shown to the user as it is."""

from sqlengine.errors import EngineError


class WorkspaceError(EngineError):
    pass


class StoppedError(WorkspaceError):
    def __str__(self) -> str:
        return "Stopped. Changes that were not committed have been rolled back."
