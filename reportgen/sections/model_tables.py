"""A model's equation, coefficient table, answers and analysis of variance."""

from reportgen.document import Equation, Table, code, italic, once, sup
from reportgen.formula.design import DesignColumn
from reportgen.formula.expression import Binary, Expression, Name, Number, spell
from reportgen.result.model import Model
from reportgen.result.readings import Case
from reportgen.sections.context import Context, joined, key_of
from reportgen.wording import digits
from reportgen.wording.differences import f_clause
from reportgen.wording.digits import EQUALS, UNDEFINED, fixed, precise
from reportgen.wording.grammar import counted, in_quotes, listed, when
from reportgen.wording.standard_errors import error_note
from reportgen.wording.whole_model import R_SQUARED

_MOST_IN_EQUATION = 20
_MOST_IN_ANOVA = 30


def _symbol(variable: Expression) -> str:
    match variable:
        case Binary("^", base, Number(power)):
            return _symbol(base) + sup(digits.short(power))
        case Binary():
            return f"({spell(variable)})"
    return italic(spell(variable)) if isinstance(variable, Name) else spell(variable)


def _factors(column: DesignColumn) -> list[str]:
    parts = zip(column.term, column.levels, strict=True)
    return [italic(DesignColumn((v,), (level,)).name()) if level else _symbol(v) for v, level in parts]


def equation(model: Model) -> Equation:
    """The fitted equation, with its numbers."""
    parts = [f"predicted {_symbol(model.formula.response)} ="]
    for position in model.estimated[:_MOST_IN_EQUATION]:
        coefficient = model.coefficients[position]
        value = coefficient.estimate.value
        sign = ("− " if value < 0 else "+ ") if len(parts) > 1 else when(value < 0, "−")
        parts.append(sign + " × ".join([precise(abs(value), model.fit.equation_digits), *_factors(coefficient.column)]))
    return Equation(parts + when(len(model.estimated) > _MOST_IN_EQUATION, ["+ ⋯"]))


def coefficient_table(model: Model, context: Context) -> Table:
    """Each estimate with its error, test and interval, and the model's statistics in the note."""
    level, rows = context.words.level(model), []
    is_standardised = len(model.predictors) > 1 and model.formula.intercept
    for coefficient in model.coefficients:
        estimate = coefficient.estimate
        value, error, low, high = digits.together(estimate.value, estimate.std_error, estimate.low, estimate.high)
        test = [digits.statistic(estimate.statistic), digits.p_value(estimate.p_value)]
        standardised = when(coefficient.column.term, fixed(coefficient.standardised, 3))
        rows.append([code(coefficient.name), value, error, *test, low, high, *when(is_standardised, [standardised])])
    header = ["Term", "Estimate", "Std. error", italic("t"), italic("p"), f"Lower {level}", f"Upper {level}"]
    note = joined(
        "; ".join(_statistics(model)) + ".",
        error_note(model),
        _references(model, context),
        when(is_standardised, once("Std. coef. is the slope with both variables in standard deviations.")),
        when(any(UNDEFINED in row for row in rows), f"{UNDEFINED} marks what is undefined."),
    )
    unit = context.words.outcome(model).own.unit
    caption = f"Coefficients of {model.name}{when(unit, f'; the response is in {unit}')}."
    return Table(key_of(model, "coefficients"), caption, header + when(is_standardised, ["Std. coef."]), rows, note)


def _statistics(model: Model) -> list[str]:
    fit = model.fit
    statistics = [
        f"{italic('n')}{EQUALS}{digits.count(fit.n)}",
        f"{R_SQUARED}{EQUALS}{fixed(fit.r_squared, 4)}{when(not model.formula.intercept, ' (uncentred)')}",
    ]
    if fit.is_perfect:
        return statistics
    weight = when(model.weights, ", for a row of weight 1")
    statistics.append(f"adjusted {R_SQUARED}{EQUALS}{fixed(fit.adjusted_r_squared, 4)}")
    statistics.append(f"residual standard error{EQUALS}{precise(fit.sigma)} on {digits.count(fit.df)} df{weight}")
    if model.tests and model.tests.overall.is_defined:
        statistics.append(f_clause(model.tests.overall))
    return [*statistics, f"AIC{EQUALS}{fixed(fit.aic, 1)}", f"BIC{EQUALS}{fixed(fit.bic, 1)}"]


def _references(model: Model, context: Context) -> str:
    with_columns = {
        pair for column in model.design.coefficients for pair in zip(column.term, column.levels, strict=True)
    }
    references = [
        f"{in_quotes(first.label, 40)} for {code(context.words.of(variable).symbol)}"
        for variable, (first, *_) in model.design.levels.items()
        if (variable, first) not in with_columns
    ]
    return when(references, f"Reference: {listed(references)}.")


def answers_table(model: Model, context: Context) -> list[Table]:
    """The predictions and changes to more digits than the sentences give, to check against a textbook."""
    words, answers, outcome = context.words, model.answers, context.words.outcome(model)

    def case(values: Case) -> str:
        columns = context.result.data.columns
        return code(", ".join(f"{name} = {columns[name].show(value)}" for name, value in values.items()))

    def cells(*values: float) -> list[str]:
        return digits.together(*values, lead=1, digits=6)

    rows = []
    for one in answers.predictions:
        values = (one.mean.value, one.mean.low, one.mean.high, one.low, one.high)
        rows.append([case(one.given) if one.given else "A typical case", *cells(*values)])
        if outcome.log_base:
            rows.append([f"The same, as {code(outcome.spoken.symbol)}", *cells(*map(outcome.in_spoken_units, values))])
    for change in answers.changes:
        found, start = change.estimate, case(change.start) if change.start else "a typical case"
        moved = {name: value for name, value in change.end.items() if value != change.start.get(name)}
        blanks = when(answers.predictions, ["", ""])
        rows.append([f"From {start} to {case(moved)}", *cells(found.value, found.low, found.high), *blanks])
    header = ["Case", "Estimate", "CI lower", "CI upper", *when(answers.predictions, ["PI lower", "PI upper"])]
    own = outcome.own
    caption = f"Estimates of {code(own.symbol)}{when(own.unit, f' ({own.unit})')} from {model.name}, to more digits."
    level = words.level(model)
    note = f"CI is the {level} confidence interval"
    note += when(answers.predictions, f", and PI the {level} prediction interval for one new {words.one}") + "."
    return when(rows, [Table(key_of(model, "answers"), caption, header, rows, note)])


def anova_table(model: Model) -> list[Table]:
    """Sequential sums of squares, with VIFs where there are several terms."""
    fit, tests = model.fit, model.tests
    if not tests or not tests.anova or fit.is_perfect:
        return []

    def squares(value: float) -> str:
        shares_a_place = fit.tss < 1e7 * tests.residual_mean_square * fit.n
        return digits.together(tests.residual_mean_square, value, lead=1)[1] if shares_a_place else precise(value)

    rows = []
    for line in tests.anova[:_MOST_IN_ANOVA]:
        sums = [str(line.test.df), squares(line.sum_of_squares), squares(line.mean_square)]
        statistic = precise(line.test.statistic) if line.test.statistic > 1e6 else fixed(line.test.statistic, 2)
        test = [statistic, digits.p_value(line.test.p_value), precise(tests.vif[line.term], 3)]
        rows.append([code(model.design.term_names[line.term]), *sums, *test])
    if rest := tests.anova[_MOST_IN_ANOVA:]:
        df, total = sum(line.test.df for line in rest), sum(line.sum_of_squares for line in rest)
        rows.append([counted(len(rest), "more term"), str(df), squares(total), squares(total / df)])
    rows.append(["Residuals", digits.count(fit.df), squares(fit.rss), squares(tests.residual_mean_square)])
    rows.append(["Total", digits.count(fit.df + len(model.slopes)), squares(fit.tss)])
    header, note = ["Source", "df", "Sum of squares", "Mean square", italic("F"), italic("p")], ""
    if len(tests.anova) > 1:
        header.append("VIF")
        note = joined(
            once(
                "Each term is tested after those above it, so the order matters. "
                "VIF is the factor by which the other terms inflate a term’s variance."
            ),
            when(not model.formula.intercept, "With no intercept the VIFs are uncentred, and so run high."),
        )
    if tests.overall.is_wald:
        wald = f"Each {italic('F')} is a Wald test with the model’s own standard errors, not a ratio of mean squares"
        note = joined(
            f"{wald}; its denominator has {digits.count(model.test_df)} df.",
            when(
                any(line.test.has_too_few_clusters for line in tests.anova),
                "A term with more df than that has no test.",
            ),
            note,
        )
    filled = [(row + [""] * len(header))[: len(header)] for row in rows]
    caption = f"Analysis of variance for {model.name}."
    return [Table(key_of(model, "anova"), caption, header, filled, note, rule_before=len(rows) - 1)]
