"""Anthropic's Messages format."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby

from aiservices.context import Request
from aiservices.messages import Attachment, Json, Message, Reply, ToolCall, ToolResult, Usage, UserMessage
from aiservices.providers.presets import Preset
from aiservices.wire.adapter import Adapter, count, declaration, encoded, make_call, present, user_parts

_VERSION = "2026-10-21"
_DELTAS = {
    "text_delta": "text",
    "input_json_delta": "partial_json",
    "thinking_delta": "thinking",
    "signature_delta": "signature",
}


class Messages(Adapter):
    """Thinking is signed together with all that came before it, so it goes back only while that is unchanged."""

    path = "/messages"

    def __init__(self, request: Request) -> None:
        super().__init__(request)
        self._prefix = hashlib.sha256()
        self._blocks: dict[int, Json] = {}
        self._pieces: defaultdict[tuple[int, str], list[str]] = defaultdict(list)
        self._usage: Json = {}
        self._stop_reason = "end_turn"

    @staticmethod
    def key_headers(preset: Preset, key: str) -> dict[str, str]:
        return Adapter.key_headers(preset, key) | {"anthropic-version": _VERSION}

    def body(self) -> Json:
        request = self.request
        head = present(system=request.instructions, tools=[declaration(tool, "input_schema") for tool in request.tools])
        self._prefix.update(json.dumps(head).encode())
        return head | {
            "model": request.provider.model,
            "max_tokens": self.preset.max_output,
            "messages": list(self._messages()),
            "stream": True,
            "cache_control": {"type": "ephemeral"},
        }

    def _messages(self) -> Iterator[Json]:
        for is_reply, group in groupby(self.request.messages, lambda message: isinstance(message, Reply)):
            message = {"role": "assistant" if is_reply else "user", "content": list(self._content(group))}
            self._prefix.update(json.dumps(message).encode())
            yield message

    def _content(self, messages: Iterable[Message]) -> Iterator[Json]:
        for message in messages:
            if isinstance(message, UserMessage):
                yield from user_parts(message, _text, _file)
            elif isinstance(message, ToolResult):
                failed = present(is_error=message.status != "done")
                yield {"type": "tool_result", "tool_use_id": message.call.id, "content": message.text} | failed
            elif message.state.get("prefix") == self._prefix.hexdigest():
                yield from message.state["blocks"]
            else:
                yield from [_text(message.text)] if message.text else []
                yield from map(_tool_use, message.calls)

    def _read(self, event: Json) -> str:
        match event.get("type"):
            case "message_start":
                self._count(event["message"].get("usage"))
            case "content_block_start":
                self._blocks[event["index"]] = event["content_block"]
                return str(event["content_block"].get("text") or "")
            case "content_block_delta" if key := _DELTAS.get(event["delta"].get("type")):
                self._pieces[event["index"], key].append(event["delta"][key])
                return str(event["delta"].get("text", ""))
            case "message_delta":
                self._count(event.get("usage"))
                self._stop_reason = event["delta"].get("stop_reason") or self._stop_reason
            case "message_stop":
                self._end()
        return ""

    def _count(self, usage: Json | None) -> None:
        self._usage |= present(**usage or {})
        fresh, read, written, output = (
            count(self._usage, f"{name}_tokens")
            for name in ("input", "cache_read_input", "cache_creation_input", "output")
        )
        self.usage = Usage(fresh + read + written, output, read)

    def _end(self) -> None:
        for (index, key), pieces in self._pieces.items():
            self._blocks[index][key] = (self._blocks[index].get(key) or "") + "".join(pieces)
        for block in self._blocks.values():
            if block["type"] == "tool_use":
                block["id"] = _call(block).id
        self.finish, self.closed = self._stop_reason, True

    def _calls(self) -> list[ToolCall]:
        return [_call(block) for block in self._blocks.values() if block["type"] == "tool_use"]

    def _state(self) -> Json:
        blocks = [_tool_use(_call(each)) if each["type"] == "tool_use" else each for each in self._blocks.values()]
        return {"prefix": self._prefix.hexdigest(), "blocks": list(filter(_is_whole, blocks))}


def _is_whole(block: Json) -> bool:
    if block["type"] == "thinking":
        return bool(block.get("signature"))
    return block["type"] != "text" or bool(block.get("text", "").strip())


def _call(block: Json) -> ToolCall:
    arguments = block.get("partial_json") or json.dumps(block.get("input") or {})
    return make_call(block.get("id"), block.get("name"), arguments)


def _tool_use(call: ToolCall) -> Json:
    return {"type": "tool_use", "id": call.id, "name": call.name, "input": call.values}


def _text(text: str) -> Json:
    return {"type": "text", "text": text}


def _file(file: Attachment) -> Json:
    source = {"type": "base64", "media_type": file.media_type, "data": encoded(file)}
    return {"type": "image" if file.is_image else "document", "source": source}
