"""The helper process itself: it answers each pickled call with its pickled result, or with None if the call fails."""

import gc
import os
import pickle
import threading
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import BinaryIO

from reportgen.command.tuning import import_statsmodels_quickly, tune_process

_PAUSE = 0.03  # seconds


def serve() -> None:
    """Answers calls until the command ends."""
    tune_process()
    requests, replies = os.fdopen(_take_over(0), "rb"), os.fdopen(_take_over(1), "wb")
    calls: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_receive, args=(requests, calls), daemon=True).start()
    import_statsmodels_quickly()
    gc.freeze()
    with suppress(Empty):
        while True:
            _reply(calls.get(timeout=_PAUSE), replies)
    _get_ready_to_draw()
    while True:
        _reply(calls.get(), replies)


def _get_ready_to_draw() -> None:
    """The first pause comes while the command finishes its analysis, and pictures are what it asks for next."""
    from reportgen.figures.gallery import load_matplotlib

    load_matplotlib()


def _reply(call: bytes, replies: BinaryIO) -> None:
    pickle.dump(_answer(call), replies)
    replies.flush()


def _take_over(descriptor: int) -> int:
    """Moves a standard stream's pipe to a descriptor of its own, where no library reads from it or prints to it."""
    own = os.dup(descriptor)
    os.dup2(os.open(os.devnull, os.O_RDWR), descriptor)
    return own


def _receive(requests: BinaryIO, calls: SimpleQueue[bytes]) -> None:
    """The pipe closes however the command ends, even by SIGKILL. This process then ends too, even within a call."""
    try:
        while True:
            calls.put(pickle.load(requests))
    finally:
        os._exit(0)


def _answer(call: bytes) -> bytes | None:
    with suppress(Exception):  # the command makes the call again itself, and so meets the same error
        return pickle.dumps(pickle.loads(call)())
    return None


if __name__ == "__main__":
    serve()
