"""Checked, readable regression reports. Start with `reportgen.report`."""

from typing import TYPE_CHECKING, Any

from reportgen.errors import Refusal, WriteError
from reportgen.version import __version__

if TYPE_CHECKING:
    from reportgen.api import Report, report

__all__ = ["Refusal", "Report", "WriteError", "__version__", "report"]


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that --help and spec errors do not wait for the numerical libraries.
    if name in ("Report", "report"):
        from reportgen import api

        return getattr(api, name)
    raise AttributeError(f"module 'reportgen' has no attribute {name!r}")
