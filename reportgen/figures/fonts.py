"""The report's fonts, which ship with matplotlib, and the system's for characters that they lack."""

import importlib.util
from functools import lru_cache
from pathlib import Path

# Found without importing matplotlib, which takes longer than laying out the HTML.
_FOLDER = Path(str(getattr(importlib.util.find_spec("matplotlib"), "origin", ""))).parent / "mpl-data/fonts/ttf"
FAMILIES = ("STIXGeneral", "DejaVu Serif")
FACES = {
    ("STIXGeneral", "normal", "normal"): _FOLDER / "STIXGeneral.ttf",
    ("STIXGeneral", "normal", "italic"): _FOLDER / "STIXGeneralItalic.ttf",
    ("STIXGeneral", "bold", "normal"): _FOLDER / "STIXGeneralBol.ttf",
}
PRINT_FACES = FACES | {
    ("DejaVu Serif", "normal", "normal"): _FOLDER / "DejaVuSerif.ttf",
    ("DejaVu Sans Mono", "normal", "normal"): _FOLDER / "DejaVuSansMono.ttf",
}


@lru_cache(maxsize=16)
def _coverage(alphabet: str) -> tuple[list[str], str]:
    from matplotlib.font_manager import fontManager
    from matplotlib.ft2font import FT2Font

    families, missing = list(FAMILIES), set(alphabet)
    fonts = sorted(
        fontManager.ttflist, key=lambda font: (font.name not in FAMILIES, "Serif" not in font.name, font.fname)
    )
    for font in fonts if missing else ():
        if font.style != "normal" or font.weight not in (400, "normal") or "Last Resort" in font.name:
            continue
        try:
            face = FT2Font(font.fname)
        except (OSError, RuntimeError):  # the list is cached, and the font may have been removed since
            continue
        if covered := {character for character in missing if face.get_char_index(ord(character))}:
            families.append(font.name)
            if not (missing := missing - covered):
                break
    return list(dict.fromkeys(families)), "".join(sorted(missing))


def families_for(alphabet: str) -> list[str]:
    """The report's font families, and then those of the system that these characters need."""
    return _coverage(alphabet)[0]


def undrawable(alphabet: str) -> str:
    """The characters for which this machine has no font."""
    return _coverage(alphabet)[1] if alphabet else ""
