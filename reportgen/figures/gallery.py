"""Has panels drawn, and remembers the pictures for the next format or the next rebuild."""

import hashlib
import importlib
import pickle
from collections import OrderedDict
from collections.abc import Sequence
from typing import Literal

from reportgen.document import Panel
from reportgen.progress import counted
from reportgen.tasks import Task

PictureFormat = Literal["svg", "png"]
_EARLIER_PICTURES = 400  # kept beside those of the latest order


class Gallery:
    """The pictures of one report or, under --watch, of its successive versions. An unchanged panel is drawn once."""

    def __init__(self) -> None:
        self._pictures: OrderedDict[bytes, Task[bytes]] = OrderedDict()

    def order(self, panels: Sequence[Panel], kind: PictureFormat, alphabet: str = "") -> list[Task[bytes]]:
        """A task for each panel's picture. It returns at once."""
        tasks = []
        for panel in panels:
            look = (panel.draw, panel.arguments, panel.size, panel.three_d, kind, alphabet)
            key = hashlib.sha256(pickle.dumps(look)).digest()
            if key not in self._pictures:
                self._pictures[key] = Task(_render, panel, kind, alphabet)
            self._pictures.move_to_end(key)
            tasks.append(self._pictures[key])
        while len(self._pictures) > len(panels) + _EARLIER_PICTURES:
            self._pictures.popitem(last=False)
        return tasks

    def draw(self, panels: Sequence[Panel], kind: PictureFormat, alphabet: str = "") -> list[bytes]:
        """Each panel's picture. A helper works from the first panel and this process from the last, until they meet."""
        tasks = self.order(panels, kind, alphabet)
        for task in counted(reversed(tasks), len(tasks), "Drawing figures"):
            task.take_back()
            _ = task.result
        return [task.result for task in tasks]


def load_matplotlib() -> None:
    """Imports what drawing needs, which otherwise waits for the first picture."""
    importlib.import_module("reportgen.figures.canvas")


def _render(panel: Panel, kind: PictureFormat, alphabet: str) -> bytes:
    from reportgen.figures.canvas import render

    return render(panel, kind, alphabet)
