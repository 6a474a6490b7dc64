"""Slims matplotlib's SVG to a third of its elements, since WeasyPrint's time goes by their number."""

import hashlib
import re
from collections.abc import Iterator
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from reportgen.figures.fonts import FAMILIES

_LINK = "{http://www.w3.org/1999/xlink}href"


def slimmed(svg: bytes) -> bytes:
    """The same picture with fewer elements and digits, and with ids of its own."""
    root = ElementTree.fromstring(svg)
    # Several pictures share an HTML page, so their ids must differ.
    prefix = "p" + hashlib.sha256(svg).hexdigest()[:6]
    root[:] = [part for child in root[1:] for part in _flattened(child, prefix)]
    root.tag = "svg"
    root.attrib.update({"xmlns": "http://www.w3.org/2000/svg", "stroke-linejoin": "round"})
    root.set("font-family", ", ".join((*FAMILIES, "serif")))
    return ElementTree.tostring(root, encoding="unicode").encode()


def _flattened(element: Element, prefix: str) -> Iterator[Element]:
    element.tag, element.tail = element.tag.rpartition("}")[2], None
    element[:] = [part for child in element for part in _flattened(child, prefix)]
    attributes = element.attrib
    if _LINK in attributes:
        attributes["href"] = attributes.pop(_LINK)
    if element.tag in ("g", "image"):
        attributes.pop("id", None)
    for key, value in list(attributes.items()):
        if key in ("id", "href", "clip-path") and not value.startswith("data:"):
            attributes[key] = prefix + value if key == "id" else value.replace("#", f"#{prefix}")
        elif key in ("d", "x", "y"):
            attributes[key] = " ".join(re.sub(r"(\.\d\d)\d+", r"\1", value).split())
        elif key == "style":
            attributes[key] = re.sub(r"(; )?font-family:[^;]*", "", value)
        elif key == "transform" and value.startswith("rotate(-0 "):
            del attributes[key]
    yield from element if element.tag == "g" and not attributes else [element]
