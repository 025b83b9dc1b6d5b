"""Turning the application's functions into tools."""

from dataclasses import replace
from typing import Any

from aiservices.errors import ToolError
from aiservices.tools import Tool, ToolFunction, tool
from sqlengine.errors import EngineError


def engine_tool(function: ToolFunction, name: str = "") -> Tool:
    return replace(tool(function), name=name or function.__name__, function=translating(function))


def translating(function: ToolFunction) -> ToolFunction:
    """Its EngineErrors go back to the model as they are."""

    async def call(**arguments: Any) -> str:
        try:
            return await function(**arguments)
        except EngineError as error:
            raise ToolError(str(error)) from None

    return call
