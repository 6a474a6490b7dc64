"""What the formats render from: the document with its look and its pictures."""

from dataclasses import dataclass, fields, is_dataclass
from functools import cached_property

from reportgen.document import Document, Explorer, Panel
from reportgen.figures.gallery import Kind, draw_all

_COVERED_BELOW = 0x500  # the report's own fonts have Latin, Greek and Cyrillic


@dataclass(frozen=True)
class Page:
    document: Document
    paper: str
    stylesheet: str

    def pictures(self, kind: Kind) -> dict[int, bytes]:
        """By the identity of each panel."""
        panels = self.document.panels
        return dict(zip(map(id, panels), draw_all(panels, kind, self.alphabet if kind == "png" else ""), strict=True))

    @cached_property
    def alphabet(self) -> str:
        """The letters that may need one of the system's fonts."""
        return "".join(
            sorted(
                c
                for c in _characters(self.document.sections, {*self.document.title, *"".join(self.document.byline)})
                if ord(c) >= _COVERED_BELOW and c.isalnum()
            )
        )


def _characters(value: object, found: set[str]) -> set[str]:
    if isinstance(value, str):
        found.update(value)
    elif isinstance(value, list | tuple):
        for item in value:
            _characters(item, found)
    elif is_dataclass(value) and not isinstance(value, Panel | Explorer):
        _characters([getattr(value, field.name) for field in fields(value)], found)
    return found
