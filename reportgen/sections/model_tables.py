"""A model's equation, coefficient table and analysis of variance."""

import math

from reportgen.analysis.fitting.fitted import Case, Fitted
from reportgen.analysis.model import ModelResult
from reportgen.document import Equation, Table, code, italic, sup
from reportgen.formula.design import DesignColumn
from reportgen.formula.expression import Binary, Expression, Name, Number, spell
from reportgen.regression.inference import standardised
from reportgen.sections.context import Context, joined
from reportgen.wording import digits
from reportgen.wording.differences import f_clause
from reportgen.wording.digits import NBSP, UNDEFINED, fixed, precise
from reportgen.wording.grammar import counted, in_quotes, listed, when
from reportgen.wording.whole_model import R_SQUARED

_MOST_IN_EQUATION = 20
_MOST_IN_ANOVA = 30


def symbol(variable: Expression) -> str:
    if isinstance(variable, Binary) and variable.operator == "^" and isinstance(variable.right, Number):
        return symbol(variable.left) + sup(digits.short(variable.right.value))
    text = spell(variable)
    return italic(text) if isinstance(variable, Name) else f"({text})" if isinstance(variable, Binary) else text


def _product(coefficient: DesignColumn) -> str:
    parts = zip(coefficient.term, coefficient.levels, strict=True)
    return " × ".join(italic(DesignColumn((v,), (level,)).name) if level else symbol(v) for v, level in parts)


def equation(model: Fitted) -> Equation:
    """With more digits where terms cancel, so that it still gives the fitted values."""
    fit = model.fit
    cancelling = float(abs(fit.coefficients) @ abs(fit.factor.means[fit.estimated])) / math.sqrt(
        fit.tss / fit.factor.weight
    )
    figures = min(12, max(4, int(math.log10(max(cancelling, 1))) + 3))
    parts = [f"predicted {symbol(model.formula.response)} ="]
    for position in fit.estimated[:_MOST_IN_EQUATION].tolist():
        value, product = float(fit.estimates[position]), _product(model.design.coefficients[position])
        sign = ("− " if value < 0 else "+ ") if len(parts) > 1 else when(value < 0, "−")
        parts.append(sign + precise(abs(value), figures) + (f" × {product}" if product else ""))
    return Equation(parts + when(fit.rank > _MOST_IN_EQUATION, ["+ ⋯"]))


def error_note(model: Fitted) -> str:
    if model.error_kind == "cluster":
        return (
            f"Standard errors are clustered by {code(model.plan.selection.cluster)} "
            f"({digits.count(len(model.sums.clusters))} clusters)."
        )
    return "" if model.error_kind == "classical" else f"Standard errors are robust ({model.error_kind})."


def coefficient_table(result: ModelResult, context: Context) -> Table:
    model, fit, words = result.model, result.model.fit, context.words
    betas = standardised(fit) if len(model.formula.predictors) > 1 and fit.intercept else None
    rows = []
    for position, (name, e) in enumerate(zip(model.design.names, model.inference.coefficients, strict=True)):
        value, error, low, high = digits.together(e.value, e.std_error, e.low, e.high)
        statistic = fixed(e.statistic, 2) if abs(e.statistic) < 1e6 else digits.significant(e.statistic)
        rows.append([code(name), value, error, statistic, digits.p_value(e.p_value), low, high])
        if betas is not None:
            rows[-1].append(fixed(betas[position], 3) if position else "")
    header = [
        "Term",
        "Estimate",
        "Std. error",
        italic("t"),
        italic("p"),
        f"Lower {words.level}",
        f"Upper {words.level}",
    ]
    equals = f"{NBSP}={NBSP}"
    statistics = [
        f"{italic('n')}{equals}{digits.count(fit.n)}",
        f"{R_SQUARED}{equals}{fixed(fit.r_squared, 4)}" + ("" if fit.intercept else " (uncentred)"),
    ]
    if not fit.is_perfect:
        statistics += [
            f"adjusted {R_SQUARED}{equals}{fixed(fit.adjusted_r_squared, 4)}",
            f"residual standard error{equals}{precise(fit.sigma)} on {digits.count(fit.df)} df"
            + when(model.is_weighted, ", for a row of weight 1"),
        ]
        statistics += when(
            result.overall_test.is_defined,
            [f_clause(result.overall_test) + when(model.error_kind != "classical", " (classical)")],
        )
        statistics += [f"AIC{equals}{fixed(fit.aic, 1)}", f"BIC{equals}{fixed(fit.bic, 1)}"]
    references = [
        f"{in_quotes(levels[0].label, 40)} for {code(words.of(variable).symbol)}"
        for variable, levels in model.design.levels.items()
        if not any(
            levels[0] == dict(zip(c.term, c.levels, strict=True)).get(variable) for c in model.design.coefficients
        )
    ]
    note = joined(
        "; ".join(statistics) + ".",
        error_note(model),
        when(references, f"Reference: {listed(references)}."),
        context.once("beta", "Std. coef. is the slope with both variables in standard deviations.")
        if betas is not None
        else "",
        when(any(UNDEFINED in row for row in rows), f"{UNDEFINED} marks what is undefined."),
    )
    unit = words.outcome(model.formula.response).own.unit
    caption = f"Coefficients of {model.name}" + (f"; the response is in {unit}." if unit else ".")
    return Table(
        context.key(result, "coefficients"), caption, header + when(betas is not None, ["Std. coef."]), rows, note
    )


def answers_table(result: ModelResult, context: Context) -> Table | None:
    """The sentences round; these are the digits to check against a textbook."""
    model, words, answers = result.model, context.words, result.answers

    def case(values: Case) -> str:
        return code(", ".join(f"{name} = {model.columns[name].show(value)}" for name, value in values.items()))

    def cells(*values: float) -> list[str]:
        return digits.together(*values, lead=1, digits=6)

    outcome, rows = words.outcome(model.formula.response), []
    for p in answers.predictions:
        values = (p.mean.value, p.mean.low, p.mean.high, p.low, p.high)
        rows.append([case(p.given) if p.given else "A typical case", *cells(*values)])
        if outcome.log_base:
            rows.append([f"The same, as {code(outcome.spoken.symbol)}", *cells(*map(outcome.in_spoken_units, values))])
    for change in answers.changes:
        found, start = change.estimate, case(change.start) if change.start else "a typical case"
        moved = {name: value for name, value in change.end.items() if value != change.start.get(name)}
        rows.append([f"From {start} to {case(moved)}", *cells(found.value, found.low, found.high), "", ""])
    if not rows:
        return None
    header = ["Case", "Estimate", "CI lower", "CI upper", *when(answers.predictions, ["PI lower", "PI upper"])]
    own = outcome.own
    caption = f"Estimates of {code(own.symbol)}{when(own.unit, f' ({own.unit})')} from {model.name}, to more digits."
    note = f"CI is the {words.level} confidence interval"
    note += when(answers.predictions, f", and PI the {words.level} prediction interval for one new {words.one}") + "."
    return Table(context.key(result, "answers"), caption, header, [row[: len(header)] for row in rows], note)


def anova_table(result: ModelResult, context: Context) -> Table | None:
    fit = result.model.fit
    if not result.anova or fit.is_perfect:
        return None
    has_vif = len(result.anova) > 1

    def squares(value: float) -> str:
        return (
            digits.together(fit.rss / fit.df, value, lead=1)[1]
            if fit.tss < 1e7 * fit.rss / fit.df * fit.n
            else precise(value)
        )

    rows = [
        [
            code(row.term),
            str(row.test.df),
            squares(row.sum_of_squares),
            squares(row.sum_of_squares / row.test.df),
            precise(row.test.statistic) if row.test.statistic > 1000000.0 else fixed(row.test.statistic, 2),
            digits.p_value(row.test.p_value),
            *when(has_vif, [precise(result.vif[row.term], 3)]),
        ]
        for row in result.anova[:_MOST_IN_ANOVA]
    ]
    if rest := result.anova[_MOST_IN_ANOVA:]:
        df, total = sum(row.test.df for row in rest), sum(row.sum_of_squares for row in rest)
        rows.append([counted(len(rest), "more term"), str(df), squares(total), squares(total / df), "", "", ""])
    rows.append(
        ["Residuals", digits.count(fit.df), squares(fit.rss), squares(fit.rss / fit.df), "", "", *when(has_vif, [""])]
    )
    rows.append(["Total", digits.count(fit.n - fit.intercept), squares(fit.tss), "", "", "", *when(has_vif, [""])])
    note = ""
    if has_vif:
        note = context.once(
            "anova",
            "Each term is tested after those above it, so the order matters, and the tests are classical. "
            "VIF is the factor by which the other terms inflate a term’s variance.",
        )
        note = joined(note, when(not fit.intercept, "With no intercept the VIFs are uncentred, and so run high."))
    header = ["Source", "df", "Sum of squares", "Mean square", italic("F"), italic("p"), *when(has_vif, ["VIF"])]
    return Table(
        context.key(result, "anova"),
        f"Analysis of variance for {result.model.name}.",
        header,
        rows,
        note,
        rule_before=len(rows) - 1,
    )
