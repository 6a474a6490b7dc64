"""HTML to PDF, through WeasyPrint or, where that cannot load, an installed browser."""

import contextlib
import io
import sys
from collections.abc import Callable, Mapping
from typing import Any

from reportgen.errors import WriteError
from reportgen.formats.browser import find_browser, print_to_pdf
from reportgen.formats.html import to_html, to_print_html
from reportgen.formats.page import Page
from reportgen.progress import announce

_INSTALL = {
    "win32": "winget install Microsoft.Edge",
    "darwin": "brew install pango",
    "linux": "sudo apt install libpango-1.0-0 libpangoft2-1.0-0",
}


def load_weasyprint() -> Any:
    """None where its system library is missing, in which case it prints a banner and raises."""
    try:
        with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
            import weasyprint
    except (OSError, ImportError):
        return None
    return weasyprint


def to_pdf(page: Page) -> bytes:
    if load_weasyprint():
        printable = to_print_html(page)
        announce("Laying out the PDF")
        return lay_out(*printable)
    if browser := find_browser():
        html = to_html(page)
        announce("Printing the PDF in a browser")
        return print_to_pdf(browser, html)
    raise WriteError(
        f"A PDF needs Pango, or Edge, Chrome or Chromium. To get one: {_INSTALL.get(sys.platform, _INSTALL['linux'])}"
    )


def lay_out(html: str, resources: Mapping[str, Callable[[], bytes]]) -> bytes:
    weasyprint = load_weasyprint()

    class OwnFilesOnly(weasyprint.urls.URLFetcher):  # type: ignore[name-defined]
        """A user's stylesheet can name files and addresses; none is read."""

        def fetch(self, url: str, headers: Any = None) -> Any:
            if url not in resources:
                return super().fetch(url, headers)
            kind = "image/svg+xml" if url.endswith(".svg") else "font/ttf"
            return weasyprint.urls.URLFetcherResponse(url, resources[url](), {"Content-Type": kind})

    return bytes(weasyprint.HTML(string=html, url_fetcher=OwnFilesOnly(allowed_protocols={"data"})).write_pdf())
