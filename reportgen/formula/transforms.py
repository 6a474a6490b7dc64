"""The functions that a formula may apply. All that reportgen knows of one is its entry in `TRANSFORMS`."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from reportgen.arrays import Array

Parameters = tuple[float, ...]  # what a transform has learnt, such as a centre and a divisor
# Code in which each {} takes the argument and then each parameter, or a function that makes the code from them.
Spelling = str | Callable[..., str]


class Spread(Protocol):
    """What a transform may learn from: a summary of its argument over the rows, which merges across chunks."""

    @property
    def mean(self) -> float: ...

    @property
    def sd(self) -> float: ...


def general_advice(argument: str, value: float) -> str:
    """What to do about rows in which an expression has no value."""
    return "Leave such rows out with a `filter`, or change the term or its unit."


@dataclass(frozen=True)
class Transform:
    """A function of one argument in a formula."""

    name: str  # in lower case, as the report writes it
    compute: Callable[..., Array]  # from the argument's values, and then each parameter
    python: Spelling
    r: Spelling
    aliases: tuple[str, ...] = ()  # other names that a user may type
    learn: Callable[[Spread], Parameters] | None = None  # again in each fold, from its training rows
    operator: str | None = None  # where the code is arithmetic and not a call: the sign that follows the argument
    log_base: float | None = None  # of a logarithm, which is log(argument + log_offset)
    log_offset: float = 0
    is_square_root: bool = False
    has_corner: bool = False  # its slope jumps somewhere
    makes_category: bool = False  # each of its values is a level
    advice: Callable[[str, float], str] = general_advice  # from the argument, and a value at which it is undefined


def _log_advice(argument: str, value: float) -> str:
    leave_out = f"Leave such rows out with `filter: {argument} > 0`"
    return f"{leave_out}, or use log1p({argument})." if value == 0 else f"{leave_out}."


def _unchanged(values: Array) -> Array:
    return values


def _standardised(values: Array, centre: float, divisor: float) -> Array:
    return (values - centre) / divisor


def _standardised_code(argument: str, centre: str, divisor: str) -> str:
    return f"{argument} - {centre}" if divisor == "1" else f"({argument} - {centre}) / {divisor}"


_ENTRIES = (
    Transform("log", np.log, "np.log({})", "log({})", ("ln", "np.log"), log_base=math.e, advice=_log_advice),
    Transform("log2", np.log2, "np.log2({})", "log2({})", ("np.log2",), log_base=2.0, advice=_log_advice),
    Transform("log10", np.log10, "np.log10({})", "log10({})", ("np.log10",), log_base=10.0, advice=_log_advice),
    Transform(
        "log1p",
        np.log1p,
        python="np.log1p({})",
        r="log1p({})",
        aliases=("np.log1p",),
        log_base=math.e,
        log_offset=1,
        advice=_log_advice,
    ),
    Transform("sqrt", np.sqrt, "np.sqrt({})", "sqrt({})", ("np.sqrt",), is_square_root=True),
    Transform("exp", np.exp, "np.exp({})", "exp({})", ("np.exp",)),
    Transform("abs", np.abs, "np.abs({})", "abs({})", ("np.abs",), has_corner=True),
    Transform(
        "center",
        _standardised,
        python=_standardised_code,
        r=_standardised_code,
        aliases=("centre",),
        learn=lambda rows: (rows.mean, 1.0),
        operator="-",
    ),
    Transform(
        "scale",
        _standardised,
        python=_standardised_code,
        r=_standardised_code,
        learn=lambda rows: (rows.mean, rows.sd or 1.0),
        operator="-",
    ),
    Transform("factor", _unchanged, "C({})", "factor({})", ("C", "as.factor"), makes_category=True),
)
TRANSFORMS: Mapping[str, Transform] = {transform.name: transform for transform in _ENTRIES}


def function_name(typed: str) -> str:
    """The name of the function that a user typed, in any case or by an alias. It may be an unknown one."""
    for transform in TRANSFORMS.values():
        if typed in transform.aliases:
            return transform.name
    return typed.lower()
