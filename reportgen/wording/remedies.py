"""Words for a remedy that was fitted: what it clears, and what it does to the conclusions."""

from collections.abc import Mapping

from reportgen.document import code, italic
from reportgen.result import causes as c
from reportgen.result.causes import Remedy, Symptom
from reportgen.result.findings import Finding
from reportgen.result.model import Model
from reportgen.wording import digits
from reportgen.wording.digits import significant
from reportgen.wording.grammar import agree, counted, listed, when
from reportgen.wording.vocabulary import Vocabulary

_NOTICEABLE = 0.1  # standard errors
_SYMPTOMS: Mapping[Symptom, str] = {
    "rows": "unusual rows",
    "code": "uneven steps",
    "bend": "a bend",
    "groups": "likeness within groups",
    "time": "correlation over time",
    "spread": "unequal spread",
    "tails": "non-normal tails",
}
_CLEARED: Mapping[type, str] = {
    c.Curvature: "the bend disappears",
    c.UnequalSpread: "the spread evens out",
    c.HeavyTails: "the residuals are close to normal",
    c.GroupedRows: "rows are compared within their groups",
    c.SerialCorrelation: "the correlation disappears",
    c.CodeAsNumber: "each value has a level of its own",
}
_NOTHING_WORKS: Mapping[type, str] = {
    c.Curvature: "No log, root, power or interaction that was tried removes it without a worse fault.",
    c.HeavyTails: "No log or root that was tried removes this, and no few rows account for it.",
    c.GroupedRows: "The groups are too few to cluster by, and adding them to the model does not help.",
    c.SerialCorrelation: "A trend does not remove it, and Newey–West errors need the rows sorted by time.",
    c.InfluentialRows: "Leaving rows out does not settle it, as other faults then show.",
    c.UnusualRows: "Leaving rows out does not settle it, as other faults then show.",
}


def remedy_in_words(finding: Finding, model: Model, words: Vocabulary) -> str:
    """Empty for a kind of finding that has no search for a remedy."""
    if not (remedy := finding.remedy):
        return _NOTHING_WORKS.get(type(finding.facts), "")
    also = listed([_SYMPTOMS[kind] for kind in remedy.also_clears], word="or")
    if "drop_rows" in remedy.keys:
        them = agree(len(finding.rows), "it", "them")
        sentences = [when(also, f"Without {them} there is no sign of {also}.")]
    elif errors := remedy.keys.get("standard_errors"):
        sentences = [
            f"{_errors(errors)} allow for this.",
            when(also, f"Once it is allowed for, there is no sign of {also}."),
        ]
    else:
        cleared = _CLEARED.get(type(finding.facts), "the model predicts better")
        sentences = [
            f"With {code(str(remedy.keys['formula']))}, {cleared}{when(also, f', and there is no sign of {also}')}."
        ]
    is_told = isinstance(finding.facts, c.InfluentialRows)
    sentences += [when(not is_told, _moved(remedy)), _verdicts(remedy, model)]
    return " ".join(filter(None, sentences))


def _errors(errors: object) -> str:
    if not isinstance(errors, Mapping):
        return f"{errors} standard errors"
    if "cluster" in errors:
        return f"Standard errors clustered by {code(errors['cluster'])}"
    return f"Newey–West standard errors with {counted(errors['newey_west'], 'lag', True)}"


def _moved(remedy: Remedy) -> str:
    if not (moved := remedy.moved):
        return ""
    before, after, where = moved.before, moved.after, ""
    if remedy.sample:
        where = f", in a fit to {digits.count(remedy.sample)} of the rows"
    what, old, new = "coefficient", before.value, after.value
    if abs(after.value - before.value) < abs(after.std_error - before.std_error):
        what, old, new = "standard error", before.std_error, after.std_error
    if abs(new - old) < _NOTICEABLE * before.std_error:
        return ""
    return f"The {what} of {code(moved.name)} then goes from {significant(old)} to {significant(new)}{where}."


def _verdicts(remedy: Remedy, model: Model) -> str:
    if remedy.sample or not model.predictors or not (remedy.moved or "formula" in remedy.keys):
        return ""
    changes = [
        f"{code(one.column)} {'becomes' if one.p_after < one.p_before else 'is no longer'} significant "
        f"({italic('p')} goes from {digits.p_value(one.p_before)} to {digits.p_value(one.p_after)})"
        for one in remedy.turned
    ]
    return f"With that change, {listed(changes, 3)}." if changes else "No predictor gains or loses its significance."
