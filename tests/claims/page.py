"""Reads a report's HTML as a person would: by headings, captions and the names of rows and columns.

Whatever is asked for and is not there fails the test.
"""

import re
from dataclasses import dataclass
from html.parser import HTMLParser
from xml.etree.ElementTree import Element, SubElement

from tests.claims.panel import Panel

_UNCLOSED = {"meta", "link", "col", "wbr", "br", "hr"}
_HEADINGS = ("h2", "h3", "h4")


class _Tree(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.root = Element("root")
        self.open = [self.root]
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        element = SubElement(self.open[-1], tag, {name: value or "" for name, value in attributes})
        if tag not in _UNCLOSED:
            self.open.append(element)
        if tag == "sup":
            self.handle_data("^")

    def handle_endtag(self, tag):
        if tag not in _UNCLOSED:
            self.open.pop()

    def handle_data(self, data):
        parent = self.open[-1]
        if len(parent):
            parent[-1].tail = (parent[-1].tail or "") + data
        else:
            parent.text = (parent.text or "") + data


def _text(element):
    """On one line, with plain spaces. A superscript follows a ^."""
    return " ".join("".join(element.itertext()).split())


def _cells(table):
    return [[_text(cell) for cell in row] for row in table.iter("tr")]


def only(found, what):
    assert len(found) == 1, f"Expected one {what}, and found {len(found)}."
    return found[0]


@dataclass
class Table:
    caption: str
    header: list[str]
    rows: list[list[str]]
    note: str

    @property
    def names(self):
        """The first cell of each row."""
        return [row[0] for row in self.rows]

    @property
    def records(self):
        """Each row, as a mapping from the columns' headings."""
        return [dict(zip(self.header, row, strict=True)) for row in self.rows]

    def row(self, name):
        return only([record for record in self.records if record[self.header[0]] == name], f"row {name!r}")


@dataclass
class Figure:
    caption: str
    panels: list[Panel]


@dataclass
class Equation:
    text: str  # with each fraction as [above] / [below]
    matrices: list[list[list[str]]]


def _figure(element):
    caption = _text(element.find("figcaption"))
    return Figure(caption, [Panel(svg, caption) for svg in element.iter("svg")])


def _equation(element):
    parts = []
    for part in element:
        if part.get("class") == "fraction":
            parts.append(f"[{_text(part[0])}] / [{_text(part[1])}]")
        elif part.tag != "table":
            parts.append(_text(part))
    return Equation(" ".join(parts), [_cells(table) for table in element.iter("table")])


class Section:
    """The whole report, or what lies under one heading."""

    def __init__(self, blocks, title=""):
        self.blocks, self.title = blocks, title

    @classmethod
    def of(cls, html):
        return cls(list(_Tree(html.decode()).root.find(".//main")))

    def section(self, title):
        """What lies under the one highest heading that matches the pattern `title`."""
        headings = [block for block in self.blocks if block.tag in _HEADINGS and re.search(title, _text(block))]
        highest = min((heading.tag for heading in headings), default=None)
        heading = only([heading for heading in headings if heading.tag == highest], f"heading {title!r}")
        blocks = []
        for block in self.blocks[self.blocks.index(heading) + 1 :]:
            if block.tag in _HEADINGS and block.tag <= heading.tag:
                break
            blocks.append(block)
        return Section(blocks, _text(heading))

    @property
    def paragraphs(self):
        return [_text(block) for block in self.blocks if block.tag == "p"]

    @property
    def items(self):
        return [_text(item) for block in self.blocks if block.tag in ("ul", "ol") for item in block]

    @property
    def text(self):
        """The paragraphs and the list items, one to a line."""
        return "\n".join(self.paragraphs + self.items)

    @property
    def equations(self):
        return [_equation(block) for block in self.blocks if block.get("class") == "equation"]

    @property
    def tables(self):
        """A wide table that is printed in parts is joined again."""
        tables = []
        for block in self.blocks:
            if block.tag == "figure" and block.find(".//table") is not None:
                caption, (header, *rows) = _text(block.find("figcaption")), _cells(block)
                if ", continued" in caption:
                    start = tables.pop()
                    caption, header = start.caption, start.header + header[1:]
                    rows = [left + right[1:] for left, right in zip(start.rows, rows, strict=True)]
                tables.append(Table(caption, header, rows, " ".join(map(_text, block.findall("p")))))
        return tables

    @property
    def figures(self):
        return [_figure(block) for block in self.blocks if block.tag == "figure" and block.find(".//svg") is not None]

    def table(self, caption):
        return only([table for table in self.tables if re.search(caption, table.caption)], f"table {caption!r}")

    def figure(self, caption):
        return only([figure for figure in self.figures if re.search(caption, figure.caption)], f"figure {caption!r}")
