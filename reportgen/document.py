"""Blocks that know no format.

Inline styles are Unicode noncharacters inside ordinary strings. Sentences can then be written as f-strings, while
users' text, which has no markup of its own here, stays text in every format.
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, get_args

Style = Literal["bold", "italic", "code", "sub", "sup", "bar", "reference"]
_STYLES: tuple[Style, ...] = get_args(Style)
_MARKS = {chr(0xFDD0 + index): style for index, style in enumerate(_STYLES)}
_ANY_MARK = re.compile(f"([{''.join(_MARKS)}])")
_UNPRINTABLE = re.compile("[\0-\x08\x0b-\x1f\x7f\ud800-\udfff\ufffe\uffff\u202a-\u202e\u2066-\u2069]")


def _styler(style: Style) -> Callable[[object], str]:
    mark = chr(0xFDD0 + _STYLES.index(style))
    return lambda text: f"{mark}{text}{mark}"


bold, italic, code, sub, sup, bar, reference = map(_styler, _STYLES)


@dataclass(frozen=True)
class Run:
    text: str
    styles: frozenset[Style]


def printable(text: str) -> str:
    return _UNPRINTABLE.sub("\ufffd", text)


def runs(text: str) -> Iterator[Run]:
    styles: frozenset[Style] = frozenset()
    for piece in _ANY_MARK.split(printable(text)):
        if piece in _MARKS:
            styles ^= {_MARKS[piece]}
        elif piece:
            yield Run(piece, styles)


def plain(text: str) -> str:
    return "".join(("^" if "sup" in run.styles else "") + run.text for run in runs(text)).replace("\u00a0", " ")


@dataclass(frozen=True)
class Paragraph:
    text: str
    role: Literal["", "alert", "lead-in"] = ""  # a lead-in stays with what follows it


@dataclass(frozen=True)
class Items:
    items: Sequence[str]
    numbered: bool = False


@dataclass(frozen=True)
class Table:
    key: str
    caption: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    note: str = ""
    text_columns: int = 1  # the leading columns that hold words; the rest hold numbers
    rule_before: int | None = None  # the row at which a second part begins


@dataclass(frozen=True)
class Panel:
    """A picture that is not drawn yet. It can be pickled, to be drawn in another process."""

    draw: Callable[..., None]
    arguments: tuple[Any, ...]
    size: tuple[float, float]  # inches
    alt: str
    three_d: bool = False


@dataclass(frozen=True)
class Figure:
    key: str
    caption: str
    panels: Sequence[Panel]


@dataclass(frozen=True)
class Fraction:
    above: str
    below: str


@dataclass(frozen=True)
class Matrix:
    rows: Sequence[Sequence[str]]


Part = str | Fraction | Matrix


@dataclass(frozen=True)
class Equation:
    """A line may break between parts, but not within one."""

    parts: Sequence[Part]


@dataclass(frozen=True)
class Code:
    text: str


@dataclass(frozen=True)
class Explorer:
    """Interactive, so it appears only where a script runs."""

    introduction: str
    data: Mapping[str, Any]


@dataclass(frozen=True)
class Section:
    key: str
    title: str
    blocks: Sequence["Block"]
    kind: Literal["numbered", "plain", "appendix"] = "numbered"


Block = Paragraph | Items | Table | Figure | Equation | Code | Explorer | Section


@dataclass(frozen=True)
class Document:
    title: str
    byline: Sequence[str]
    author: str
    sections: Sequence[Section]

    def walk(self, blocks: Sequence[Block] | None = None) -> Iterator[Block]:
        for block in self.sections if blocks is None else blocks:
            yield block
            if isinstance(block, Section):
                yield from self.walk(block.blocks)

    @cached_property
    def panels(self) -> list[Panel]:
        return [panel for block in self.walk() if isinstance(block, Figure) for panel in block.panels]

    @cached_property
    def labels(self) -> dict[str, str]:
        """By key: "Table 2", "Figure 5", "Section 3.1" or "Appendix A"."""
        labels: dict[str, str] = {}
        for kind in (Table, Figure):
            captioned = (block for block in self.walk() if isinstance(block, kind) and block.caption)
            labels |= {block.key: f"{kind.__name__} {number}" for number, block in enumerate(captioned, 1)}
        for name, word in (("numbered", "Section"), ("appendix", "Appendix")):
            for number, section in enumerate((s for s in self.sections if s.kind == name), 1):
                labels[section.key] = label = f"{word} {number if name == 'numbered' else chr(64 + number)}"
                inner = (block for block in section.blocks if isinstance(block, Section) and block.kind != "plain")
                labels |= {block.key: f"{label}.{index}" for index, block in enumerate(inner, 1)}
        return labels

    def heading(self, section: Section) -> tuple[str, str]:
        """Its number, if it has one, and its title."""
        return self.labels.get(section.key, "").partition(" ")[2], section.title
