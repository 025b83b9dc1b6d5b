"""Chat completions, which nine of the providers and most self-hosted servers speak."""

import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from aiservices.context import Request
from aiservices.messages import Attachment, Json, Message, Reply, ToolCall, ToolResult, Usage, UserMessage
from aiservices.providers.presets import Quirk
from aiservices.wire.adapter import Adapter, count, data_url, declaration, make_call, present, user_parts

_OPEN, _CLOSE = "<think>", "</think>"


class Completions(Adapter):
    path = "/chat/completions"

    def __init__(self, request: Request) -> None:
        super().__init__(request)
        self._quirks = self.preset.quirks
        self._tags = _ThinkTags()
        self._assembly = _CallAssembly()
        self._pieces: defaultdict[str, list[str]] = defaultdict(list)
        self._signature: str | None = None
        self._details: list[Json] = []

    @property
    def headers(self) -> dict[str, str]:
        return present(**{"x-grok-conv-id": Quirk.ROUTES_BY_CONVERSATION in self._quirks and self.request.cache_key})

    def body(self) -> Json:
        request = self.request
        tools = [{"type": "function", "function": declaration(tool, "parameters")} for tool in request.tools]
        body = {"model": request.provider.model, "messages": list(self._messages()), "stream": True}
        if Quirk.MISTRAL in self._quirks:
            body |= present(prompt_cache_key=request.cache_key)
        else:
            body["stream_options"] = {"include_usage": True}
        return (
            body | present(tools=tools, max_tokens=self.preset.max_output) | dict(self.preset.extras if tools else {})
        )

    def close(self) -> None:
        super().close()
        self.finish = self.finish or "stop"  # some servers give no reason

    def reply(self) -> Reply:
        self._shown.append(self._tags.undecided)
        return super().reply()

    def _messages(self) -> Iterator[Json]:
        if self.request.instructions:
            yield {"role": "system", "content": self.request.instructions}
        previous: Message | None = None
        for message in self.request.messages:
            if isinstance(message, Reply):
                yield self._assistant(message)
            elif isinstance(message, ToolResult):
                yield {"role": "tool", "tool_call_id": message.call.id, "content": message.text}
            else:
                if isinstance(previous, ToolResult) and Quirk.MISTRAL in self._quirks:
                    yield {"role": "assistant", "content": "OK."}
                yield _user(message)
            previous = message

    def _assistant(self, reply: Reply) -> Json:
        calls = [
            {"id": call.id, "type": "function", "function": {"name": call.name, "arguments": call.valid_arguments}}
            for call in reply.calls
        ]
        lost = {"reasoning_content": " "} if Quirk.DEMANDS_REASONING in self._quirks else {}
        return {"role": "assistant", "content": reply.text} | present(tool_calls=calls) | lost | reply.state

    def _read(self, event: Json) -> str:
        choice = (event.get("choices") or [{}])[0]
        delta = choice.get("delta") or {}
        if usage := event.get("usage") or choice.get("usage"):
            self._count(usage)
        if choice.get("finish_reason") and self.finish != "refusal":
            self.finish = choice["finish_reason"]
        for fragment in delta.get("tool_calls") or ():
            self._assembly.add(fragment)
        for detail in delta.get("reasoning_details") or ():
            self._add_detail(detail)
        self._pieces["reasoning"].append(delta.get("reasoning_content") or "")
        if refusal := delta.get("refusal"):
            self.finish = "refusal"
            return str(refusal)
        return self._tags.visible(self._content(delta.get("content") or ""))

    def _content(self, content: str | list[Json]) -> str:
        """Mistral's reasoning models send a list of chunks."""
        if isinstance(content, list):
            for chunk in (each for each in content if each["type"] == "thinking"):
                self._pieces["thinking"] += (part.get("text", "") for part in chunk["thinking"])
                self._signature = chunk.get("signature") or self._signature
            content = "".join(each["text"] for each in content if each["type"] == "text")
        self._pieces["content"].append(content)
        return content

    def _add_detail(self, detail: Json) -> None:
        """OpenRouter streams a block of reasoning in fragments, and wants it back whole."""
        last = self._details[-1] if self._details else {}
        key = {"reasoning.text": "text", "reasoning.summary": "summary"}.get(detail.get("type", ""))
        if key and all(last.get(name) == detail.get(name) for name in ("type", "index")):
            last |= present(**detail) | {key: (last.get(key) or "") + (detail.get(key) or "")}
        else:
            self._details.append(detail)

    def _count(self, usage: Json) -> None:
        output = count(usage, "completion_tokens")
        if Quirk.OUTPUT_OMITS_REASONING in self._quirks:
            output += count(usage, "completion_tokens_details", "reasoning_tokens")
        self.usage = Usage(
            count(usage, "prompt_tokens"), output, count(usage, "prompt_tokens_details", "cached_tokens")
        )

    def _calls(self) -> list[ToolCall]:
        return [make_call(call.id, call.name, "".join(call.arguments)) for call in self._assembly.calls]

    def _state(self) -> Json:
        """The fields that are laid over the assistant message when it goes back."""
        content, reasoning, thinking = ("".join(self._pieces[name]) for name in ("content", "reasoning", "thinking"))
        returned = Quirk.RETURNS_REASONING in self._quirks
        state = present(reasoning_content=returned and reasoning, reasoning_details=self._details)
        if thinking:
            thought = {"type": "thinking", "thinking": [_text(thinking)]} | present(signature=self._signature)
            state["content"] = [thought, _text(content)] if content else [thought]
        elif content.lstrip().startswith(_OPEN):
            state["content"] = content
        return state


def _user(message: UserMessage) -> Json:
    parts = list(user_parts(message, _text, _file))
    if all("text" in part for part in parts):
        return {"role": "user", "content": "\n\n".join(part["text"] for part in parts)}
    return {"role": "user", "content": parts}


def _text(text: str) -> Json:
    return {"type": "text", "text": text}


def _file(file: Attachment) -> Json:
    if file.is_image:
        return {"type": "image_url", "image_url": {"url": data_url(file)}}
    return {"type": "document_url", "document_url": data_url(file)}


@dataclass(slots=True)
class _PartialCall:
    id: str = ""
    name: str = ""
    arguments: list[str] = field(default_factory=list)


class _CallAssembly:
    """Indexes may be missing, repeated or start anywhere, so a new id also opens a new call."""

    def __init__(self) -> None:
        self.calls: list[_PartialCall] = []
        self._open: dict[int | None, _PartialCall] = {}

    def add(self, fragment: Json) -> None:
        index, call_id, function = fragment.get("index"), fragment.get("id"), fragment.get("function") or {}
        call = self._open.get(index)
        if call is None or (call_id and call.id and call_id != call.id):
            call = self._open[index] = _PartialCall()
            self.calls.append(call)
        call.id = call.id or call_id or ""
        call.name = call.name or function.get("name") or ""
        arguments = function.get("arguments") or ""
        call.arguments.append(arguments if isinstance(arguments, str) else json.dumps(arguments))


class _ThinkTags:
    """Hides the <think>…</think> that some models open with. A tag may straddle chunks."""

    def __init__(self) -> None:
        self._held = ""
        self._thinking = False
        self._answering = False

    @property
    def undecided(self) -> str:
        """Text that is held back because a tag could start with it."""
        return "" if self._thinking or self._answering else self._held

    def visible(self, text: str) -> str:
        if self._answering:
            return text
        self._held += text
        if not self._thinking:
            start = self._held.lstrip()
            if len(start) < len(_OPEN) and _OPEN.startswith(start):
                return ""
            self._thinking = start.startswith(_OPEN)
        if self._thinking and _CLOSE not in self._held:
            self._held = self._held[-len(_CLOSE) :]
            return ""
        self._answering = True
        return self._held.partition(_CLOSE)[2].lstrip() if self._thinking else self._held
