"""The appendix on methods, the conventions that this report used, and versions."""

import platform
from functools import cache
from importlib.metadata import version

from reportgen.document import Block, Items, Paragraph, Section, bold, code, italic
from reportgen.result.descent_record import Descent
from reportgen.result.model import Model
from reportgen.sections.context import Context, joined
from reportgen.version import __version__
from reportgen.wording import digits
from reportgen.wording.digits import fixed, precise
from reportgen.wording.grammar import listed, when
from reportgen.wording.standard_errors import error_conventions, error_methods

_LOSSES = {
    "mse": "The loss is the mean squared error, whose gradient has a factor 2. "
    "A course that halves the loss takes the same steps at twice the rate.",
    "half_mse": "The loss is half the mean squared error. "
    "With the whole of it the gradient has a factor 2, and half the rate takes the same steps.",
}


def methods(context: Context) -> list[Section]:
    """What was assumed, why another program may print other numbers, and what made the report."""
    descent, checksum = _lead_descent(context), context.result.data.checksum
    levels = listed(list(dict.fromkeys(map(context.words.level, context.models))))
    text = joined(
        "Coefficients are fitted by least squares through a QR factorisation.",
        f"Tests are two-sided and, like the {levels} intervals, use the {italic('t')} distribution.",
        *error_methods(context.models),
        "No adjustment is made for testing many coefficients.",
        _convergence(descent) if descent else "",
        "Row numbers count the data rows from 1, before any is left out.",
    )
    blocks: list[Block] = [Paragraph(text)]
    if differences := _conventions(context):
        blocks += [Paragraph(bold("If your number differs"), "lead-in"), Items(differences)]
    made = f"Made with reportgen {__version__} on Python {platform.python_version()}, {_versions()}"
    data = when(checksum, f"The data’s SHA-256 checksum is {code(checksum)}.")
    blocks.append(Paragraph(joined(f"{made}, with seed {context.spec.seed}.", data)))
    return [Section("methods", "Methods", blocks, "appendix")]


def _lead_descent(context: Context) -> Descent | None:
    descents = [model.descent for model in context.models if model.descent and context.shows("gradient_descent")]
    return max(descents, key=lambda descent: descent.illustration is not None, default=None)


def _convergence(descent: Descent) -> str:
    bound = f"every coefficient’s relative error below {digits.short(descent.tolerance)}"
    return f"Gradient descent counts as converged when its gradient bounds {bound}."


@cache
def _versions() -> str:
    return listed([f"{name} {version(name)}" for name in ("numpy", "statsmodels")])


def _conventions(context: Context) -> list[str]:
    models, lines = context.models, []
    if tested := next((model for model in models if not model.fit.is_perfect), None):
        lines += _of_statistics(tested)
        if context.shows("diagnostics"):
            reset = "RESET adds the squares and cubes of the fitted values"
            lines.append(f"Breusch–Pagan is Koenker’s studentised version, and {reset}.")
            if any(model.weights for model in models):
                lines.append(
                    f"With weights, the tests use the weighted residuals. In R’s lmtest, {code('bptest()')} tests the "
                    f"unweighted ones and {code('resettest()')} ignores the weights, so both print other values."
                )
    if descent := _lead_descent(context):
        lines.append(_LOSSES[descent.spec.loss])
    lines += error_conventions(models)
    if any(model.formula.has_poly for model in models):
        lines.append(f"{code('poly')} gives plain powers; R needs {code('raw = TRUE')} to match.")
    if any(model.tests and model.tests.categories and len(model.tests.anova) > 1 for model in models):
        lines.append("A category’s VIF is the generalised one, for all its levels together.")
    return lines


def _of_statistics(model: Model) -> list[str]:
    rmse = when(not model.weights, f", and is {precise(model.fit.rmse)} for {model.name}")
    return [
        "AIC and BIC count the error variance as a parameter, as R does. "
        f"statsmodels does not, and gives an AIC of {fixed(model.fit.aic_of_statsmodels, 1)} for {model.name}.",
        "The residual standard error divides RSS by its degrees of freedom. "
        f"RMSE, as in scikit-learn, divides by {italic('n')}{rmse}.",
    ]
