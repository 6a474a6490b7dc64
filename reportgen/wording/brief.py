"""The short result that the command prints."""

from collections.abc import Iterator

from reportgen.document import plain
from reportgen.result.model import Model
from reportgen.result.whole import Result
from reportgen.wording.findings import message
from reportgen.wording.grammar import counted, when
from reportgen.wording.rows import cited
from reportgen.wording.vocabulary import Vocabulary

_LONGEST_FORMULA = 90


def brief(result: Result) -> str:
    """Any totals that were set aside, and two or three lines on each model."""
    totals = (aside for aside in result.data.aside if aside.reason == "total")
    lines = [f"Set aside as totals or averages: {cited(aside)}" for aside in totals]
    return "\n".join(lines + [line for model in result.models for line in _lines(model, result)])


def _lines(model: Model, result: Result) -> Iterator[str]:
    formula, dropped = model.formula.text, result.data.rows - model.fit.n
    yield f"{model.name}: {formula if len(formula) <= _LONGEST_FORMULA else formula[: _LONGEST_FORMULA - 3] + '...'}"
    facts = [
        counted(model.fit.n, "row") + when(dropped, f" ({dropped:,} left out)"),
        f"R-squared {model.fit.r_squared:.3f}",
    ]
    if check := model.cross_check:
        agreement = f"agrees with statsmodels to {int(check.fewest_digits)} digits"
        facts.append(agreement if check.agrees else "DISAGREES with statsmodels")
    yield "  " + ", ".join(facts)
    words = Vocabulary(result)
    warnings = [plain(message(f.facts, model, words).headline) for f in model.findings if f.severity == "warning"]
    if warnings:
        yield "  Look at: " + "; ".join(dict.fromkeys(text[0].lower() + text[1:] for text in warnings))
