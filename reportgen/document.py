"""Blocks that know no format.

Inline styles are Unicode noncharacters inside ordinary strings. Sentences can then be written as f-strings, while
users' text, which has no markup of its own here, stays text in every format.
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any, Concatenate, Literal, ParamSpec, get_args

P = ParamSpec("P")
Style = Literal["bold", "italic", "code", "sub", "sup", "bar", "reference"]
_STYLES: tuple[Style, ...] = get_args(Style)
_MARKS = {chr(0xFDD0 + index): style for index, style in enumerate(_STYLES)}
_ANY_MARK = re.compile(f"([{''.join(_MARKS)}])")
ONCE_OPENS, ONCE_TOPIC_ENDS, ONCE_CLOSES = "\ufde0", "\ufde1", "\ufde2"
_ONCE_MARKS = re.compile(f"{ONCE_OPENS}[^{ONCE_TOPIC_ENDS}]*{ONCE_TOPIC_ENDS}|{ONCE_CLOSES}")
_UNPRINTABLE = re.compile("[\0-\x08\x0b-\x1f\x7f\ud800-\udfff\ufffe\uffff\u202a-\u202e\u2066-\u2069]")


def _styler(style: Style) -> Callable[[object], str]:
    mark = chr(0xFDD0 + _STYLES.index(style))
    return lambda text: f"{mark}{text}{mark}"


bold, italic, code, sub, sup, bar, reference = map(_styler, _STYLES)


def once(text: str, topic: str = "") -> str:
    """Text that the report gives only where its topic first comes up. The topic is the text itself, unless given."""
    return text and f"{ONCE_OPENS}{_ONCE_MARKS.sub('', topic or text)}{ONCE_TOPIC_ENDS}{text}{ONCE_CLOSES}"


@dataclass(frozen=True)
class Run:
    """A stretch of text in one set of styles."""

    text: str
    styles: frozenset[Style]


def printable(text: str) -> str:
    """Text without the characters that a file cannot hold, or that would turn its direction."""
    return _UNPRINTABLE.sub("\ufffd", text)


def runs(text: str) -> Iterator[Run]:
    """Text, cut wherever its styles change."""
    styles: frozenset[Style] = frozenset()
    for piece in _ANY_MARK.split(printable(_ONCE_MARKS.sub("", text))):
        if piece in _MARKS:
            styles ^= {_MARKS[piece]}
        elif piece:
            yield Run(piece, styles)


def plain(text: str) -> str:
    """Text without its styles."""
    return "".join(("^" if "sup" in run.styles else "") + run.text for run in runs(text)).replace("\u00a0", " ")


@dataclass(frozen=True)
class Paragraph:
    """Running text."""

    text: str
    role: Literal["", "alert", "lead-in"] = ""  # a lead-in stays with what follows it


@dataclass(frozen=True)
class Items:
    """A list."""

    items: Sequence[str]
    numbered: bool = False
    # For each item that may have been given before: its topic, and a few words that can stand for it.
    briefs: Mapping[str, tuple[str, str]] = field(default_factory=dict, repr=False)


@dataclass(frozen=True)
class Table:
    """Cells of text. References use its key."""

    key: str
    caption: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    note: str = ""
    text_columns: int = 1  # the leading columns that hold words; the rest hold numbers
    rule_before: int | None = None  # the row at which a second part begins


@dataclass(frozen=True)
class Drawing:
    """A function that draws on some axes, with its other arguments. It can be pickled, for another process."""

    draw: Callable[..., None]
    arguments: tuple[Any, ...]


def drawing(draw: Callable[Concatenate[Any, P], None], *arguments: P.args, **named: P.kwargs) -> Drawing:
    """The way to make a `Drawing`, since a type checker then holds the arguments to the function."""
    return Drawing(partial(draw, **named) if named else draw, arguments)


@dataclass(frozen=True)
class Panel:
    """A picture that is not drawn yet."""

    drawing: Drawing
    size: tuple[float, float]  # inches
    alt: str
    three_d: bool = False

    @property
    def draw(self) -> Callable[..., None]:
        return self.drawing.draw

    @property
    def arguments(self) -> tuple[Any, ...]:
        return self.drawing.arguments


@dataclass(frozen=True)
class Figure:
    """Panels side by side, under one caption."""

    key: str
    caption: str
    panels: Sequence[Panel]


@dataclass(frozen=True)
class Fraction:
    """Part of an equation."""

    above: str
    below: str


@dataclass(frozen=True)
class Matrix:
    """Part of an equation."""

    rows: Sequence[Sequence[str]]


Part = str | Fraction | Matrix


@dataclass(frozen=True)
class Equation:
    """A line may break between parts, but not within one."""

    parts: Sequence[Part]


@dataclass(frozen=True)
class Code:
    """Lines of a program."""

    text: str


@dataclass(frozen=True)
class Explorer:
    """Interactive, so it appears only where a script runs."""

    introduction: str
    data: Mapping[str, Any]


@dataclass(frozen=True)
class Section:
    """Blocks under a heading."""

    key: str
    title: str
    blocks: Sequence["Block"]
    kind: Literal["numbered", "plain", "appendix"] = "numbered"


Block = Paragraph | Items | Table | Figure | Equation | Code | Explorer | Section


def walk(blocks: Sequence[Block]) -> Iterator[Block]:
    """Each block, and after a section the blocks in it."""
    for block in blocks:
        yield block
        if isinstance(block, Section):
            yield from walk(block.blocks)


@dataclass(frozen=True)
class Document:
    """A whole report."""

    title: str
    byline: Sequence[str]
    author: str
    sections: Sequence[Section]

    def walk(self) -> Iterator[Block]:
        """Every block, in reading order."""
        return walk(self.sections)

    @cached_property
    def panels(self) -> list[Panel]:
        """Every panel, in reading order."""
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
