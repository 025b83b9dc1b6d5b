"""What the docked agents' chats and the designed ones' have in common."""

from collections.abc import Callable, Sequence

from aiservices.agent import Agent
from aiservices.chat import Chat
from aiservices.events import ConversationReplaced, Event
from toolbox_desktop.agents.review import Review


class ReviewedChat(Chat):
    """A chat in the company that is open. Open a new one after a switch of company."""

    def __init__(self, agent: Agent, review: Review, resets: Sequence[Callable[[], None]]) -> None:
        """`resets` make the tools forget what belonged to the last conversation."""
        super().__init__(agent, review.workspace.ai, review.workspace.company, review.consent)
        self._review = review
        self._resets = resets
        self.listeners.append(self._start_afresh)

    def _start_afresh(self, event: Event) -> None:
        if isinstance(event, ConversationReplaced):
            for reset in self._resets:
                reset()
            self._review.consent.start_with(self.conversation.messages)
