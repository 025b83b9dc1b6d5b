"""The owner's side of a worker: jobs are awaited, one at a time, in the order asked."""

import asyncio
import multiprocessing
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, Protocol, TypeVar

from toolbox_desktop.workspace.errors import StoppedError, WorkspaceError
from toolbox_desktop.workspace.events import Output, Question, Watcher
from toolbox_desktop.workspace.sheet.model import DataSheet
from toolbox_desktop.workspace.worker.wire import Answer, Call, Ended, SheetWanted, Stop

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

    from toolbox_desktop.workspace.context import Context

P = ParamSpec("P")
R = TypeVar("R")

_GRACE_SECONDS = 0.15  # for a stopped job to end by itself, before its process is ended


class Owner(Protocol):
    company: str
    read_only: bool
    sheet: DataSheet


class _Nobody:
    def show(self, output: Output) -> None:
        """Nobody is watching."""

    async def answer(self, question: Question) -> None:
        return None


def _serve(inbound: "Connection", outbound: "Connection", home: Path) -> None:
    from toolbox_desktop.workspace.worker.process import serve

    serve(inbound, outbound, home)


class _Process:
    def __init__(self, home: Path) -> None:
        spawning = multiprocessing.get_context("spawn")
        their_inbound, self._outbound = spawning.Pipe(duplex=False)
        self._inbound, their_outbound = spawning.Pipe(duplex=False)
        self._process = spawning.Process(target=_serve, args=(their_inbound, their_outbound, home), daemon=True)
        self._process.start()
        their_inbound.close()
        their_outbound.close()
        # One thread each way keeps messages in order, and a full pipe away from the window.
        self._sender, self._receiver = ThreadPoolExecutor(1), ThreadPoolExecutor(1)

    @property
    def is_alive(self) -> bool:
        return self._process.is_alive()

    def send(self, message: object) -> "asyncio.Future[None]":
        return asyncio.wrap_future(self._sender.submit(self._send, message))

    def _send(self, message: object) -> None:
        with suppress(OSError):  # receiving reports that the process is gone
            self._outbound.send(message)

    def receive(self) -> "asyncio.Future[Any]":
        return asyncio.wrap_future(self._receiver.submit(self._receive))

    def _receive(self) -> Any:
        try:
            return self._inbound.recv()
        except (EOFError, OSError):
            return None

    def kill(self) -> None:
        self._process.kill()

    def close(self) -> None:
        self.kill()
        self._process.join()
        self._sender.shutdown()
        self._receiver.shutdown()
        self._inbound.close()
        self._outbound.close()


class Worker:
    """A job is a module-level function that takes a Context. The process starts when needed, and again if it ends."""

    def __init__(self, home: Path, owner: Owner) -> None:
        self._home = home
        self._owner = owner
        self._process: _Process | None = None
        self._turn = asyncio.Lock()
        self._number = 0
        self._stop: asyncio.Event | None = None  # of the job that is running
        self._exchanges: set[asyncio.Task[Any]] = set()

    async def call(self, job: Callable[Concatenate["Context", P], R], /, *args: P.args, **kwargs: P.kwargs) -> R:
        """For short jobs. If the caller is cancelled, a job that has begun finishes unheard."""
        result: R = await self._submit(None, job, args, kwargs)
        return result

    async def run(
        self, watcher: Watcher, job: Callable[Concatenate["Context", P], R], /, *args: P.args, **kwargs: P.kwargs
    ) -> R:
        """For long jobs. `stop` ends it with StoppedError; cancelling the caller ends it too."""
        result: R = await self._submit(watcher, job, args, kwargs)
        return result

    def stop(self) -> None:
        if self._stop:
            self._stop.set()

    def close(self) -> None:
        if process := self._process:
            self._process = None
            self.stop()
            process.close()

    async def _submit(self, watcher: Watcher | None, job: Any, args: Any, kwargs: Any) -> Any:
        # The company is the one that was open when the job was asked for, not when its turn came.
        self._number += 1
        call = Call(self._number, self._owner.company, self._owner.read_only, job, args, kwargs)
        await self._turn.acquire()
        stop = self._stop = asyncio.Event()
        exchange = asyncio.ensure_future(self._exchange(call, watcher or _Nobody(), stop))
        self._exchanges.add(exchange)
        exchange.add_done_callback(self._release)
        try:
            ended = await asyncio.shield(exchange)
        except asyncio.CancelledError:
            if watcher:
                stop.set()
            raise
        if ended.error:
            raise ended.error
        return ended.result

    def _release(self, exchange: "asyncio.Task[Any]") -> None:
        self._exchanges.discard(exchange)
        self._stop = None
        self._turn.release()

    async def _exchange(self, call: Call, watcher: Watcher, stop: asyncio.Event) -> Ended:
        if not (self._process and self._process.is_alive):
            self._process = _Process(self._home)
        process = self._process
        await process.send(call)
        helpers = [asyncio.ensure_future(self._stop_when_asked(process, call, stop))]
        try:
            while not isinstance(message := await process.receive(), Ended | None):
                if isinstance(message, Output):
                    watcher.show(message)
                else:
                    helpers.append(asyncio.ensure_future(self._answer(process, message, watcher)))
        except BaseException:
            self._discard(process)
            raise
        finally:
            for helper in helpers:
                helper.cancel()
        if message is None:
            self._discard(process)
        return message or Ended(error=StoppedError() if stop.is_set() else WorkspaceError(_CRASHED))

    def _discard(self, process: _Process) -> None:
        if self._process is process:
            self._process = None
            process.close()

    async def _stop_when_asked(self, process: _Process, call: Call, stop: asyncio.Event) -> None:
        await stop.wait()
        if self._process is process:
            process.send(Stop(call.number))
            await asyncio.sleep(_GRACE_SECONDS)
            process.kill()

    async def _answer(self, process: _Process, question: Question | SheetWanted, watcher: Watcher) -> None:
        answer: object = None
        try:
            if not isinstance(question, SheetWanted):
                answer = await watcher.answer(question)
            elif question.version != self._owner.sheet.version:
                answer = self._owner.sheet.snapshot()
        except BaseException:
            if not _is_cancelling():
                self.stop()  # an answer that never comes must not leave the job waiting, nor pass for a default
            raise
        await process.send(Answer(answer))


def _is_cancelling() -> bool:
    task = asyncio.current_task()
    return bool(task and task.cancelling())


_CRASHED = (
    "The process that ran this ended unexpectedly, perhaps for lack of memory. "
    "Changes that were not committed have been rolled back."
)
