"""Reads one inline SVG back into the data's coordinates, through the ticks on its axes."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tests.claims import phrases
from tests.claims.printed import value

_TOLERANCE = 0.2  # points on the page, which is less than the width of any line
_WIDEST_MARKER = 15


@dataclass
class Text:
    words: str
    x: float
    y: float  # down the page
    size: float
    anchor: str
    is_rotated: bool


@dataclass
class Mark:
    kind: str  # line, band or points
    look: tuple  # what it shares with its sample in the legend
    x: np.ndarray
    y: np.ndarray
    is_dashed: bool = False


class Axis:
    """A linear or logarithmic scale. Ticks that name levels stand at 0, 1, 2 and so on."""

    def __init__(self, positions, labels, title, is_log=False):
        self.labels, self.title = labels, title
        is_numeric = all(re.fullmatch(r"−?[\d.,]+", label) for label in labels)
        ticks = np.array([value(label) for label in labels] if is_numeric else range(len(labels)), dtype=float)
        is_even = np.allclose(np.polyval(np.polyfit(ticks, positions, 1), ticks), positions, atol=_TOLERANCE)
        self.is_log = is_log or not is_even
        self._stretch, self._origin = np.polyfit(np.log(ticks) if self.is_log else ticks, positions, 1)
        assert np.allclose(self.position(ticks), positions, atol=_TOLERANCE), f"The ticks {labels} fit no scale."

    def position(self, values):
        return self._origin + self._stretch * (np.log(values) if self.is_log else np.asarray(values, dtype=float))

    def value(self, positions):
        values = (positions - self._origin) / self._stretch
        return np.exp(values) if self.is_log else values

    def agrees(self, drawn, true):
        """For each pair of values, whether they fall on the same place."""
        return np.abs(self.position(drawn) - self.position(true)) < _TOLERANCE

    def assert_at(self, drawn, true):
        assert np.size(drawn) and np.shape(drawn) == np.shape(true), f"Drawn: {drawn}\nTrue: {true}"
        assert self.agrees(drawn, true).all(), f"On the axis {self.title!r}\nDrawn: {drawn}\nTrue: {true}"


def _style(element):
    return dict(re.findall(r"([\w-]+): ([^;]+)", element.get("style", "")))


def _vertices(path):
    return np.array(re.findall(r"-?[\d.]+", path), dtype=float).reshape(-1, 2)


def _kind_and_look(element, is_marker):
    style = _style(element)
    if is_marker:
        return "points", (element.get("href"), style.get("fill"))
    if style.get("fill") == "none":
        return "line", (style.get("stroke"), style.get("stroke-dasharray"), style.get("stroke-width"))
    return "band", (style.get("fill"), style.get("fill-opacity"))


def _text(element):
    place = re.search(r"translate\((\S+) (\S+)\)", element.get("transform", ""))
    x, y = place.groups() if place else (element.get("x"), element.get("y"))
    style = _style(element)
    size, anchor = float(style["font-size"].removesuffix("px")), style.get("text-anchor", "")
    return Text(element.text or "", float(x), float(y), size, anchor, "rotate" in element.get("transform", ""))


class Panel:
    def __init__(self, svg, caption):
        self._svg = svg
        # Two ticks would fit either scale, so the caption has to say which it is.
        self._is_log = bool(re.search(phrases.LOG_SCALE, caption))
        self.alt = " ".join(svg.get("aria-label").split())

    @cached_property
    def texts(self):
        return [_text(element) for element in self._svg.iter("text")]

    @cached_property
    def _ticks(self):
        """The frame is one unclipped path: the two axis lines, then a short stroke for each tick."""
        paths = [path.get("d") for path in self._svg.findall("path") if not path.get("clip-path")]
        frame = max(paths, key=lambda path: path.count("M"))
        return [_vertices(stroke) for stroke in frame.split("M")[2:]]

    @cached_property
    def x(self):
        ticks = [start for start, end in self._ticks if start[0] == end[0]]
        title = max((text for text in self.texts if not text.is_rotated), key=lambda text: text.y)
        return Axis([x for x, _ in ticks], [self._nearest(x, y + 10, "middle") for x, y in ticks], title.words)

    @cached_property
    def y(self):
        ticks = [start for start, end in self._ticks if start[1] == end[1]]
        title = " ".join(text.words for text in self.texts if text.is_rotated)
        labels = [self._nearest(x - 4, y + 2.5, "end") for x, y in ticks]
        return Axis([y for _, y in ticks], labels, title, self._is_log and title.startswith(phrases.LOSS_AXIS))

    def _nearest(self, x, y, anchor):
        candidates = [text for text in self.texts if text.anchor == anchor]
        return min(candidates, key=lambda text: np.hypot(text.x - x, text.y - y)).words

    @cached_property
    def _marks(self):
        """Everything that is drawn within the axes."""
        marks = []
        for element in self._svg:
            if element.get("d") and element.get("clip-path"):
                marks.append(self._mark(element, _vertices(element.get("d")), is_marker=False))
            elif element.get("clip-path") and (uses := element.findall("use")):
                places = np.array([(use.get("x"), use.get("y")) for use in uses], dtype=float)
                shape = _vertices(self._svg.find(f".//path[@id='{uses[0].get('href')[1:]}']").get("d"))
                is_marker = np.ptp(shape[:, 0]) < _WIDEST_MARKER
                marks.append(self._mark(uses[0], places if is_marker else shape + places, is_marker))
        return marks

    def _mark(self, element, places, is_marker):
        x, y = self.x.value(places[:, 0]), self.y.value(places[:, 1])
        return Mark(*_kind_and_look(element, is_marker), x, y, "stroke-dasharray" in _style(element))

    @cached_property
    def legend(self):
        """Each label, with the looks of the samples that stand before it."""
        entries, looks = {}, []
        for element in self._svg:
            if element.tag in ("path", "use") and not element.get("clip-path"):
                looks.append(_kind_and_look(element, element.tag == "use")[1])
            elif element.tag == "text":
                if looks and _text(element).anchor in ("start", ""):
                    entries[element.text] = looks
                looks = []
        return entries

    def marks(self, kind, label=None):
        """The marks of one kind, in the order of drawing. With the pattern `label`, those that the legend so names."""
        marks = [mark for mark in self._marks if mark.kind == kind]
        if label:
            looks = [look for name, looks in self.legend.items() if re.search(label, name) for look in looks]
            marks = [mark for mark in marks if mark.look in looks]
        assert marks, f"No {kind} for {label!r}. The legend has {list(self.legend)}."
        return marks

    def assert_points(self, mark, x, y):
        """The mark has these points and no others, in any order."""
        assert len(mark.x) == len(x), f"{len(mark.x)} points are drawn, and there are {len(x)}."
        same = self.x.agrees(mark.x[:, None], x) & self.y.agrees(mark.y[:, None], y)
        assert same.any(axis=0).all(), f"Not drawn: {np.column_stack([x, y])[~same.any(axis=0)]}"
        assert same.any(axis=1).all(), f"Not true: {np.column_stack([mark.x, mark.y])[~same.any(axis=1)]}"

    def assert_curve(self, mark, function, span):
        """The mark follows `function` from the least to the greatest value in `span`."""
        self.x.assert_at([mark.x.min(), mark.x.max()], [min(span), max(span)])
        self.y.assert_at(mark.y, function(mark.x))
