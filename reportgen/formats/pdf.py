"""HTML to PDF, through WeasyPrint or, where that cannot load, an installed browser."""

import contextlib
import ctypes.util
import gc
import importlib
import io
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from typing import Any

from reportgen.document import Panel
from reportgen.errors import WriteError
from reportgen.figures.gallery import order
from reportgen.formats.browser import find_browser, print_to_pdf
from reportgen.formats.html import load_template, to_html, to_print_html
from reportgen.formats.page import Page
from reportgen.formats.seal import sealed_pdf
from reportgen.progress import announce

_INSTALL = {
    "win32": "winget install Microsoft.Edge",
    "darwin": "brew install pango",
    "linux": "sudo apt install libpango-1.0-0 libpangoft2-1.0-0",
}


@contextlib.contextmanager
def _without_library_search() -> Iterator[None]:
    """WeasyPrint tries its libraries' Windows names first, and on Linux each miss runs the compiler and the linker."""
    search = ctypes.util.find_library
    ctypes.util.find_library = lambda name: None
    try:
        yield
    finally:
        ctypes.util.find_library = search


@cache
def load_weasyprint() -> Any:
    """None where its system library is missing, in which case it prints a banner and raises."""
    with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
        for way in (_without_library_search, contextlib.nullcontext)[sys.platform != "linux" :]:
            with contextlib.suppress(OSError, ImportError), way():
                return importlib.import_module("weasyprint")
    return None


def prepare(panels: Sequence[Panel]) -> None:
    """What can be done before the text is final."""
    order(panels, "svg")
    load_template()
    load_weasyprint()


def to_pdf(page: Page) -> bytes:
    if load_weasyprint():
        printable = to_print_html(page)
        announce("Laying out the PDF")
        return sealed_pdf(lay_out(*printable))
    if browser := find_browser():
        html = to_html(page)
        announce("Printing the PDF in a browser")
        return sealed_pdf(print_to_pdf(browser, html))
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

    fonts = weasyprint.text.fonts.FontConfiguration()
    was_collecting = gc.isenabled()
    gc.disable()  # layout makes millions of objects that last until it ends
    try:
        page = weasyprint.HTML(string=html, url_fetcher=OwnFilesOnly(allowed_protocols={"data"}))
        return bytes(page.write_pdf(font_config=fonts))
    finally:
        if was_collecting:
            gc.enable()
        fonts.__del__()  # removes its temporary folder, which would otherwise wait for a collection of garbage
