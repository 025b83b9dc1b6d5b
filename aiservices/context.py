"""What the model is sent of a conversation. The stored history always stays whole."""

import json
import threading
import uuid
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from aiservices.attachments import is_native
from aiservices.errors import Trouble
from aiservices.messages import Attachment, Message, Reply, ToolCall, ToolResult, UserMessage, clipped
from aiservices.providers.provider import Provider
from aiservices.tools import PORTABLE_NAME, Tool

# Sizes are in characters. Three to a token errs on the safe side for code and tables of numbers.
_PER_TOKEN = 3
_PER_IMAGE_OR_PAGE = 2000 * _PER_TOKEN
_STUB = 300
_MEDIA_BYTES = 22_000_000  # as base64 this stays under the smallest limit on a request, 32 MB
_CONTINUE = UserMessage("Continue.")
_SHORTENED = "This is more than the model can take in, so it gets older results and long files in shortened form."
_NO_MEDIA = "This model refused an attached file, so it gets PDFs as text and no images."


@dataclass(frozen=True, slots=True)
class Request:
    """`messages` alternate properly, and hold only files and reasoning state that the provider can take."""

    provider: Provider
    instructions: str
    tools: Sequence[Tool]
    messages: Sequence[Message]
    cache_key: str = ""


class Context:
    """Shortens rarely and then by a lot, so that the prefix which providers cache stays the same in between."""

    _author: str  # the view is made for one model
    _view: list[Message]
    _seen: int  # messages of the history that the view covers
    _fixed: int  # the size of the instructions and tools
    _limit: int
    _takes_media: bool

    def __init__(self) -> None:
        self._cache_key = uuid.uuid4().hex
        self._notices: list[str] = []
        self._told: set[str] = set()
        self._lock = threading.Lock()  # the thread of a stopped turn may still be at work when the next starts
        self._start_over("", 0)

    def request(
        self, provider: Provider, instructions: str, tools: Sequence[Tool], history: Sequence[Message]
    ) -> Request:
        with self._lock:
            self._catch_up(provider, history)
            self._fixed = len(instructions) + sum(len(each.description + json.dumps(each.schema)) for each in tools)
            if self._fixed + self._size() > self._limit and self._shorten((self._limit - self._fixed) * 2 // 3):
                self._notices.append(_SHORTENED)
            self._limit_media()
            messages = _alternating(_renumbered(self._view, provider))
        return Request(provider, instructions, tools, messages, self._cache_key)

    def adapt(self, trouble: Trouble) -> bool:
        """Changes what is sent after a refusal. False if nothing that would help is left to change."""
        before = list(self._view)
        if trouble is Trouble.TOO_LONG:
            size = self._size()
            if self._shorten(size // 2):
                self._limit = self._fixed + size * 4 // 5
                self._notices.append(_SHORTENED)
            else:
                self._author = ""  # start whole next time: the user may have given the model more room
        elif trouble is Trouble.MEDIA:
            self._view = [_without_media(message) for message in before]
            if self._view != before:
                self._takes_media = False
                self._notices.append(_NO_MEDIA)
        elif trouble is Trouble.STALE_REASONING:
            self._view = [replace(each, state={}) if isinstance(each, Reply) else each for each in before]
        return self._view != before

    def take_notices(self) -> list[str]:
        """What the user has not been told yet."""
        fresh = [notice for notice in dict.fromkeys(self._notices) if notice not in self._told]
        self._told.update(fresh)
        self._notices.clear()
        return fresh

    def _catch_up(self, provider: Provider, history: Sequence[Message]) -> None:
        if provider.author != self._author:
            self._start_over(provider.author, provider.preset.context * _PER_TOKEN * 4 // 5)
        unseen = history[self._seen :]
        self._view += [_suited(message, provider, self._takes_media) for message in unseen]
        self._seen += len(unseen)

    def _start_over(self, author: str, limit: int) -> None:
        self._author, self._limit = author, limit
        self._view = []
        self._seen = self._fixed = 0
        self._takes_media = True

    def _size(self) -> int:
        return sum(map(_size, self._view))

    def _shorten(self, target: int) -> bool:
        """Makes one cut after another until the view is no larger than `target`. False if none could be made."""
        size = before = self._size()
        kept: list[Message | None] = list(self._view)
        for cut in _cuts(self._view, target):
            if size <= target:
                break
            for index, limit in cut:
                if message := kept[index]:
                    kept[index] = shorter = _cut(message, limit) if limit else None
                    size -= _size(message) - (_size(shorter) if shorter else 0)
        if size < before:
            self._view = [message for message in kept if message]
        return size < before

    def _limit_media(self) -> None:
        """The newest files keep their place in a request that would otherwise be too many bytes."""
        room = _MEDIA_BYTES
        for index, message in reversed(list(enumerate(self._view))):
            if isinstance(message, UserMessage):
                files = []
                for file in message.attachments:
                    room -= len(file.data)
                    files.append(file if room >= 0 else _as_text(file))
                if tuple(files) != message.attachments:
                    self._view[index] = UserMessage(message.text, tuple(files))
                    self._notices.append(_SHORTENED)


def _cuts(view: Sequence[Message], target: int) -> Iterator[list[tuple[int, int]]]:
    """Ways to make room, least harmful first, each as pairs of a position and its new size (0 drops the message)."""
    starts = [index for index, message in enumerate(view) if not isinstance(message, ToolResult)]
    last_question = max(index for index, message in enumerate(view) if isinstance(message, UserMessage))
    yield from ([(index, _STUB)] for index in range(starts[-1]) if isinstance(view[index], ToolResult))
    yield from ([(index, max(target // 8, _STUB))] for index in starts if index < last_question)
    yield from ([(index, max(target * 3 // 4, _STUB))] for index in range(len(view)))
    # A reply goes together with its results. The first and last questions and the newest step stay.
    for start, end in pairwise(starts[1:]):
        if start != last_question:
            yield [(index, 0) for index in range(start, end)]
    remaining = {0, last_question, *range(starts[-1], len(view))}
    yield [(index, max(target // len(remaining), _STUB)) for index in remaining]


def _cut(message: Message, limit: int) -> Message:
    if _size(message) <= limit + _STUB:
        return message
    if isinstance(message, ToolResult):
        return replace(message, text=clipped(message.text, limit))
    if isinstance(message, Reply):
        return replace(message, text=clipped(message.text, limit), state={})
    text = clipped(message.text, limit // 2 if message.attachments else limit)
    share = max(limit - len(text), _STUB) // max(len(message.attachments), 1)
    return UserMessage(text, tuple(_cut_file(file, share) for file in message.attachments))


def _cut_file(file: Attachment, limit: int) -> Attachment:
    if _file_size(file) <= limit:
        return file
    plain = _as_text(file)
    return replace(plain, text=clipped(plain.text, max(limit, _STUB)))


def _size(message: Message) -> int:
    if isinstance(message, UserMessage):
        return len(message.text) + sum(map(_file_size, message.attachments))
    if isinstance(message, Reply):
        written = len(message.text) + sum(len(call.arguments) for call in message.calls)
        return max(written, message.usage.output * _PER_TOKEN if message.state else 0)
    return len(message.text)


def _file_size(file: Attachment) -> int:
    return max(file.pages, 1) * _PER_IMAGE_OR_PAGE if file.data else len(file.text)


def _suited(message: Message, provider: Provider, takes_media: bool) -> Message:
    if isinstance(message, UserMessage):
        files = (each if takes_media and is_native(each, provider) else _as_text(each) for each in message.attachments)
        return UserMessage(message.text, tuple(files))
    return message


def _without_media(message: Message) -> Message:
    if isinstance(message, UserMessage):
        return UserMessage(message.text, tuple(map(_as_text, message.attachments)))
    return message


def _as_text(file: Attachment) -> Attachment:
    if not file.data:
        return file
    return Attachment(file.name, "text/plain", text=file.text or "[This file could not be shown to you.]")


def _renumbered(view: Sequence[Message], provider: Provider) -> Iterator[Message]:
    """Gives the calls of another model ids and names that every provider accepts."""
    calls: Iterator[ToolCall] = iter(())
    for position, message in enumerate(view):
        if isinstance(message, Reply):
            if message.author != provider.author:
                renumbered = (_portable(call, f"c{position:05}{n:03}") for n, call in enumerate(message.calls))
                message = replace(message, calls=tuple(renumbered), state={})
            calls = iter(message.calls)
        yield replace(message, call=next(calls)) if isinstance(message, ToolResult) else message


def _portable(call: ToolCall, call_id: str) -> ToolCall:
    return ToolCall(call_id, call.name if PORTABLE_NAME.fullmatch(call.name) else "unknown", call.arguments)


def _alternating(view: Iterable[Message]) -> list[Message]:
    """Strict servers refuse an empty reply, two messages in a row from one side, and a reply at the end."""
    messages: list[Message] = []
    for message in view:
        last = messages[-1] if messages else None
        if isinstance(message, Reply) and not (message.text.strip() or message.calls):
            continue
        if isinstance(message, UserMessage) and isinstance(last, UserMessage):
            messages[-1] = UserMessage(f"{last.text}\n\n{message.text}", last.attachments + message.attachments)
        elif isinstance(message, Reply) and isinstance(last, Reply):
            messages += [_CONTINUE, message]
        else:
            messages.append(message)
    return [*messages, _CONTINUE] if isinstance(messages[-1], Reply) else messages
