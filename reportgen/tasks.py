"""Calls whose results are needed later. They run in the caller's own thread, unless the command supplies a helper."""

from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from contextvars import ContextVar
from functools import cached_property, partial
from typing import Any, Generic, Protocol, TypeVar

T = TypeVar("T")


class Helper(Protocol):
    """Somewhere else to run calls, in the order in which they come."""

    def submit(self, call: Callable[[], T]) -> Future[T]:
        """Queues a call that can be pickled, and returns at once."""

    def wait_for(self, future: Future[T]) -> T:
        """The result of a queued call. Raises `NotDone` if the call was cancelled or did not succeed."""


class NotDone(Exception):
    """A helper has no result for a call."""


current_helper: ContextVar[Helper | None] = ContextVar("current_helper", default=None)


class Task(Generic[T]):
    """A call that starts in the helper or, where there is none, runs here when its result is needed."""

    def __init__(self, function: Callable[..., T], *arguments: Any) -> None:
        self._call = partial(function, *arguments)
        self._helper = current_helper.get()
        self._future = self._helper.submit(self._call) if self._helper else None

    def take_back(self) -> None:
        """Leaves the call to this process after all, unless the helper has begun it."""
        if self._future:
            self._future.cancel()

    @cached_property
    def result(self) -> T:
        """What the call returns. One that failed in the helper is made again here, so its error is raised here."""
        if self._helper and self._future:
            with suppress(NotDone):
                return self._helper.wait_for(self._future)
        return self._call()
