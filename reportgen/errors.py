"""The errors that a user reads: where, what, and how to fix it."""

import difflib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

KeyPath = tuple[str | int, ...]


@dataclass(frozen=True)
class Problem:
    """One thing that is wrong with the input, with its place and its fix."""

    what: str
    fix: str = ""
    where: str = ""
    key: KeyPath = ()  # a place in the spec, turned into `where` by whoever knows the spec's lines

    def __str__(self) -> str:
        line = f"{self.where}: {self.what}" if self.where else self.what
        return f"{line}\n  {self.fix}" if self.fix else line


class Refusal(ValueError):
    """The command, the spec or the data cannot be used as it stands."""

    def __init__(self, *problems: Problem) -> None:
        super().__init__(*problems)
        self.problems = tuple(dict.fromkeys(problems))

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))


class WriteError(OSError):
    """A requested file could not be written."""


def refusal(what: str, fix: str = "", where: str = "") -> Refusal:
    """A refusal with one problem."""
    return Refusal(Problem(what, fix, where))


@contextmanager
def at(*key: str | int) -> Iterator[None]:
    """Blame a key of the spec for refusals that name no place of their own. Nested uses join their keys."""
    try:
        yield
    except Refusal as error:
        raise Refusal(*(p if p.where else replace(p, key=key + p.key) for p in error.problems)) from None


class Problems:
    """Gathers refusals, so that the user sees all of them at once."""

    def __init__(self) -> None:
        self.found: list[Problem] = []

    @contextmanager
    def at(self, *key: str | int) -> Iterator[None]:
        """Like `at`, but records a refusal and goes on after the block."""
        try:
            with at(*key):
                yield
        except Refusal as error:
            self.found += error.problems

    def raise_any(self) -> None:
        """Raises all that was gathered as one refusal, if anything was."""
        if self.found:
            raise Refusal(*self.found)


def quoted(text: object, longest: int = 60) -> str:
    """A user's value as one short line that is safe to print on a terminal."""
    shown = "".join(c if c.isprintable() else repr(c)[1:-1] for c in str(text)[: longest + 1])
    return f'"{shown}"' if len(str(text)) <= longest else f'"{shown[:-1]}…"'


def suggestion(word: str, known: Iterable[str], kind: str) -> str:
    """The nearest valid name, or else the first few of them."""
    by_folded = {name.casefold(): name for name in known}
    if nearest := difflib.get_close_matches(word[:100].casefold(), by_folded, n=1):
        return f"Did you mean {quoted(by_folded[nearest[0]])}?"
    names = [quoted(name) for name in by_folded.values()]
    return f"The {kind} are {', '.join(names[:20])}{', …' if len(names) > 20 else '.'}"
