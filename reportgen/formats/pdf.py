"""HTML to PDF, through WeasyPrint or, where that cannot load, an installed browser."""

import importlib
import sys
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

from reportgen.errors import WriteError
from reportgen.formats.browser import find_browser, print_to_pdf
from reportgen.formats.html import to_html, to_print_html
from reportgen.formats.page import Page
from reportgen.formats.seal import sealed_pdf
from reportgen.progress import announce

_INSTALL = {
    "win32": "winget install Microsoft.Edge",
    "darwin": "brew install pango",
    "linux": "sudo apt install libpango-1.0-0 libpangoft2-1.0-0",
}


@cache
def load_weasyprint() -> Any:
    """The WeasyPrint module, or None where its system library is missing."""
    try:
        return importlib.import_module("weasyprint")
    except (OSError, ImportError):
        return None


def to_pdf(page: Page) -> bytes:
    """The sealed PDF. Raises `WriteError` if this machine has nothing to make one with."""
    if load_weasyprint():
        printable = to_print_html(page)
        announce("Laying out the PDF")
        return sealed_pdf(_lay_out(*printable))
    if browser := find_browser():
        html = to_html(page)
        announce("Printing the PDF in a browser")
        return sealed_pdf(print_to_pdf(browser, html))
    raise WriteError(
        f"A PDF needs Pango, or Edge, Chrome or Chromium. To get one: {_INSTALL.get(sys.platform, _INSTALL['linux'])}"
    )


def _lay_out(html: str, resources: Mapping[str, Callable[[], bytes]]) -> bytes:
    weasyprint = load_weasyprint()

    class OwnFilesOnly(weasyprint.urls.URLFetcher):  # type: ignore[name-defined]
        """A user's stylesheet can name files and addresses; none is read."""

        def fetch(self, url: str, headers: Any = None) -> Any:
            if url not in resources:
                return super().fetch(url, headers)
            kind = "image/svg+xml" if url.endswith(".svg") else "font/ttf"
            return weasyprint.urls.URLFetcherResponse(url, resources[url](), {"Content-Type": kind})

    fonts = weasyprint.text.fonts.FontConfiguration()
    try:
        page = weasyprint.HTML(string=html, url_fetcher=OwnFilesOnly(allowed_protocols={"data"}))
        return bytes(page.write_pdf(font_config=fonts))
    finally:
        fonts.__del__()  # removes its temporary folder, which would otherwise wait for a collection of garbage
