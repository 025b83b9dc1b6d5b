"""Run-time errors and their AL call stacks.

AL catches a DataError, with its subclasses. It cannot catch any other EngineError, nor Stop (KeyboardInterrupt).
"""

import inspect
import traceback
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import groupby
from types import FrameType

from sqlengine.errors import DataError, EngineError

AL_FILE = "<AL>"  # starts the file name of generated code, whose line numbers are those of the AL source
_SHOWN_FRAMES = 20


class ALError(DataError):
    """Raised by `Error`. `info` is its ErrorInfo, if it was given one, and `shown` is what a user reads."""

    def __init__(self, message: str, info: object = None, shown: str = "") -> None:
        super().__init__(message)
        self.info = info
        self.shown = shown or message or "The run was ended by an Error with no text."


class NotRunnableError(EngineError):
    """Code was reached that does not compile or is not supported. AL must not mistake that for a business error."""


@dataclass(frozen=True, slots=True)
class Frame:
    procedure: str  # such as `Codeunit "Sales-Post".OnRun`
    file: str  # empty in the program that was run
    line: int

    def __str__(self) -> str:
        return f"{self.procedure}, line {self.line}" + (f" of {self.file}" if self.file else "")


@dataclass(frozen=True, slots=True)
class CaughtError:
    """What is remembered of an error. The exception itself would keep the variables of ended calls alive."""

    message: str
    stack: tuple[Frame, ...]
    is_dialog: bool  # raised by `Error`


class RunError(EngineError):
    """What ended a run: Business Central's message, and the AL call stack from the innermost call outwards."""

    def __init__(self, message: str, stack: tuple[Frame, ...]) -> None:
        super().__init__(message, stack)
        self.message = message
        self.stack = stack

    @property
    def line(self) -> int | None:
        """Where the program that was run failed, or made the call that did."""
        return next((frame.line for frame in self.stack if not frame.file), None)

    def __str__(self) -> str:
        runs = [(frame, len(list(same))) for frame, same in groupby(self.stack)]
        lines = [f"  at {frame}" + f" ({times:,} times)" * (times > 1) for frame, times in runs[:_SHOWN_FRAMES]]
        if hidden := sum(times for _, times in runs[_SHOWN_FRAMES:]):
            lines.append(f"  and {hidden:,} more calls")
        return "\n".join([self.message, *lines])


def refuse(used: bool, message: str) -> bool:
    """The end of a failed call that answers false when its result is used, and raises when it is not."""
    if used:
        return False
    raise DataError(message)


def succeeds(used: bool, action: Callable[..., object], *arguments: object) -> bool:
    """Whether the action goes without an error, which is raised after all when the result is not used."""
    try:
        action(*arguments)
    except DataError as error:
        return refuse(used, str(error))
    return True


def stack_of(error: BaseException) -> tuple[Frame, ...]:
    """The calls between where an error was raised and where it was caught."""
    return _al_frames(traceback.walk_tb(error.__traceback__))[::-1]


def raised_by_al(error: BaseException) -> bool:
    """Whether generated code itself raised it, rather than something that it called."""
    return bool(_al_frames(list(traceback.walk_tb(error.__traceback__))[-1:]))


def current_stack() -> tuple[Frame, ...]:
    return _al_frames(traceback.walk_stack(inspect.currentframe()))


def _al_frames(frames: Iterable[tuple[FrameType, int]]) -> tuple[Frame, ...]:
    return tuple(
        Frame(frame.f_code.co_name, frame.f_code.co_filename.removeprefix(AL_FILE), line)
        for frame, line in frames
        if frame.f_code.co_filename.startswith(AL_FILE)
    )
