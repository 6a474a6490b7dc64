"""Writes files so that nothing is lost: whole or not at all, and never over an input or an edited document."""

import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from reportgen.errors import WriteError, refusal
from reportgen.formats.seal import is_untouched


def refuse_inputs(targets: Sequence[Path], inputs: Sequence[Path]) -> None:
    for target in targets:
        if os.path.exists(target) and any(path.exists() and target.samefile(path) for path in inputs):  # noqa: PTH110
            raise refusal(
                "The report would replace one of its own inputs.", "Choose another output folder.", str(target)
            )


def write_all(contents: Mapping[Path, bytes], force: bool) -> dict[Path, str]:
    """Returns why each file that was not written was not. All are staged first, so a full disk changes none."""
    staged: dict[Path, Path] = {}
    failures: dict[Path, str] = {}
    try:
        for target, content in contents.items():
            try:
                target.parent.mkdir(parents=True, exist_ok=True)
                if target.suffix.casefold() == ".docx" and target.is_file() and not force and not is_untouched(target):
                    failures[target] = "It was edited after reportgen wrote it. Rename it, or replace it with --force."
                    continue
                staged[target] = target.with_name(f".{os.getpid()}-{len(staged)}.reportgen")
                with staged[target].open("wb") as file:
                    file.write(content)
                    file.flush()
                    os.fsync(file.fileno())
            except OSError as error:
                raise WriteError(
                    f"{target} cannot be written: {error.strerror}. "
                    "Choose another folder, or free some space; no file was changed."
                ) from None
        for target, temporary in staged.items():
            try:
                temporary.replace(target)
            except OSError as error:
                failures[target] = f"{error.strerror}. If it is open in another program, close it and run again."
    finally:
        for temporary in staged.values():
            with suppress(OSError):
                temporary.unlink()
    return failures
