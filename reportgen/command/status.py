"""How the command ends."""

from enum import IntEnum


class Status(IntEnum):
    """The exit statuses, which docs/interfaces.md explains."""

    DONE = 0
    NOT_WRITTEN = 1
    REFUSED = 2
    DISAGREES = 3
    INTERRUPTED = 130
