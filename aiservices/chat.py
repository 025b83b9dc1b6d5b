"""A chat with one agent. The chat panel, the command line and workloads all drive this object."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from aiservices.agent import Agent
from aiservices.attachments import check_usable
from aiservices.context import Context
from aiservices.conversations import Conversation
from aiservices.errors import AiError, ProviderError, StoreError, Trouble
from aiservices.events import ConversationReplaced, Event, Listener, MessageAdded, Notice, TurnEnded, TurnStarted
from aiservices.loop import Turn
from aiservices.messages import Attachment, Reply, ToolResult, UserMessage, well_formed
from aiservices.providers.presets import PRESETS
from aiservices.providers.provider import Provider
from aiservices.services import AiServices

if TYPE_CHECKING:
    from aiservices.wire.client import Client

Consent = Callable[[Provider], Awaitable[None]]
"""Awaited before every request. It raises AiError if the company's data may not go to this provider."""

_log = logging.getLogger(__name__)


class Chat:
    """Saves every message as it joins the history, and reports to each of its `listeners`."""

    def __init__(self, agent: Agent, services: AiServices, company: str, consent: Consent) -> None:
        self.agent = agent
        self.services = services
        self.company = company
        self.listeners: list[Listener] = []
        self.conversation = Conversation(agent.scope, company)
        self._consent = consent
        self._context = Context()
        self._chosen = False
        self._running: tuple[Turn, asyncio.Task[None], asyncio.Future[TurnEnded]] | None = None

    @property
    def busy(self) -> bool:
        return self._running is not None

    @property
    def queued(self) -> Sequence[UserMessage]:
        """Messages sent during this turn that the agent has yet to see."""
        return self._running[0].inbox if self._running else ()

    @property
    def default_provider(self) -> Provider | None:
        """Where a new conversation would go."""
        providers = self.services.providers
        return providers.get(self.agent.provider) if self.agent.provider else providers.active()

    @property
    def provider(self) -> Provider | None:
        """Where the next request goes. A conversation keeps the provider and model that first answered it."""
        conversation = self.conversation
        settled = self._chosen or any(isinstance(each, Reply) for each in conversation.messages)
        if not settled:
            return self.default_provider
        if conversation.provider not in PRESETS:
            return None
        return replace(self.services.providers.get(conversation.provider), model=conversation.model)

    def send(self, text: str, attachments: Sequence[Attachment] = ()) -> Awaitable[TurnEnded]:
        """Starts a turn, or steers the one that runs: its remaining calls are skipped. Awaiting is optional.

        Raises AiError, with nothing sent or saved, if there is no provider or it cannot use an attachment.
        """
        if not text.strip() and not attachments:
            raise AiError("The message is empty.")
        check_usable(attachments, self._require_provider())
        turn, _, ended = self._running or self._start()
        turn.inbox.append(UserMessage(well_formed(text), tuple(attachments)))
        return asyncio.shield(ended)

    def retry(self) -> Awaitable[TurnEnded]:
        """Goes on from where the last turn failed or was stopped."""
        if not self.conversation.messages:
            raise AiError("There is nothing to retry.")
        return asyncio.shield((self._running or self._start())[2])

    async def stop(self) -> None:
        """Ends the turn at once, cancelling the request, the countdown or the tool that runs."""
        if self._running:
            turn, task, ended = self._running
            if not turn.stopping:  # a second cancellation would cut short the tool's own clean-up
                turn.stopping = True
                task.cancel()
            await asyncio.shield(ended)

    async def new(self) -> None:
        await self._replace(Conversation(self.agent.scope, self.company))

    async def resume(self, conversation_id: int) -> None:
        """Raises AiError, leaving the chat as it was, unless the conversation is this user's, agent's and company's."""
        conversation = self.services.conversations.load(conversation_id, company=self.company, scope=self.agent.scope)
        if self.busy and conversation_id == self.conversation.id:
            return
        if unanswered := conversation.unanswered():  # the program ended while this tool ran
            conversation.messages.append(ToolResult.interrupted(unanswered[0]))
            conversation.messages.extend(map(ToolResult.skipped, unanswered[1:]))
        await self._replace(conversation)

    def use(self, provider: Provider) -> None:
        """Goes on with another provider or model, from the next request."""
        self.conversation.provider, self.conversation.model = provider.id, provider.model
        self._chosen = True

    async def _replace(self, conversation: Conversation) -> None:
        while self.busy:
            await self.stop()
        self.conversation, self._context, self._chosen = conversation, Context(), False
        self._emit(ConversationReplaced())

    def _require_provider(self) -> Provider:
        if provider := self.provider:
            return provider
        if self.default_provider:
            raise ProviderError("This conversation's provider is gone.", "Go on with another.", Trouble.SETUP)
        remedy = "Choose one in AI Providers, or run: toolbox provider set ID --use"
        raise ProviderError("No AI provider is set up.", remedy, Trouble.SETUP)

    async def _connect(self) -> "Client":
        provider = self._require_provider()
        provider.require("model")
        self.conversation.provider, self.conversation.model = provider.id, provider.model
        client = await self.services.providers.client(provider)
        await self._consent(provider)
        return client

    def _start(self) -> tuple[Turn, asyncio.Task[None], asyncio.Future[TurnEnded]]:
        if provider := self.provider:
            self.conversation.provider, self.conversation.model = provider.id, provider.model
        turn = Turn(self.agent, self.conversation, self._context, self._connect, self._emit)
        task = asyncio.ensure_future(turn.run())
        ended: asyncio.Future[TurnEnded] = task.get_loop().create_future()
        task.add_done_callback(lambda _: self._finish(turn, task, ended))
        self._running = (turn, task, ended)
        self._emit(TurnStarted())
        return self._running

    def _finish(self, turn: Turn, task: asyncio.Task[None], ended: asyncio.Future[TurnEnded]) -> None:
        """A callback and not a `finally`, because a task that is cancelled before its first step runs no code."""
        outcome = TurnEnded(stopped=True) if task.cancelled() else TurnEnded(_explained(task.exception()))
        turn.settle()
        self._running = None
        ended.set_result(outcome)
        self._emit(outcome)

    def _emit(self, event: Event) -> None:
        for listener in list(self.listeners):
            try:
                listener(event)
            except Exception:  # a fault in showing the chat must not cost its history
                _log.exception("A listener failed")
        if isinstance(event, MessageAdded):
            self._save()

    def _save(self) -> None:
        """After a failure, which is told once, the next save catches up."""
        try:
            self.services.conversations.save(self.conversation)
        except StoreError as error:
            if self.conversation.saved == len(self.conversation.messages) - 1:
                self._emit(Notice(f"The conversation is not saved. {error}"))


def _explained(error: BaseException | None) -> AiError | None:
    if error is None or isinstance(error, AiError):
        return error
    _log.error("A turn failed", exc_info=error)
    return AiError(f"ToolBox failed unexpectedly ({type(error).__name__}: {error}).", "Retry, or report it.")
