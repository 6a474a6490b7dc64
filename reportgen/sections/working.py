"""The appendix that works least squares by hand, with the report's own numbers."""

from reportgen.arrays import Array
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
    drawing,
    italic,
    reference,
    sub,
    sup,
)
from reportgen.figures import fit_plots
from reportgen.figures.style import HALF
from reportgen.result.model import Model
from reportgen.result.working import NormalEquations, WorkedLine
from reportgen.sections.context import Context, sample_note
from reportgen.sections.worked_tests import worked_tests
from reportgen.wording.digits import EQUALS, short, worked
from reportgen.wording.grammar import listed, when

X, Y, N, B, S = (italic(letter) for letter in "xynbS")
X_BAR, Y_BAR = bar(X), bar(Y)
B0, B1 = B + sub("0"), B + sub("1")
SXX, SXY = S + sub(italic("xx")), S + sub(italic("xy"))


def working(context: Context) -> list[Section]:
    """For the first model with one slope, and the smallest with more."""
    known = {model: model.working for model in context.models if model.working}
    lines = {model: own.line for model, own in known.items() if own.line}
    systems = {model: own.normal_equations for model, own in known.items() if own.normal_equations}
    simple, multiple = next(iter(lines), None), min(systems, key=lambda model: len(model.slopes), default=None)
    parts = []
    if simple:
        parts.append(Section("worked-line", f"Least squares for {simple.name}", _line(lines[simple], simple, context)))
    if multiple:
        blocks = _normal_equations(systems[multiple], multiple) + _plane(context)
        parts.append(Section("worked-matrix", f"The normal equations for {multiple.name}", blocks))
    tests = [section for model in (multiple, simple) if model for section in worked_tests(model, context)]
    return when(parts, [Section("working", "The working", parts + tests[:1], "appendix")])


def _operand(value: float) -> str:
    return f"({worked(value)})" if value < 0 else worked(value)


def _line(line: WorkedLine, model: Model, context: Context) -> list[Block]:
    (position,), w = model.slopes, when(model.weights, italic("w"))
    slope, response = model.coefficients[position].estimate.value, context.words.of(model.formula.response).symbol
    opening = (
        f"Write {X} for the predictor {code(model.coefficients[position].name)} and {Y} for the response "
        f"{code(response)}{when(w, f', and {w} for the weight')}. A residual is the vertical distance from a point to "
        f"the line ({reference('distances')}), and least squares picks the line with the smallest sum of their "
        "squares, RSS."
    )
    ratio: list[Part] = ["=", Fraction(worked(line.sxy), worked(line.sxx)), f"= {worked(slope)}"]
    equations: list[list[Part]] = [[f"{B1} =", Fraction(f"Σ{w}{X}{Y}", f"Σ{w}{X}{sup('2')}"), *ratio]]
    if model.formula.intercept:
        difference = f"= {worked(line.mean_y)} − {_operand(slope)} × {_operand(line.mean_x)}"
        equations = [
            *_sums(line, w),
            [f"{B1} =", Fraction(SXY, SXX), *ratio],
            [f"{B0} = {Y_BAR} − {B1}{X_BAR}", difference, f"= {worked(model.coefficients[0].estimate.value)}"],
        ]
    residual = f"{Y} − {when(model.formula.intercept, B0 + ' − ')}{B1}{X}"
    equations.append([f"RSS = Σ{w}({residual}){sup('2')} = {worked(model.fit.rss)}"])
    labels = (context.words.design_axis(model, position), context.words.axis(model.formula.response))
    alt = "Each point is joined to the fitted line by a vertical segment, its residual."
    panel = Panel(drawing(fit_plots.distances, line.points, line.fitted, labels), (3.6, HALF[1]), alt)
    figure = Figure("distances", "Residuals as distances to the line." + sample_note(line.coverage), [panel])
    return [Paragraph(opening), *map(Equation, equations), figure]


def _sums(line: WorkedLine, w: str) -> list[list[Part]]:
    def mean(letter: str, total: float) -> list[Part]:
        return [Fraction(f"Σ{w}{letter}", f"Σ{w}" if w else N), "=", Fraction(worked(total), worked(line.weight))]

    of_x: list[Part] = [f"{X_BAR} =", *mean(X, line.sum_x), f"= {worked(line.mean_x)},"]
    of_y: list[Part] = [f"\u2003{Y_BAR} =", *mean(Y, line.sum_y), f"= {worked(line.mean_y)}"]
    squares = f"{SXX} = Σ{w}({X} − {X_BAR}){sup('2')} = {worked(line.sxx)},"
    return [of_x + of_y, [squares, f"\u2003{SXY} = Σ{w}({X} − {X_BAR})({Y} − {Y_BAR}) = {worked(line.sxy)}"]]


def _normal_equations(system: NormalEquations, model: Model) -> list[Block]:
    shown = [model.coefficients[position] for position in model.estimated[: len(system.products)]]
    more = len(model.estimated) - len(shown)

    def vector(values: Array | list[float]) -> Matrix:
        return Matrix([[short(value, 6)] for value in values] + when(more, [["⋮"]]))

    rows = [[short(value, 6) for value in row] + when(more, ["⋯"]) for row in system.products]
    products = Matrix(rows + when(more, [["⋮"] * len(shown) + ["⋱"]]))
    x, xt = italic("X"), italic("X") + sup("T") + when(model.weights, italic("W"))
    names = listed([code(coefficient.name) for coefficient in shown] + when(more, [f"{more} more"]))
    weights = when(model.weights, f", and {italic('W')} holds the weights")
    text = (
        "With several predictors, setting each derivative of RSS to zero gives the normal equations "
        f"{xt}{x}{B}{EQUALS}{xt}{Y}, where {x} has a column for each of {names}{weights}:"
    )
    equation = Equation([products, vector([one.estimate.value for one in shown]), "=", vector(system.right_side)])
    closing = f"The report solves them through a QR factorisation of {x}, since forming {xt}{x} loses digits."
    return [Paragraph(text, "lead-in"), equation, Paragraph(closing)]


def _plane(context: Context) -> list[Block]:
    for model in context.models:
        if model.working and (plane := model.working.plane):
            labels = [
                *(model.coefficients[p].name for p in model.slopes),
                context.words.of(model.formula.response).symbol,
            ]
            alt = "The fitted plane passes through the cloud of points."
            panel = Panel(drawing(fit_plots.plane, plane.points, plane.grid, labels), (4.0, 2.8), alt, three_d=True)
            caption = f"With two predictors the fit is a plane, here that of {model.name}. "
            return [
                Figure(
                    "plane", caption + "Residuals are vertical distances to it." + sample_note(plane.coverage), [panel]
                )
            ]
    return []
