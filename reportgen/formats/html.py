"""Blocks to HTML: one self-contained file for the screen, or the same page for WeasyPrint."""

import base64
import re
from collections.abc import Mapping
from functools import cache, partial
from importlib.resources import files

import jinja2
from markupsafe import Markup, escape

from reportgen.document import Document, Panel, plain, printable, runs
from reportgen.figures.fonts import FACES, PRINT_FACES
from reportgen.formats.page import Page
from reportgen.formats.tables import parts

SCHEME = "report:"  # of the pictures and fonts that WeasyPrint is given
_TAGS = {"bold": "strong", "italic": "em", "code": "code", "sub": "sub", "sup": "sup"}
_TEMPLATES = files("reportgen.templates")


def to_html(page: Page, share: bool = True) -> bytes:
    pictures = page.pictures("svg", share)
    order = list(pictures)

    def picture(panel: Panel) -> Markup:
        return _inline_svg(pictures[id(panel)], panel, f"p{order.index(id(panel))}")

    return _render(page, picture, _embedded_fonts(), for_screen=True).encode()


def to_print_html(page: Page) -> tuple[str, dict[str, bytes]]:
    """With the files to which it refers."""
    resources = {f"{SCHEME}{index}.svg": svg for index, svg in enumerate(page.pictures("svg").values())}
    urls = dict(zip(map(id, page.document.panels), resources, strict=True))
    fonts = {face: f"{SCHEME}{path.name}" for face, path in PRINT_FACES.items()}
    resources |= {fonts[face]: path.read_bytes() for face, path in PRINT_FACES.items()}

    def picture(panel: Panel) -> Markup:
        return Markup('<img src="{}" alt="{}" style="width:{}in">').format(
            urls[id(panel)], plain(panel.alt), panel.size[0]
        )

    return _render(page, picture, fonts, for_screen=False), resources


def _render(page: Page, picture: object, fonts: Mapping[tuple[str, str, str], str], for_screen: bool) -> str:
    return _template().render(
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
def _template() -> jinja2.Template:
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
        if "reference" in run.styles and run.text in document.labels:
            html = f'<a href="#{html}">{document.labels[run.text].replace(" ", "&nbsp;")}</a>'
        for style, tag in _TAGS.items():
            html = f"<{tag}>{html}</{tag}>" if style in run.styles else html
        pieces.append(html)
    return Markup("".join(pieces))


def _inline_svg(svg: bytes, panel: Panel, prefix: str) -> Markup:
    """Inline, so that its text uses the page's font. Its ids get a prefix, as they must be unique in the page."""
    text = svg.decode()
    view = re.search(r'viewBox="[^"]*"', text)
    body = text[text.index("</defs>") + len("</defs>") :]
    body = re.sub(r"<[^>]+>", lambda tag: re.sub(r'( id="|href="#|url\(#)', rf"\1{prefix}", tag[0]), body)
    opening = Markup('<svg role="img" aria-label="{}" style="--inches:{}" ').format(plain(panel.alt), panel.size[0])
    return Markup(f"{opening}{view[0] if view else ''}>{body}")
