"""Prints HTML with an installed Edge, Chrome or Chromium."""

import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from reportgen.errors import WriteError

_COMMANDS = (
    "msedge",
    "microsoft-edge",
    "google-chrome",
    "google-chrome-stable",
    "chrome",
    "chromium",
    "chromium-browser",
)
_ON_WINDOWS = ("Microsoft/Edge/Application/msedge.exe", "Google/Chrome/Application/chrome.exe")
_ON_MACOS = ("Google Chrome", "Microsoft Edge", "Chromium")
_QUIET = (
    *("--headless", "--disable-gpu", "--no-first-run", "--disable-extensions", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update", "--host-resolver-rules=MAP * ~NOTFOUND"),
    *("--no-pdf-header-footer", "--generate-pdf-document-outline"),
)
_SECONDS = 120


def find_browser() -> str | None:
    """The path of an installed browser that can print, if there is one."""
    roots = filter(None, map(os.environ.get, ("PROGRAMFILES(X86)", "PROGRAMFILES", "LOCALAPPDATA")))
    installed = [str(Path(root, program)) for root in roots for program in _ON_WINDOWS]
    installed += [f"/Applications/{name}.app/Contents/MacOS/{name}" for name in _ON_MACOS]
    return next(filter(None, map(shutil.which, (*_COMMANDS, *installed))), None)


def print_to_pdf(browser: str, html: bytes) -> bytes:
    """The page as `browser` prints it, with the dates left out."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        source, target = Path(folder, "report.html"), Path(folder, "report.pdf")
        source.write_bytes(html)
        # Chromium refuses to start its sandbox as root, as in a container.
        sandbox = ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
        command = [browser, *_QUIET, *sandbox, f"--user-data-dir={Path(folder, 'profile')}", f"--print-to-pdf={target}"]
        try:
            subprocess.run([*command, source.as_uri()], capture_output=True, timeout=_SECONDS, check=False)
            pdf = target.read_bytes()
        except (OSError, subprocess.TimeoutExpired):
            raise WriteError(f"{browser} did not print it. Open the HTML report and print that to PDF.") from None
    # Blanked in place, which keeps the file's offsets, so that the same input gives the same bytes.
    return re.sub(rb"/(CreationDate|ModDate) \(D:[^)]*\)", lambda stamp: b" " * len(stamp[0]), pdf)
