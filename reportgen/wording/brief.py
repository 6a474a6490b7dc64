"""The short result that the command prints."""

import json
import re
from collections.abc import Iterator, Mapping

from reportgen.document import plain
from reportgen.result.findings import Fragile
from reportgen.result.model import Model
from reportgen.result.whole import Result
from reportgen.wording.findings import message
from reportgen.wording.grammar import counted, when
from reportgen.wording.rows import cited
from reportgen.wording.vocabulary import Vocabulary

_LONGEST_FORMULA = 90


def brief(result: Result) -> str:
    """Any totals that were set aside, and a few lines on each model."""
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
    for finding in (finding for finding in model.findings if finding.is_caveat):
        text = message(finding.facts, model, words)
        line = plain(text.headline).rstrip("?") + when(finding.rows, f" ({plain(words.rows(finding.rows))})")
        if isinstance(finding.facts, Fragile):
            line = f"{text.headline}: {plain(text.seen)}"
        yield f"  - {line}" + (f". Try {_as_yaml(finding.remedy.keys)}" if finding.remedy else "")


def _as_yaml(keys: Mapping[str, object]) -> str:
    """The lines to set in the model. JSON is YAML, and is needed only where a bare value would be misread."""

    def typed(value: object) -> str:
        if isinstance(value, Mapping):
            return f"{{{_as_yaml(value)}}}"
        is_bare = isinstance(value, str) and not re.search(r"^\W|: | #|[,{}\[\]]", value)
        return str(value) if is_bare else json.dumps(value, ensure_ascii=False)

    return ", ".join(f"{key}: {typed(value)}" for key, value in keys.items())
