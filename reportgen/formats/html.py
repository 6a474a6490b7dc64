"""Blocks to HTML: one self-contained file for the screen, or the same page for WeasyPrint."""

import base64
from collections.abc import Callable, Mapping
from functools import cache, partial
from importlib.resources import files
from operator import attrgetter

import jinja2
from markupsafe import Markup, escape

from reportgen.document import Document, Panel, plain, printable, runs
from reportgen.figures.fonts import FACES, PRINT_FACES
from reportgen.formats.page import Page
from reportgen.formats.seal import sealed_html
from reportgen.formats.tables import parts

SCHEME = "report:"  # of the pictures and fonts that WeasyPrint is given
_TAGS = {"bold": "strong", "italic": "em", "code": "code", "sub": "sub", "sup": "sup"}
_LONG_NAME = 24  # letters; a longer term may wrap at its joints
_TEMPLATES = files("reportgen.templates")


def to_html(page: Page) -> bytes:
    """The sealed page for the screen, with its pictures and fonts inside it."""
    pictures = page.pictures("svg")

    def picture(panel: Panel) -> Markup:
        # Inline, so that its text uses the page's font.
        opening = Markup('<svg role="img" aria-label="{}" style="--inches:{}"').format(plain(panel.alt), panel.size[0])
        return Markup(f"{opening}{pictures[id(panel)].decode().removeprefix('<svg')}")

    return sealed_html(_render(page, picture, _embedded_fonts(), for_screen=True).encode())


def to_print_html(page: Page) -> tuple[str, dict[str, Callable[[], bytes]]]:
    """The page for WeasyPrint, and a way to get each file that it names. The pictures may not be drawn yet."""
    panels, tasks = page.document.panels, page.order_pictures()
    resources: dict[str, Callable[[], bytes]] = {
        f"{SCHEME}{index}.svg": partial(attrgetter("result"), task) for index, task in enumerate(tasks)
    }
    urls = dict(zip(map(id, panels), resources, strict=True))
    fonts = {face: f"{SCHEME}{path.name}" for face, path in PRINT_FACES.items()}
    resources |= {fonts[face]: path.read_bytes for face, path in PRINT_FACES.items()}

    def picture(panel: Panel) -> Markup:
        # As a background, which WeasyPrint asks for only after it has laid out the pages.
        look = "width:{}in;height:{}in;background-image:url({})".format(*panel.size, urls[id(panel)])
        return Markup('<span class="picture" style="{}"></span>').format(look)

    return _render(page, picture, fonts, for_screen=False), resources


def _render(page: Page, picture: object, fonts: Mapping[tuple[str, str, str], str], for_screen: bool) -> str:
    return load_template().render(
        document=page.document,
        paper=page.paper,
        # In CSS, \3c is "<", so a user's styles cannot close their element.
        stylesheet=Markup(page.stylesheet.replace("<", "\\3c ")),
        fonts=fonts,
        for_screen=for_screen,
        picture=picture,
        text=partial(_inline, page.document),
    )


@cache
def load_template() -> jinja2.Template:
    """The page's template, compiled."""
    environment = jinja2.Environment(
        autoescape=True, trim_blocks=True, lstrip_blocks=True, undefined=jinja2.StrictUndefined
    )
    environment.globals.update(
        asset=lambda name: Markup((_TEMPLATES / name).read_text(encoding="utf-8")),
        kind=lambda value: type(value).__name__,
        parts=parts,
        plain=plain,
        printable=printable,
    )
    return environment.from_string((_TEMPLATES / "report.html.j2").read_text(encoding="utf-8"))


@cache
def _embedded_fonts() -> dict[tuple[str, str, str], str]:
    return {
        face: Markup("data:font/ttf;base64," + base64.b64encode(path.read_bytes()).decode())
        for face, path in FACES.items()
    }


def _inline(document: Document, text: str) -> Markup:
    pieces = []
    for run in runs(text):
        html = str(escape(run.text))
        if "code" in run.styles and len(run.text) > _LONG_NAME:
            html = html.replace(":", ":<wbr>").replace("[", "<wbr>[")
        if "reference" in run.styles and run.text in document.labels:
            html = f'<a href="#{html}">{document.labels[run.text].replace(" ", "&nbsp;")}</a>'
        for style, tag in _TAGS.items():
            html = f"<{tag}>{html}</{tag}>" if style in run.styles else html
        pieces.append(f'<span class="bar">{html}</span>' if "bar" in run.styles else html)
    return Markup("".join(pieces))
