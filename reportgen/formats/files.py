"""Writes files so that nothing is lost: whole or not at all, and only over what reportgen itself wrote."""

import fnmatch
import os
import secrets
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from reportgen.errors import WriteError, refusal
from reportgen.formats.seal import seal_holds
from reportgen.formats.unsealed import has_our_form

Writer = Callable[[BinaryIO], object]
_TO_REPLACE_IT = "Rename it, or replace it with --force (in Python, force=True)."


def kind_of(path: Path) -> str:
    """The format that a file's suffix names."""
    return path.suffix.casefold().lstrip(".")


def refuse_inputs(targets: Sequence[Path], inputs: Sequence[Path], data_glob: Path | None) -> None:
    """Refuses a target that is an input, or rows that the next run would take for more data."""
    fix = "Choose another output folder."
    for target in targets:
        if os.path.exists(target) and any(path.exists() and target.samefile(path) for path in inputs):  # noqa: PTH110
            raise refusal("The report would replace one of its own inputs.", fix, str(target))
        if data_glob and kind_of(target) == "csv" and _matches(target.resolve(), data_glob):
            raise refusal("This name matches `data`, so the next run would fit every row twice.", fix, str(target))


def _matches(path: Path, pattern: Path) -> bool:
    if "**" in pattern.parts:  # which Path.match takes for a single folder
        return fnmatch.fnmatch(path.as_posix(), pattern.as_posix().replace("**/", "*")) and path.match(pattern.name)
    return path.match(str(pattern))


def write_all(writers: Mapping[Path, Writer], force: bool) -> dict[Path, str]:
    """Returns why each file that was not written was not. All are staged first, so a full disk changes none."""
    staged = {target: target.with_name(f".{secrets.token_hex(8)}.reportgen") for target in writers}
    try:
        for target, write in writers.items():
            _stage(write, staged[target], target)
        reasons = {target: _replace(target, temporary, force) for target, temporary in staged.items()}
    finally:
        for temporary in staged.values():
            with suppress(OSError):
                temporary.unlink()
    return {target: reason for target, reason in reasons.items() if reason}


def _stage(write: Writer, temporary: Path, target: Path) -> None:
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with temporary.open("wb") as file:
            write(file)
            file.flush()
            os.fsync(file.fileno())
    except OSError as error:
        raise WriteError(
            f"{target} cannot be written: {error.strerror or error}. "
            "Choose another folder, or free some space; no file was changed."
        ) from None


def _replace(target: Path, temporary: Path, force: bool) -> str | None:
    """Returns the reason if the target stays as it is."""
    try:
        if not force and (reason := _reason_to_keep(target)):
            return f"{reason} {_TO_REPLACE_IT}"
        temporary.replace(target)
    except OSError as error:
        return f"{error.strerror or error}. If it is open in another program, close it and run again."
    return None


def _reason_to_keep(path: Path) -> str | None:
    if not path.is_file() or not path.stat().st_size:  # an empty file holds nothing to lose
        return None
    holds = seal_holds(path, kind_of(path))
    if holds is None:
        is_ours = has_our_form(path, kind_of(path))
        return None if is_ours else "The file that is there was made or edited by another program."
    return None if holds else "It was edited after reportgen wrote it."
