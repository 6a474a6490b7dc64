"""Draws a report's panels on two cores, and remembers them for the next rebuild."""

import hashlib
import pickle
from collections import OrderedDict, deque
from collections.abc import Sequence
from typing import Literal

from reportgen.document import Panel
from reportgen.progress import announce
from reportgen.workers import Task

CANVAS = "reportgen.figures.canvas"
_REMEMBERED = 400
_HELPER_QUEUE = 2  # so that it never waits for its next panel
_drawn: OrderedDict[bytes, bytes] = OrderedDict()


def draw_all(
    panels: Sequence[Panel], kind: Literal["svg", "png"], alphabet: str = "", share: bool = True
) -> list[bytes]:
    keys = [hashlib.sha256(pickle.dumps((p.draw, p.arguments, p.size, kind, alphabet))).digest() for p in panels]
    waiting = deque({key: panel for key, panel in zip(keys, panels, strict=True) if key not in _drawn}.items())
    total = len(waiting)
    sent: list[tuple[bytes, Task[bytes]]] = []
    while waiting:
        announce(f"Drawing figures ({total - len(waiting) + 1} of {total})")
        if (
            share
            and len(waiting) > 1
            and sum(not task.is_done for _, task in sent) < min(_HELPER_QUEUE, len(waiting) - 1)
        ):
            key, panel = waiting.pop()
            sent.append((key, Task(_render, panel, kind, alphabet)))
        else:
            key, panel = waiting.popleft()
            _drawn[key] = _render(panel, kind, alphabet)
    _drawn.update({key: task.result for key, task in sent})
    pictures = [_drawn[key] for key in keys]
    for key in keys:
        _drawn.move_to_end(key)
    while len(_drawn) > _REMEMBERED:
        _drawn.popitem(last=False)
    return pictures


def _render(panel: Panel, kind: Literal["svg", "png"], alphabet: str) -> bytes:
    from reportgen.figures.canvas import render

    return render(panel, kind, alphabet)
