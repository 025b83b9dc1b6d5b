"""A conversation as a Markdown document."""

import re
from collections.abc import Iterator

from aiservices.conversations import TITLE_LENGTH, Conversation
from aiservices.messages import Message, Reply, UserMessage
from aiservices.providers.presets import provider_name


def to_markdown(conversation: Conversation) -> str:
    """Replies are Markdown already. Everything else is fenced, so that it stays the text it was."""
    usage = conversation.usage
    head = [
        f"# {_escaped(conversation.subject[:TITLE_LENGTH])}",
        f"{provider_name(conversation.provider)} · {_escaped(conversation.model)} · {_escaped(conversation.company)}"
        f" · {usage.input:,} tokens in, {usage.output:,} out",
    ]
    return "\n\n".join([*head, *(block for message in conversation.messages for block in _blocks(message))]) + "\n"


def _blocks(message: Message) -> Iterator[str]:
    if isinstance(message, UserMessage):
        yield "## You"
        yield from (f"Attached: {_escaped(file.name)}" for file in message.attachments)
        yield from [_fenced(message.text)] if message.text else []
    elif isinstance(message, Reply):
        yield from ["## Agent", message.text] if message.text else []
    else:
        yield f"### Tool {_escaped(message.call.name)} ({message.status})"
        yield _fenced(message.call.arguments, "json")
        yield _fenced(message.text)


def _escaped(text: str) -> str:
    return re.sub(r"[\\`*\[\]<>&#]|(?<!\w)_|_(?!\w)", r"\\\g<0>", " ".join(text.split()))


def _fenced(text: str, language: str = "text") -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{language}\n{text}\n{fence}"
