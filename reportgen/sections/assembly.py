"""Puts parts together in the order given. Only here is it known what has been said, and which keys are taken."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from reportgen.document import (
    ONCE_CLOSES,
    ONCE_OPENS,
    ONCE_TOPIC_ENDS,
    Block,
    Explorer,
    Figure,
    Items,
    Paragraph,
    Section,
    Table,
    bold,
    reference,
    walk,
)
from reportgen.wording.grammar import listed

_ONCE = re.compile(f"{ONCE_OPENS}([^{ONCE_TOPIC_ENDS}]*){ONCE_TOPIC_ENDS}|{ONCE_CLOSES}")
_REFERENCE = re.compile(reference("(.*?)"))


def assemble(sections: Sequence[Section]) -> list[Section]:
    """The sections with each `once` text only where it first stands, and a key of its own for every block."""
    return [block for block in _Assembly(sections).settle(sections) if isinstance(block, Section)]


class _Assembly:
    def __init__(self, sections: Sequence[Section]) -> None:
        self._said: set[str] = set()
        self._copies: Counter[str] = Counter()
        self._place = -1
        self._places: dict[str, list[int]] = {}
        for place, block in enumerate(walk(sections)):
            if isinstance(block, Section | Table | Figure):
                self._places.setdefault(block.key, []).append(place)

    def settle(self, blocks: Sequence[Block]) -> Iterator[Block]:
        for block in blocks:
            self._place += 1
            match block:
                case Section():
                    key = self._own_key(block.key)
                    yield replace(block, key=key, blocks=list(self.settle(block.blocks)))
                case Table():
                    caption, note = self._text(block.caption), self._text(block.note)
                    yield replace(block, key=self._own_key(block.key), caption=caption, note=note)
                case Figure():
                    yield replace(block, key=self._own_key(block.key), caption=self._text(block.caption))
                case Paragraph():
                    if text := self._text(block.text):
                        yield replace(block, text=text)
                case Items():
                    yield self._items(block)
                case Explorer() if not self._is_new("explorer"):
                    pass  # its script drives only one
                case _:
                    yield block

    def _is_new(self, topic: str) -> bool:
        is_new = topic not in self._said
        self._said.add(topic)
        return is_new

    def _items(self, block: Items) -> Items:
        items, repeated = [], []
        for item in block.items:
            topic, brief = block.briefs.get(item, ("", ""))
            if not topic or self._is_new(topic):
                items.append(self._text(item))
            else:
                repeated.append(brief)
        if repeated:
            items.append(f"{bold('As in an earlier model:')} {listed(repeated)}.")
        return Items(items, block.numbered)

    def _text(self, text: str) -> str:
        kept, is_shown = [], [True]  # with an entry for each `once` that is open
        start = 0
        for mark in _ONCE.finditer(text):
            kept.append(text[start : mark.start()] if is_shown[-1] else "")
            start = mark.end()
            if mark[0] == ONCE_CLOSES:
                is_shown.pop()
            else:
                is_shown.append(is_shown[-1] and self._is_new(mark[1]))
        if kept:
            text = re.sub("  +", " ", "".join(kept) + text[start:]).strip()
        return _REFERENCE.sub(lambda found: reference(self._nearest(found[1])), text)

    def _own_key(self, key: str) -> str:
        self._copies[key] += 1
        return _numbered(key, self._copies[key])

    def _nearest(self, key: str) -> str:
        distances = [abs(place - self._place) for place in self._places.get(key, [0])]
        return _numbered(key, 1 + distances.index(min(distances)))


def _numbered(key: str, copy: int) -> str:
    return f"{key}-copy-{copy}" if key and copy > 1 else key
