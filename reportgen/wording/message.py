"""A finding in words: what was seen, what it does to the conclusions, and what to try."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Message:
    headline: str
    seen: str
    consequence: str
    remedy: str = ""
    evidence: str = ""  # left off page one

    @property
    def text(self) -> str:
        return " ".join(filter(None, (self.seen, self.evidence, self.consequence, self.remedy)))
