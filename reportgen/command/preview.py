"""Serves the newest report, and nothing else, on loopback; the open page reloads itself when it changes."""

import json
import secrets
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.resources import files
from typing import Any
from urllib.parse import urlsplit

_WAITING = b"<!doctype html><meta charset=utf-8><title>reportgen</title><body></body>"
_LONG_POLL_SECONDS = 20


class Preview:
    """A small web server for the live report, which is at `url`."""

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._html, self._error = _WAITING, ""
        self._edition = self._event = 0
        # The secret path keeps other users of the machine, and other sites in the browser, from reading the report.
        self._path = f"/{secrets.token_urlsafe(12)}/"
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _handler(self))
        threading.Thread(target=self._server.serve_forever, daemon=True).start()
        self.url = f"http://127.0.0.1:{self._server.server_port}{self._path}"

    def show(self, html: bytes | None = None, error: str = "") -> None:
        """Sends the open page a new report, or an error to show above the last good one."""
        with self._changed:
            if html is not None:
                self._html = html
                self._edition += 1
            self._error = error
            self._event += 1
            self._changed.notify_all()

    def answer(self, target: str) -> tuple[str, bytes] | None:
        """The content type and body for a requested address, or None if it is not ours."""
        url = urlsplit(target)
        with self._changed:
            if url.path == self._path:
                script = (files("reportgen.templates") / "reload.js").read_text(encoding="utf-8")
                page = self._html.replace(b"connect-src 'none'", b"connect-src 'self'", 1)
                return (
                    "text/html; charset=utf-8",
                    page + f"<script data-edition={self._edition}>{script}</script>".encode(),
                )
            if url.path == self._path + "news":
                self._changed.wait_for(lambda: str(self._event) != url.query, _LONG_POLL_SECONDS)
                return "application/json", json.dumps(
                    {"event": self._event, "edition": self._edition, "error": self._error}
                ).encode()
        return None

    def close(self) -> None:
        """Stops the server."""
        self._server.shutdown()
        self._server.server_close()


def _handler(preview: Preview) -> type[BaseHTTPRequestHandler]:
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            answer = preview.answer(self.path)
            try:
                if not answer:
                    return self.send_error(404)
                self.send_response(200)
                self.send_header("Content-Type", answer[0])
                self.send_header("Cache-Control", "no-store")
                self.end_headers()
                self.wfile.write(answer[1])
            except ConnectionError:
                pass  # the page was closed or reloaded while it waited

        def log_message(self, *_: Any) -> None:
            pass

    return Handler
