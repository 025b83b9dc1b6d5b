"""What the four wire formats have in common."""

import base64
import secrets
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator

from aiservices.context import Request
from aiservices.messages import Attachment, Json, Reply, ToolCall, Usage, UserMessage, well_formed
from aiservices.providers.presets import Preset
from aiservices.tools import Tool


class Adapter(ABC):
    """One exchange: it writes the request, then reads the events of the answer."""

    def __init__(self, request: Request) -> None:
        self.request = request
        self.preset = request.provider.preset
        self.finish: str | None = None  # why the model stopped, in the provider's word, once it has
        self.closed = False  # no more events follow
        self.usage = Usage()
        self._shown: list[str] = []

    @staticmethod
    def key_headers(preset: Preset, key: str) -> dict[str, str]:
        return {"Authorization": f"Bearer {key}"} if key else {}

    @staticmethod
    def model_page(page: Json) -> tuple[list[str], Json]:
        """The names on one page of the model list, and the query for the next page if there is one."""
        return [each["id"] for each in page["data"]], {"after_id": page["last_id"]} if page.get("has_more") else {}

    @property
    @abstractmethod
    def path(self) -> str: ...

    @property
    def headers(self) -> dict[str, str]:
        return {}

    @abstractmethod
    def body(self) -> Json: ...

    def read(self, event: Json) -> str:
        """Takes in one event, and gives the text that it adds to the answer."""
        text = self._read(event)
        if not isinstance(text, str):
            raise TypeError(text)
        self._shown.append(text)
        return text

    def close(self) -> None:
        """The server said [DONE]."""
        self.closed = True

    def reply(self) -> Reply:
        text = well_formed("".join(self._shown)).strip()
        return Reply(text, tuple(self._calls()), self.usage, self.request.provider.author, self._state())

    @abstractmethod
    def _read(self, event: Json) -> str: ...

    @abstractmethod
    def _calls(self) -> list[ToolCall]: ...

    @abstractmethod
    def _state(self) -> Json: ...


def make_call(call_id: str | None, name: str | None, arguments: str) -> ToolCall:
    """A missing id becomes nine letters and digits, the one form that every provider accepts."""
    parts = call_id or f"c{secrets.token_hex(4)}", name or "unnamed", arguments.strip() or "{}"
    return ToolCall(*map(well_formed, parts))


def declaration(tool: Tool, schema_key: str) -> Json:
    return {"name": tool.name, "description": tool.description, schema_key: tool.schema}


def user_parts(
    message: UserMessage, text_part: Callable[[str], Json], file_part: Callable[[Attachment], Json]
) -> Iterator[Json]:
    """Files first and the question last, which is how models read long input best. No part is empty."""
    for file in message.attachments:
        yield text_part(f'<file name="{file.name}">\n{file.text}\n</file>' if not file.data else f"File: {file.name}")
        if file.data:
            yield file_part(file)
    if message.text.strip():
        yield text_part(message.text)


def encoded(file: Attachment) -> str:
    return base64.b64encode(file.data).decode()


def data_url(file: Attachment) -> str:
    return f"data:{file.media_type};base64,{encoded(file)}"


def count(usage: Json | None, *path: str) -> int:
    """A token count from a usage object, in which any level may be missing or null."""
    value: object = usage
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, int) else 0


def present(**fields: object) -> Json:
    """The fields that have a value: servers refuse an empty list of tools and a null limit."""
    return {name: value for name, value in fields.items() if value}
