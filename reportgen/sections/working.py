"""The appendix that works least squares, one F test and one t test by hand, with the report's own numbers."""

import numpy as np

from reportgen.analysis.model import ModelResult
from reportgen.document import (
    Block,
    Equation,
    Figure,
    Fraction,
    Matrix,
    Panel,
    Paragraph,
    Part,
    Section,
    bar,
    code,
    italic,
    reference,
    sub,
    sup,
)
from reportgen.figures import fit_plots
from reportgen.figures.style import HALF
from reportgen.regression.distributions import t_critical
from reportgen.sections.context import Context, points_note, sample_note
from reportgen.sections.descent_figures import term_axis
from reportgen.wording import digits
from reportgen.wording.digits import NBSP, precise, short
from reportgen.wording.grammar import counted, listed, when

_MOST_IN_MATRIX = 4
_MOST_DISTANCES = 60
X, Y, N, B, S = (italic(letter) for letter in "xynbS")
X_BAR, Y_BAR = bar(X), bar(Y)
SXX, SXY = S + sub(italic("xx")), S + sub(italic("xy"))
EQUALS = f"{NBSP}={NBSP}"


def working(context: Context) -> Section | None:
    def slopes(result: ModelResult) -> int:
        return len(result.model.fit.slopes)

    simple = next((result for result in context.results if slopes(result) == 1), None)
    multiple = min((result for result in context.results if slopes(result) > 1), key=slopes, default=None)
    parts = []
    if simple:
        parts.append(Section("worked-line", f"Least squares for {simple.model.name}", _line(simple, context)))
    if multiple:
        blocks = _normal_equations(multiple) + _plane(context)
        parts.append(Section("worked-matrix", f"The normal equations for {multiple.model.name}", blocks))
    if tested := next((result for result in (multiple, simple) if result and result.overall_test.is_defined), None):
        parts.append(
            Section(
                "worked-tests",
                f"Two tests for {tested.model.name}",
                _f_test(tested, context) + _t_test(tested, context),
            )
        )
    return Section("working", "The working", parts, "appendix") if parts else None


def _number(value: float) -> str:
    return short(value, 7)


def _operand(value: float) -> str:
    return f"({_number(value)})" if value < 0 else _number(value)


def _line(result: ModelResult, context: Context) -> list[Block]:
    model, fit = result.model, result.model.fit
    position, slope = int(fit.estimated[-1]), float(fit.coefficients[-1])
    w = italic("w") if model.is_weighted else ""
    x, y = model.design.names[position], context.words.of(model.formula.response).symbol
    names = f"Write {X} for the predictor {code(x)} and {Y} for the response {code(y)}"
    names += when(model.is_weighted, f", and {w} for the weight")
    opening = (
        f"{names}. A residual is the vertical distance from a point to the line ({reference('distances')}), "
        "and least squares picks the line with the smallest sum of their squares, RSS."
    )
    columns = (fit.factor.centred if fit.intercept else fit.factor.working()[0])[:, [position, -1]]
    sxx, sxy = float(columns[:, 0] @ columns[:, 0]), float(columns[:, 0] @ columns[:, 1])
    b0, b1 = B + sub("0"), B + sub("1")
    equations: list[list[Part]]
    if fit.intercept:
        mean_x, mean_y, total = fit.factor.means[position], fit.factor.means[-1], fit.factor.weight
        size = f"Σ{w}" if w else N
        equations = [
            [
                f"{X_BAR} =",
                Fraction(f"Σ{w}{X}", size),
                "=",
                Fraction(_number(mean_x * total), _number(total)),
                f"= {_number(mean_x)},",
                f"\u2003{Y_BAR} =",
                Fraction(f"Σ{w}{Y}", size),
                "=",
                Fraction(_number(mean_y * total), _number(total)),
                f"= {_number(mean_y)}",
            ],
            [
                f"{SXX} = Σ{w}({X} − {X_BAR}){sup('2')} = {_number(sxx)},",
                f"\u2003{SXY} = Σ{w}({X} − {X_BAR})({Y} − {Y_BAR}) = {_number(sxy)}",
            ],
            [f"{b1} =", Fraction(SXY, SXX), "=", Fraction(_number(sxy), _number(sxx)), f"= {_number(slope)}"],
            [
                f"{b0} = {Y_BAR} − {b1}{X_BAR}",
                f"= {_number(mean_y)} − {_operand(slope)} × {_operand(mean_x)}",
                f"= {_number(fit.coefficients[0])}",
            ],
        ]
    else:
        equations = [
            [
                f"{b1} =",
                Fraction(f"Σ{w}{X}{Y}", f"Σ{w}{X}{sup('2')}"),
                "=",
                Fraction(_number(sxy), _number(sxx)),
                f"= {_number(slope)}",
            ]
        ]
    equations.append(
        [
            f"RSS = Σ{w}({Y} − {when(fit.intercept, b0 + ' − ')}{b1}{X}){sup('2')} = "
            f"{_number(0 if fit.is_perfect else fit.rss)}"
        ]
    )
    points = model.sample.points(_MOST_DISTANCES)
    shown = points.positions[points.is_random]  # among so few, the extremes would pass for typical
    labels = (term_axis(result, position, context), context.words.axis(model.formula.response))
    arguments = ((model.system.x[shown, position], model.system.y[shown]), model.measures.fitted[shown], labels)
    panel = Panel(
        fit_plots.distances,
        arguments,
        (3.6, HALF[1]),
        "Each point is joined to the fitted line by a vertical segment, its residual.",
    )
    figure = Figure(
        "distances", "Residuals as distances to the line." + sample_note(len(shown), fit.n, "Points are"), [panel]
    )
    return [Paragraph(opening), *(Equation(parts) for parts in equations), figure]


def _normal_equations(result: ModelResult) -> list[Block]:
    model, fit = result.model, result.model.fit
    raw = fit.factor.shifted_to(np.zeros_like(fit.factor.shift))[:, int(not fit.intercept) :][:, [*fit.estimated, -1]]
    products, count = raw.T @ raw, _MOST_IN_MATRIX if fit.rank <= _MOST_IN_MATRIX else _MOST_IN_MATRIX - 1
    lengths = np.linalg.norm(raw, axis=0)
    products[np.abs(products) < 1e-13 * np.outer(lengths, lengths)] = 0  # rounding, where dummies never meet
    is_cut = count < fit.rank

    def matrix(values: list[list[float]], wide: bool = False) -> Matrix:
        rows = [[short(value, 6) for value in row] + when(wide and is_cut, ["⋯"]) for row in values[:count]]
        return Matrix(rows + when(is_cut, [["⋮"] * len(rows[0][:count]) + when(wide, ["⋱"])]))

    xt = italic("X") + sup("T") + when(model.is_weighted, italic("W"))
    names = listed(
        [code(model.design.names[position]) for position in fit.estimated[:count]]
        + when(is_cut, [f"{fit.rank - count} more"])
    )
    weights = when(model.is_weighted, f", and {italic('W')} holds the weights")
    text = (
        "With several predictors, setting each derivative of RSS to zero gives the normal equations "
        f"{xt}{italic('X')}{B}{EQUALS}{xt}{Y}, where "
        f"{italic('X')} has a column for each of {names}{weights}:"
    )
    parts: list[Part] = [
        matrix(products[:count, :count].tolist(), wide=True),
        matrix(fit.coefficients[:, None].tolist()),
        "=",
        matrix(products[:-1, -1:].tolist()),
    ]
    closing = (
        f"The report solves them through a QR factorisation of {italic('X')}, "
        f"since forming {xt}{italic('X')} loses digits."
    )
    return [Paragraph(text, "lead-in"), Equation(parts), Paragraph(closing)]


def _plane(context: Context) -> list[Block]:
    for result in context.results:
        model = result.model
        terms = model.formula.terms
        if len(terms) == 2 == len(model.fit.slopes) and not model.design.levels and len(model.formula.predictors) == 2:
            points, (first, second) = model.sample.points(2000), model.fit.estimated[-2:]
            shown = points.positions
            x, y = model.system.x[shown, first], model.system.x[shown, second]
            grid = np.meshgrid(np.linspace(x.min(), x.max(), 9), np.linspace(y.min(), y.max(), 9))
            *intercept, slope_x, slope_y = model.fit.coefficients
            heights = sum(intercept) + slope_x * grid[0] + slope_y * grid[1]
            labels = [
                model.design.names[first],
                model.design.names[second],
                context.words.of(model.formula.response).symbol,
            ]
            panel = Panel(
                fit_plots.plane,
                ((x, y, model.system.y[shown]), (*grid, heights), labels),
                (4.0, 2.8),
                "The fitted plane passes through the cloud of points.",
                three_d=True,
            )
            caption = (
                "With two predictors the fit is a plane, "
                f"here that of {model.name}. Residuals are vertical distances to it."
            )
            return [Figure("plane", caption + points_note(points), [panel])]
    return []


def _conclusion(p: float, context: Context, rejected: str, otherwise: str) -> str:
    level, null = digits.level(context.words.alpha), italic("H") + sub("0")
    if p < context.words.alpha:
        return f"{digits.p_clause(p)}, so {null} is rejected at the {level} level: {rejected}."
    return f"{digits.p_clause(p)}, so {null} is not rejected at the {level} level: {otherwise}."


def _hypotheses(null: str, alternative: str) -> str:
    return f"{italic('H')}{sub('0')}: {null}, against {italic('H')}{sub('1')}: {alternative}"


def _f_test(result: ModelResult, context: Context) -> list[Block]:
    fit, test, k = result.model.fit, result.overall_test, italic("k")
    claim = (
        _hypotheses("the slope is zero", "it is not")
        if test.df == 1
        else _hypotheses(f"all {k}{EQUALS}{test.df} slopes are zero", "at least one is not")
    )
    classical = when(result.model.error_kind != "classical", " It takes the errors to have equal variance.")
    parts: list[Part] = [
        f"{italic('F')} =",
        Fraction(
            f"(TSS − RSS) / {k if test.df > 1 else 1}",
            f"RSS / ({N} − {k if test.df > 1 else 1}{when(fit.intercept, ' − 1')})",
        ),
        "=",
        Fraction(
            f"({_number(fit.tss)} − {_number(fit.rss)}) / {test.df}", f"{_number(fit.rss)} / {digits.count(fit.df)}"
        ),
        f"= {precise(test.statistic, 5)}",
    ]
    about = "its mean" if fit.intercept else "zero"
    ending = _conclusion(
        test.p_value,
        context,
        "there is evidence that not every slope is zero"
        if test.df > 1
        else "there is evidence that the slope is not zero",
        "the data are compatible with no slope",
    )
    return [
        Paragraph(
            f"The overall {italic('F')} test is of {claim}.{classical} With TSS the sum "
            f"of squares of the response about {about},",
            "lead-in",
        ),
        Equation(parts),
        Paragraph(f"On {test.df} and {digits.count(fit.df)} degrees of freedom, {ending}"),
    ]


def _t_test(result: ModelResult, context: Context) -> list[Block]:
    model, fit = result.model, result.model.fit
    position = next(
        (p for p in fit.estimated[fit.intercept :].tolist() if model.inference.coefficients[p].is_tested), None
    )
    if position is None:
        return []
    estimate, beta, name = model.inference.coefficients[position], italic("β"), code(model.design.names[position])
    critical = t_critical(context.spec.confidence, fit.df)
    given = when(len(fit.slopes) > 1, ", given the other terms")
    ending = _conclusion(
        estimate.p_value,
        context,
        f"there is evidence that this coefficient is not zero{given}",
        f"the data are compatible with a coefficient of zero{given}",
    )
    parts: list[Part] = [
        f"{italic('t')} =",
        Fraction(B, f"SE({B})"),
        "=",
        Fraction(precise(estimate.value, 6), precise(estimate.std_error, 6)),
        f"= {precise(estimate.statistic, 5)}",
    ]
    return [
        Paragraph(
            f"The {italic('t')} test for the coefficient of {name} is of "
            f"{_hypotheses(f'{beta}{EQUALS}0', f'{beta}{NBSP}≠{NBSP}0')}:",
            "lead-in",
        ),
        Equation(parts),
        Paragraph(
            f"On {counted(fit.df, 'degree')} of freedom the two-sided critical "
            f"value is {precise(critical)} and {ending}"
        ),
    ]
