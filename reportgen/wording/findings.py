"""Any finding in words."""

from reportgen.wording import data_findings, design_findings, residual_findings  # noqa: F401
from reportgen.wording.message import message

__all__ = ["message"]
