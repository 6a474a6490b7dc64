"""Progress messages from any layer to whoever is listening."""

from collections.abc import Callable, Iterable, Iterator
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")

listener: ContextVar[Callable[[str], None] | None] = ContextVar("listener", default=None)


def announce(message: str) -> None:
    """Tells the listener, if there is one, what is being done now."""
    if show := listener.get():
        show(message)


def counted(items: Iterable[T], total: int, message: str) -> Iterator[T]:
    """Yields the items, and announces how far through them it is."""
    announce(message)
    for done, item in enumerate(items, 1):
        if total > 1:
            announce(f"{message} ({done} of {total})")
        yield item
