"""Google's generateContent format."""

import base64
import json
from collections.abc import Iterable, Iterator
from itertools import groupby
from urllib.parse import quote

from aiservices.context import Request
from aiservices.messages import Attachment, Json, Message, Reply, ToolCall, ToolResult, Usage, UserMessage
from aiservices.providers.presets import Preset
from aiservices.wire.adapter import Adapter, count, declaration, encoded, make_call, present, user_parts

_UNSIGNED = base64.b64encode(b"skip_thought_signature_validator").decode()


class Gemini(Adapter):
    def __init__(self, request: Request) -> None:
        super().__init__(request)
        self._parts: list[Json] = []
        self._given_ids: set[str] = set()  # of the last reply; ids that ToolBox made up are not sent

    @staticmethod
    def key_headers(preset: Preset, key: str) -> dict[str, str]:
        return {"x-goog-api-key": key}

    @staticmethod
    def model_page(page: Json) -> tuple[list[str], Json]:
        chat = "generateContent"
        models = (each for each in page["models"] if chat in each.get("supportedGenerationMethods", [chat]))
        return [each["name"].removeprefix("models/") for each in models], present(pageToken=page.get("nextPageToken"))

    @property
    def path(self) -> str:
        model = quote(self.request.provider.model.removeprefix("models/"), safe="")
        return f"/models/{model}:streamGenerateContent?alt=sse"

    def body(self) -> Json:
        request = self.request
        contents = [
            {"role": "model" if kind is Reply else "user", "parts": list(self._content(group))}
            for kind, group in groupby(request.messages, type)
        ]
        declarations = [declaration(tool, "parametersJsonSchema") for tool in request.tools]
        return {"contents": contents} | present(
            systemInstruction=request.instructions and {"parts": [_text(request.instructions)]},
            tools=declarations and [{"functionDeclarations": declarations}],
        )

    def _content(self, messages: Iterable[Message]) -> Iterator[Json]:
        for message in messages:
            if isinstance(message, UserMessage):
                yield from user_parts(message, _text, _file)
            elif isinstance(message, ToolResult):
                yield {"functionResponse": self._response(message)}
            else:
                parts = message.state.get("parts") or _plain_parts(message)
                self._given_ids = {call.get("id", "") for call in _function_calls(parts)}
                yield from _signed(parts)

    def _response(self, result: ToolResult) -> Json:
        call = result.call
        outcome = {"output" if result.status == "done" else "error": result.text}
        return {"name": call.name, "response": outcome} | present(id=call.id in self._given_ids and call.id)

    def _read(self, event: Json) -> str:
        candidate = (event.get("candidates") or [{}])[0]
        self.finish = candidate.get("finishReason") or self.finish
        if (event.get("promptFeedback") or {}).get("blockReason"):
            self.finish = "SAFETY"
        if usage := event.get("usageMetadata"):
            output = count(usage, "candidatesTokenCount") + count(usage, "thoughtsTokenCount")
            self.usage = Usage(count(usage, "promptTokenCount"), output, count(usage, "cachedContentTokenCount"))
        parts = (candidate.get("content") or {}).get("parts") or []
        self._parts += parts
        return "".join(part.get("text", "") for part in parts if not part.get("thought"))

    def _calls(self) -> list[ToolCall]:
        return [
            make_call(call.get("id"), call.get("name"), json.dumps(call.get("args") or {}, ensure_ascii=False))
            for call in _function_calls(self._parts)
        ]

    def _state(self) -> Json:
        """Runs of bare text are joined. A part with a signature stays exactly as it came."""
        parts: list[Json] = []
        for is_bare, group in groupby(self._parts, lambda part: part.keys() == {"text"}):
            run = list(group)
            parts += [_text("".join(part["text"] for part in run))] if is_bare else run
        return {"parts": [part for part in parts if part != _text("")]}


def _function_calls(parts: list[Json]) -> list[Json]:
    return [part["functionCall"] for part in parts if "functionCall" in part]


def _plain_parts(reply: Reply) -> list[Json]:
    calls = [{"functionCall": {"name": call.name, "args": call.values}} for call in reply.calls]
    return [_text(reply.text), *calls] if reply.text else calls


def _signed(parts: list[Json]) -> list[Json]:
    """The first call of a reply must carry a signature."""
    first = next((part for part in parts if "functionCall" in part), None)
    return [{"thoughtSignature": _UNSIGNED} | part if part is first else part for part in parts]


def _text(text: str) -> Json:
    return {"text": text}


def _file(file: Attachment) -> Json:
    return {"inlineData": {"mimeType": file.media_type, "data": encoded(file)}}
