"""Makes the calls from a program's threads take turns.

BLAS threads, matplotlib's settings and warning filters belong to the whole process. We change them for a moment and
put them back, which goes wrong if two threads do it at once.
"""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_lock = threading.RLock()


@contextmanager
def taking_turns() -> Iterator[None]:
    """Waits until no other thread is analysing or rendering. It is taken where a call enters the library."""
    with _lock:
        yield


def _renew_lock() -> None:
    global _lock
    _lock = threading.RLock()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_renew_lock)  # a forked child lacks the thread that would release it
