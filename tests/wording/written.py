"""A report's words, read without drawing its pictures."""

import re

import numpy as np
import pandas as pd

import reportgen
from reportgen import document
from tests.claims.page import Table, only


class Written:
    """The whole report, or one of its sections. References to tables and figures read as their labels."""

    def __init__(self, whole, blocks):
        self._whole, self.blocks = whole, list(document.walk(blocks))

    def _plain(self, text):
        parts = (
            self._whole.labels[run.text] if "reference" in run.styles else "^" * ("sup" in run.styles) + run.text
            for run in document.runs(text)
        )
        return " ".join("".join(parts).split())

    def _part(self, part):
        if isinstance(part, document.Fraction):
            return f"[{part.above}] / [{part.below}]"
        return "; ".join(map(" ".join, part.rows)) if isinstance(part, document.Matrix) else part

    def _lines(self, block):
        match block:
            case document.Section():
                return [block.title]
            case document.Paragraph():
                return [block.text]
            case document.Items():
                return block.items
            case document.Equation():
                return [" ".join(map(self._part, block.parts))]
            case document.Figure():
                return [block.caption, *(panel.alt for panel in block.panels)]
            case document.Table():
                return [block.caption, " | ".join(block.header), block.note]
        return []

    @property
    def text(self):
        """Everything but the bodies of tables, with a line to each paragraph, item, caption and header."""
        return "\n".join(self._plain(line) for block in self.blocks for line in self._lines(block))

    def section(self, title):
        found = [b for b in self._whole.sections if re.match(title, b.title)]
        return Written(self._whole, [only(found, f"section {title!r}")])

    def table(self, caption):
        found = [b for b in self.blocks if isinstance(b, document.Table) and caption in self._plain(b.caption)]
        table = only(found, f"table {caption!r}")
        header, *rows = (list(map(self._plain, row)) for row in (table.header, *table.rows))
        return Table(self._plain(table.caption), header, rows, self._plain(table.note))


def written(data, *models, **keys):
    whole = reportgen.report(data, models=list(models), **keys).page().document
    return Written(whole, whole.sections)


def sample(rows=60):
    """y rises with x, z and the level q of g. The columns a to e and h are noise, and w is positive."""
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.standard_normal((rows, 7)), columns=list("xzabcde"))
    frame["w"] = random.uniform(1, 3, rows)
    frame["g"], frame["h"] = np.resize(list("pqr"), rows), np.resize(list("stuvw"), rows)
    frame["y"] = 20 + 2 * frame.x + frame.z + 2 * (frame.g == "q") + random.standard_normal(rows)
    return frame
