"""The appendix on methods, the conventions that this report used, and versions."""

import platform
from functools import cache
from importlib.metadata import version

from reportgen.document import Block, Items, Paragraph, Section, bold, code, italic
from reportgen.regression.descent import TOLERANCE
from reportgen.sections.context import Context, joined
from reportgen.version import __version__
from reportgen.wording import digits
from reportgen.wording.digits import fixed, precise
from reportgen.wording.grammar import listed, when


def methods(context: Context) -> Section:
    text = joined(
        "Coefficients are fitted by least squares through a QR factorisation.",
        f"Tests are two-sided and, like the {context.words.level} intervals, use the {italic('t')} distribution.",
        "They assume that the model’s form is right and that rows are independent; "
        "classical errors also assume equal variance,",
        "and prediction intervals assume normal errors. No adjustment is made for testing many coefficients.",
        when(
            context.shows("gradient_descent"),
            "Gradient descent counts as converged when its gradient bounds every coefficient’s "
            f"relative error below {digits.short(TOLERANCE)}.",
        ),
        "Row numbers count the data rows from 1, before any is left out.",
    )
    blocks: list[Block] = [Paragraph(text)]
    if differences := _conventions(context):
        blocks += [Paragraph(bold("If your number differs"), "lead-in"), Items(differences)]
    checksum = context.analysis.data.checksum
    made = (
        f"Made with reportgen {__version__} on Python {platform.python_version()}, "
        f"{_versions()}, with seed {context.spec.seed}."
    )
    return Section(
        "methods",
        "Methods",
        [*blocks, Paragraph(joined(made, when(checksum, f"The data’s SHA-256 checksum is {code(checksum)}.")))],
        "appendix",
    )


@cache
def _versions() -> str:
    return listed([f"{name} {version(name)}" for name in ("numpy", "statsmodels")])


def _conventions(context: Context) -> list[str]:
    models = [result.model for result in context.results]
    tested = next((result for result in context.results if not result.model.fit.is_perfect), None)
    kinds = {model.error_kind for model in models}
    lines = []
    if tested:
        fit, name = tested.model.fit, tested.model.name
        lines += [
            "AIC and BIC count the error variance as a parameter, as R does. "
            f"statsmodels does not, and gives an AIC of {fixed(fit.aic - 2, 1)} for {name}.",
            (
                "The residual standard error divides RSS by its degrees of freedom. "
                f"RMSE, as in scikit-learn, divides by {italic('n')}"
            )
            + ("." if tested.model.is_weighted else f", and is {precise(tested.train_rmse)} for {name}."),
        ]
        if context.shows("diagnostics"):
            weighted = when(
                any(model.is_weighted for model in models), " With weights, the tests use the weighted residuals."
            )
            lines.append(
                "Breusch–Pagan is Koenker’s studentised version, "
                f"and RESET adds the squares and cubes of the fitted values.{weighted}"
            )
    if context.shows("gradient_descent"):
        half = (context.analysis.illustrated or context.results[0]).descent.spec.loss == "half_mse"
        lines.append(
            (
                "The loss is half the mean squared error. "
                "With the whole of it the gradient has a factor 2, and half the rate takes the same steps."
            )
            if half
            else (
                "The loss is the mean squared error, whose gradient has a factor 2. "
                "A course that halves the loss takes the same steps at twice the rate."
            )
        )
    if kinds - {"classical"}:
        cluster = when(
            "cluster" in kinds,
            f" Clustered errors are HC1 with the factor {italic('G')}/({italic('G')} − 1); "
            f"Stata tests them on {italic('G')} − 1 degrees of freedom.",
        )
        lines.append(
            f"Robust tests use {italic('t')} on the residual degrees of freedom, "
            f"where statsmodels uses the normal distribution.{cluster}"
        )
    if any(model.formula.has_poly for model in models):
        lines.append(f"{code('poly')} gives plain powers; R needs {code('raw = TRUE')} to match.")
    if any(result.factor_tests and len(result.anova) > 1 for result in context.results):
        lines.append("A category’s VIF is the generalised one, for all its levels together.")
    return lines
