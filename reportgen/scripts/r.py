"""The R script."""

from reportgen.data.rows import runs_of
from reportgen.result.model import Model
from reportgen.scripts.recipe import GUARD, Recipe
from reportgen.scripts.spelling import Language, Speller
from reportgen.scripts.text import listing, literal, numeral, wrap
from reportgen.wording.grammar import when

_R = Language(power="^", spelling_of=lambda transform: transform.r, ordered_factor="factor({}, c({}))")


def r_script(recipe: Recipe) -> str:
    """A script that leaves each fit in `model1`, `model2` and so on, and prints it."""
    lines = _read(recipe)
    if recipe.filter:
        lines.append(f"data <- subset(data, {Speller(recipe, _R).spell(recipe.filter)})")
    for number, model in enumerate(recipe.models, 1):
        lines += ["", *_fit(recipe, model, f"model{number}")]
    return "\n".join(lines)


def _vector(texts: list[str]) -> str:
    return f"c({listing(map(literal, texts))})"


def _read(recipe: Recipe) -> list[str]:
    arguments = [literal(recipe.file), *when(recipe.renames, ["check.names = FALSE"])]
    if recipe.reads_own_file:
        arguments.append('na.strings = c("", "NA")')
    else:
        classes = listing(f'{literal(header)} = "character"' for header in recipe.text_headers)
        arguments += ['na.strings = ""', 'encoding = "UTF-8"', *when(classes, [f"colClasses = c({classes})"])]
        arguments += when(recipe.numbers_rows, ['row.names = "row"'])
    lines = [f"data <- read.csv({listing(arguments, 16)})"]
    if recipe.renames:
        lines.append(f"data <- data[{_vector([*recipe.headers.values()])}]")
        lines.append(f"names(data) <- {_vector([*recipe.identifiers.values()])}")
    for name in recipe.guarded:
        lines.append(f'data${name} <- sub("{GUARD}", "\\\\1", data${name})')
    for name, column in recipe.dates.items():
        lines.append(f'days <- as.numeric(as.POSIXct(data${name}, tz = "UTC")) / 86400')
        lines.append(f"data${name} <- days - {numeral(column.origin)}  # days since {column.show(0)}")
    if recipe.in_arithmetic:
        lines.append(f"for (name in {_vector(recipe.in_arithmetic)}) data[[name]] <- as.numeric(data[[name]])")
    return lines


def _rows(recipe: Recipe, model: Model) -> list[str]:
    """Lines that leave in `rows` those that a model asks for and that are complete; none if that is all of them."""
    lines = []
    if len(model.rows.dropped):
        numbers = listing(f"{a}:{b}" if b > a else str(a) for a, b in runs_of(model.rows.dropped))
        lines.append(f"rows <- data[!as.integer(rownames(data)) %in% c({numbers}), , drop = FALSE]")
    if model.rows.filter:
        lines.append(f"rows <- subset({'rows' if lines else 'data'}, {Speller(recipe, _R).spell(model.rows.filter)})")
    if needed := recipe.needed(model):
        lines.append(f"rows <- na.omit({'rows' if lines else 'data'}[{_vector(needed)}])")
    return lines


def _fit(recipe: Recipe, model: Model, name: str) -> list[str]:
    speller = Speller(recipe, _R, model.design.learnt)
    weights = model.weights and speller.number(model.weights)
    lines = _rows(recipe, model)
    steps = when(model.rows.weightless, [f"rows <- subset(rows, {weights} > 0)"])
    for column, levels in recipe.level_orders(model).items():
        steps.append(f"rows${column} <- factor(rows${column}, {_vector(levels)})")
    if steps and not lines:
        lines = ["rows <- data"]
    rows = "rows" if lines else "data"
    # Among redundant columns, R might drop another one than the report does.
    parts = speller.formula(model, column_by_column=len(model.estimated) < len(model.coefficients))
    formula = "\n    ".join(line.rstrip() for line in wrap(parts, " + ", 14))
    options = when(weights, [f"weights = {weights}"]) + when(model.fit.is_ill_conditioned, ["tol = 1e-13"])
    arguments = when(options, "\n    ") + ", ".join([rows, *options])
    fit = f"{name} <- lm({formula},{when(not options, ' ')}{arguments})"
    return [*lines, *steps, fit, *_tests(recipe, model, name, rows)]


def _tests(recipe: Recipe, model: Model, name: str, rows: str) -> list[str]:
    """The table of coefficients and the overall test, which summary() gives only for classical errors."""
    if model.error_kind == "classical":
        return [f"print(summary({name}))"]
    covariance = f'vcovHC({name}, "{model.error_kind}")'
    if model.cluster:
        covariance = f'vcovCL({name}, {rows}${recipe.identifiers[model.cluster]}, "HC1")'
    elif model.error_kind == "newey_west":
        covariance = f"NeweyWest({name}, lag = {model.lags}, prewhite = FALSE, adjust = TRUE)"
    df = when(model.cluster, f", df = {model.test_df}")
    lines = [f"v <- sandwich::{covariance}", f"print(lmtest::coeftest({name}, v{df}))"]
    if model.tests and (test := model.tests.overall).is_defined and test.df > 1 and not model.fit.is_ill_conditioned:
        slopes = when(model.formula.intercept, "[-1]")
        lines += [
            f"z <- na.omit(coef({name})){slopes} / sqrt(diag(v)){slopes}",
            f"wald <- sum(z * solve(cov2cor(v){when(slopes, '[-1, -1]')}, z)) / {test.df}",
            f'cat("Wald F", wald, "p", pf(wald, {test.df}, {test.df_residual}, lower.tail = FALSE), "\\n")',
        ]
    return lines
