"""Keeps users' text from switching on a style, whether it comes from the spec or from the data."""

import re

_STYLE_MARKS = re.compile("[\ufdd0-\ufdef]")  # the noncharacters that a document reserves for its inline styles


def unstyled(text: str) -> str:
    """The text with U+FFFD, the replacement character, for each one that would mark a style."""
    return _STYLE_MARKS.sub("\ufffd", text)
