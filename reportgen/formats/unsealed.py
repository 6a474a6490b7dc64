"""Recognises reports that have no seal, by their form: JSON results, and the HTML and PDF of reportgen 0.1.0."""

import json
import re
import zlib
from collections.abc import Callable
from pathlib import Path

_MOST_BYTES = 200_000_000  # far more than any report
_FIRST_MODEL = b"model-1-section"  # an anchor in every report
_HTML_START = b"""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; connect-src 'none'; img-src data:;"""
_WEASYPRINT_START = "%PDF-1.7\n%\N{BLACK HEART}\n".encode()
_OBJECT_STREAM = re.compile(rb"/Type /ObjStm[^>]*>>\nstream\n")
_BROWSER_WITHOUT_DATES = re.compile(rb"/Producer \(Skia/PDF [^)]*\)\n {20,}\n")
_JSON_KEYS = ("format", "findings", "comparisons", "models", "each_predictor")


def _is_our_html(content: bytes) -> bool:
    page = content.strip()
    return page.startswith(_HTML_START) and page.endswith(b"</main>\n</body>\n</html>") and _FIRST_MODEL in page


def _is_our_pdf(content: bytes) -> bool:
    """A program that annotates a PDF either appends to it, with a second end, or writes it again in its own form."""
    if content.count(b"%%EOF") != 1 or not content.rstrip().endswith(b"%%EOF"):
        return False
    if content.startswith(_WEASYPRINT_START) and (stream := _OBJECT_STREAM.search(content)):
        objects = zlib.decompressobj().decompress(content[stream.end() :], _MOST_BYTES)
        return b"(%s)" % _FIRST_MODEL in objects and b"STIXGeneral" in objects
    return bool(_BROWSER_WITHOUT_DATES.search(content)) and b"/Title (Summary)" in content and b"STIXGeneral" in content


def _is_our_json(content: bytes) -> bool:
    result = json.loads(content)
    has_our_keys = isinstance(result, dict) and all(key in result for key in _JSON_KEYS)
    return has_our_keys and content == json_bytes(result)


def json_bytes(result: object) -> bytes:
    """A result in the one layout in which it is written, and by which it is known again."""
    return (json.dumps(result, indent=2, ensure_ascii=False, allow_nan=False) + "\n").encode(errors="replace")


_RECOGNISERS: dict[str, Callable[[bytes], bool]] = {"html": _is_our_html, "pdf": _is_our_pdf, "json": _is_our_json}


def has_our_form(path: Path, kind: str) -> bool:
    """Whether a file of this format is laid out as reportgen, and no other program, writes it."""
    if kind not in _RECOGNISERS or path.stat().st_size > _MOST_BYTES:
        return False
    try:
        return _RECOGNISERS[kind](path.read_bytes())
    except (ValueError, RecursionError, zlib.error):
        return False
