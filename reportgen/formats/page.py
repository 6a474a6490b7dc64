"""What the formats render from: the document with its look and its pictures."""

from dataclasses import dataclass, fields, is_dataclass
from functools import cached_property

from reportgen.document import Document, Explorer, Panel
from reportgen.figures.gallery import Gallery, PictureFormat
from reportgen.tasks import Task

_COVERED_BELOW = 0x500  # the report's own fonts have Latin, Greek and Cyrillic


@dataclass(frozen=True)
class Page:
    """A document, the paper and styles that it is set in, and the gallery that draws its panels."""

    document: Document
    paper: str
    stylesheet: str
    gallery: Gallery

    def pictures(self, kind: PictureFormat) -> dict[int, bytes]:
        """Each panel's picture, by the panel's `id`."""
        panels = self.document.panels
        pictures = self.gallery.draw(panels, kind, self.alphabet if kind == "png" else "")
        return dict(zip(map(id, panels), pictures, strict=True))

    def order_pictures(self) -> list[Task[bytes]]:
        """A task for each panel's SVG, which a helper can work on meanwhile."""
        return self.gallery.order(self.document.panels, "svg")

    @cached_property
    def alphabet(self) -> str:
        """The letters that may need one of the system's fonts."""
        used = _characters([self.document.title, self.document.byline, self.document.sections], set())
        return "".join(sorted(letter for letter in used if ord(letter) >= _COVERED_BELOW and letter.isalnum()))


def _characters(value: object, found: set[str]) -> set[str]:
    if isinstance(value, str):
        found.update(value)
    elif isinstance(value, list | tuple):
        for item in value:
            _characters(item, found)
    elif isinstance(value, Panel):  # the name of a row may stand in a picture alone
        _characters([list(tags.values()) for tags in value.arguments if isinstance(tags, dict)], found)
    elif is_dataclass(value) and not isinstance(value, Explorer):
        _characters([getattr(value, field.name) for field in fields(value)], found)
    return found
