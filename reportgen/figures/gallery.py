"""Has a report's panels drawn, on two cores, and remembers them for the next rebuild."""

import hashlib
import pickle
from collections import OrderedDict
from collections.abc import Sequence
from typing import Literal

from reportgen.document import Panel
from reportgen.helper import Task
from reportgen.progress import counted

Kind = Literal["svg", "png"]
_REMEMBERED = 400
_pictures: OrderedDict[bytes, Task[bytes]] = OrderedDict()


def order(panels: Sequence[Panel], kind: Kind, alphabet: str = "") -> list[Task[bytes]]:
    """Hands the panels to the helper, and returns at once."""
    tasks = []
    for panel in panels:
        key = hashlib.sha256(pickle.dumps((panel.draw, panel.arguments, panel.size, kind, alphabet))).digest()
        if key not in _pictures:
            _pictures[key] = Task(_render, panel, kind, alphabet)
        _pictures.move_to_end(key)
        tasks.append(_pictures[key])
    while len(_pictures) > _REMEMBERED:
        _pictures.popitem(last=False)
    return tasks


def draw_all(panels: Sequence[Panel], kind: Kind, alphabet: str = "") -> list[bytes]:
    """The helper works from the first panel and this process from the last, until they meet."""
    tasks, pictures = order(panels, kind, alphabet), []
    for task in counted(reversed(tasks), len(tasks), "Drawing figures"):
        task.take_back()
        pictures.append(task.result)
    return pictures[::-1]


def _render(panel: Panel, kind: Kind, alphabet: str) -> bytes:
    from reportgen.figures.canvas import render

    return render(panel, kind, alphabet)
