"""Turning the application's functions into tools."""

from dataclasses import replace
from typing import Any

from aiservices.errors import ToolError
from aiservices.tools import RESULT_CAP, Tool, ToolFunction, tool
from sqlengine.errors import EngineError

WHOLE_TEXT_CAP = 1_000_000  # for a script or a skill, which is of no use without its middle


def engine_tool(function: ToolFunction, name: str = "", cap: int = RESULT_CAP) -> Tool:
    return replace(tool(function, cap), name=name or function.__name__, function=translating(function))


def translating(function: ToolFunction) -> ToolFunction:
    """Its EngineErrors go back to the model as they are."""

    async def call(**arguments: Any) -> str:
        try:
            return await function(**arguments)
        except EngineError as error:
            raise ToolError(str(error)) from None

    return call
