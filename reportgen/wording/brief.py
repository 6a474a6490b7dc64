"""The short result that the command prints."""

from reportgen.analysis.run import Analysis
from reportgen.document import plain
from reportgen.wording.findings import message
from reportgen.wording.grammar import counted, when
from reportgen.wording.rows import cited
from reportgen.wording.vocabulary import Vocabulary


def brief(analysis: Analysis) -> str:
    words, lines = Vocabulary(analysis), []
    for aside in analysis.data.aside:
        if aside.reason == "total":
            lines.append(f"Set aside as totals or averages: {cited(aside)}")
    for result in analysis.results:
        model, fit = result.model, result.model.fit
        dropped = analysis.data.rows - fit.n
        rows = counted(fit.n, "row") + when(dropped, f" ({dropped:,} left out)")
        formula = model.formula.text if len(model.formula.text) <= 90 else model.formula.text[:87] + "..."
        check = (
            f"agrees with statsmodels to {int(result.cross_check.fewest_digits)} digits"
            if result.cross_check.agrees
            else "DISAGREES with statsmodels"
        )
        lines += [f"{model.name}: {formula}", f"  {rows}, R-squared {fit.r_squared:.3f}, {check}"]
        warnings = [
            plain(message(f.facts, result, words).headline)
            for f in analysis.findings(result)
            if f.severity == "warning"
        ]
        if warnings:
            lines.append("  Look at: " + "; ".join(dict.fromkeys(text[0].lower() + text[1:] for text in warnings)))
    return "\n".join(lines)
