"""Words for findings about particular rows."""

from reportgen.document import code, italic
from reportgen.result import causes as c
from reportgen.result import findings as f
from reportgen.result.checks import Retest, TermTest
from reportgen.result.model import Model
from reportgen.wording import digits
from reportgen.wording.digits import significant
from reportgen.wording.grammar import agree, capitalised, counted, listed, when
from reportgen.wording.message import Message, message
from reportgen.wording.vocabulary import Vocabulary

_KEPT = "No row has been dropped: unless there is a recording error, both fits belong in the answer."


def _retested(retest: Retest, other: TermTest) -> str:
    before, after = digits.p_value(retest.own.p_value), digits.p_value(other.p_value)
    return f"{code(retest.name)} ({italic('p')} goes from {before} to {after})"


@message.register
def _fragile(facts: f.Fragile, model: Model, words: Vocabulary) -> Message:
    under_hc3 = [_retested(r, r.hc3) for r in facts.retests if r.fails_hc3]
    without = [_retested(r, r.without) for r in facts.retests if r.without and r.fails_without]
    turned, row = [code(r.name) for r in facts.retests if r.reverses], words.row(facts.row or 0)
    sentences = [
        when(under_hc3, f"The significance of {listed(under_hc3, 3)} does not survive HC3 standard errors."),
        when(without, f"The significance of {listed(without, 3)} does not survive the removal of {row}."),
        when(turned, f"Without {row}, the sign of {listed(turned, 3)} reverses."),
    ]
    unsettled = f"Treat {agree(len(facts.retests), 'that result', 'those results')} as unsettled."
    return Message("A fragile conclusion", " ".join(filter(None, sentences)), unsettled)


def _how_far(rows: tuple[int, ...], scores: tuple[float, ...], words: Vocabulary) -> str:
    side = "above" if min(scores) > 0 else "below" if max(scores) < 0 else "from"
    ends = dict.fromkeys(digits.fixed(size, 1) for size in (min(map(abs, scores)), max(map(abs, scores))))
    who, size = capitalised(words.rows(rows)), " to ".join(ends)
    return f"{who} {agree(len(rows), 'lies', 'lie')} {size} standard errors {side} what the other rows predict."


@message.register
def _influential_rows(facts: c.InfluentialRows, model: Model, words: Vocabulary) -> Message:
    count = len(facts.rows)
    who = agree(count, "it", "them") if facts.are_outliers else words.rows(facts.rows)
    moves = (
        f"Without {who}, the coefficient of {code(facts.slope)} "
        f"goes from {significant(facts.value, 4)} to {significant(facts.value_without, 4)}."
    )
    return Message(
        agree(count, "An influential row", "Influential rows"),
        when(facts.are_outliers, _how_far(facts.rows, facts.scores, words) + " ") + moves,
        f"The estimate leans heavily on {counted(count, words.one, True)}.",
        _KEPT,
    )


@message.register
def _unusual_rows(facts: c.UnusualRows, model: Model, words: Vocabulary) -> Message:
    count = len(facts.rows)
    return Message(
        agree(count, "An outlier", "Outliers"),
        _how_far(facts.rows, facts.scores, words),
        f"No slope moves by as much as a standard error without {agree(count, 'it', 'them')}, and the residual "
        f"standard error goes from {significant(facts.sigma)} to {significant(facts.sigma_without)}.",
        _KEPT,
    )


@message.register
def _lone_support(facts: c.LoneSupport, model: Model, words: Vocabulary) -> Message:
    return Message(
        "A slope that rests on one row",
        f"Apart from {words.row(facts.row)}, every {words.one} has the same value of {words.of(facts.column).the}.",
        f"The fit passes through that row whatever its response, so the slope and its {italic('p')}-value say "
        "nothing about the others.",
        "Only rows at other values could show a relationship.",
    )


@message.register
def _self_fitted(facts: f.SelfFitted, model: Model, words: Vocabulary) -> Message:
    total = facts.total
    who = capitalised(words.rows(facts.rows)) if total == len(facts.rows) else counted(total, "row")
    return Message(
        "Leverage of 1",
        f"{who} {agree(total, 'has', 'have')} leverage 1: "
        f"the model fits {agree(total, 'it', 'each')} exactly, whatever its response.",
        "Studentized residuals, Cook’s distances and HC2 or HC3 errors that depend on such a row are undefined.",
    )
