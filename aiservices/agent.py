"""What makes one agent differ from another."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from aiservices.tools import Tool


@dataclass(frozen=True, slots=True)
class Agent:
    """Keep dates and editor state out of `instructions`: providers cache a prefix only while it stays the same."""

    scope: str
    title: str
    instructions: str
    tools: Callable[[], Sequence[Tool]]  # asked before every request
    examples: Sequence[str] = ()
    summary: str = ""  # a sentence for the chat's intro
    provider: str | None = None  # None follows the row that has the ToolBox Agent toggle
    max_rounds: int = 40
