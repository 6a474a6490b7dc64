"""The statsmodels script."""

from dataclasses import replace

from reportgen.data.rows import runs_of
from reportgen.formula.expression import Binary, Expression, columns_in, is_condition, walk
from reportgen.result.model import Model
from reportgen.scripts.recipe import GUARD, Recipe
from reportgen.scripts.spelling import Language, Speller
from reportgen.scripts.text import listing, literal, numeral, wrap
from reportgen.wording.grammar import when

_PYTHON = Language(power="**", spelling_of=lambda transform: transform.python, ordered_factor="C({}, levels=[{}])")
_IMPORTS = ("import numpy as np", "import pandas as pd", "import statsmodels.formula.api as smf")


def python_script(recipe: Recipe) -> str:
    """A script that leaves each fit in `model1`, `model2` and so on, and prints it."""
    lines = [*_IMPORTS, "", *_read(recipe)]
    if recipe.filter:
        lines += _filter(recipe, recipe.filter, "data")
    for number, model in enumerate(recipe.models, 1):
        lines += ["", *_fit(recipe, model, f"model{number}")]
    return "\n".join(lines)


def _list(texts: list[str]) -> str:
    return f"[{listing(map(literal, texts))}]"


def _read(recipe: Recipe) -> list[str]:
    arguments = [literal(recipe.file)]
    if not recipe.reads_own_file:
        arguments += ["keep_default_na=False", 'na_values=""']
        arguments += when(recipe.text_headers, [f"dtype=dict.fromkeys({_list(recipe.text_headers)}, str)"])
        arguments += when(recipe.numbers_rows, ['index_col="row"'])
    lines = [f"data = pd.read_csv({listing(arguments, 16)})"]
    if recipe.renames:
        lines.append(f"data = data[{_list([*recipe.headers.values()])}]")
        lines.append(f"data = data.set_axis({_list([*recipe.identifiers.values()])}, axis=1)")
    for name in recipe.guarded:
        lines.append(f'data["{name}"] = data["{name}"].str.replace(r"{GUARD}", r"\\1", regex=True)')
    for name, column in recipe.dates.items():
        lines.append(f'days = (pd.to_datetime(data["{name}"]) - pd.Timestamp("1970")) / pd.Timedelta(days=1)')
        lines.append(f'data["{name}"] = days - {numeral(column.origin)}  # days since {column.show(0)}')
    return lines + when(
        recipe.in_arithmetic, [f"data = data.astype(dict.fromkeys({_list(recipe.in_arithmetic)}, float))"]
    )


def _filter(recipe: Recipe, condition: Expression, target: str) -> list[str]:
    if _is_false_where_unknown(condition):
        return [f"{target} = data[" + Speller(recipe, _PYTHON, column='data["{}"]').spell(condition) + "]"]
    # With these types a comparison with a missing value is unknown, as it is in R.
    types = (
        f'"{recipe.identifiers[name]}": "{"string[python]" if recipe.columns[name].is_category else "Float64"}"'
        for name in columns_in(condition)
    )
    return [
        "# A missing value passes no comparison.",
        f"cells = data.astype({{{listing(types)}}})",
        f"{target} = data[" + Speller(recipe, _PYTHON, column='cells["{}"]').spell(condition) + "]",
    ]


def _is_false_where_unknown(condition: Expression) -> bool:
    """To NumPy a missing value is unequal to everything, and a comparison with it counts as zero."""
    match condition:
        case Binary("and" | "or", left, right):
            return _is_false_where_unknown(left) and _is_false_where_unknown(right)
        case Binary(operator, left, right) if operator != "!=":
            return not any(map(is_condition, (*walk(left), *walk(right))))
    return False


def _has_our_columns(model: Model) -> bool:
    """Whether statsmodels' formulas give these same columns: no redundant ones, and no term without its margins."""
    present = {frozenset(term) for term in model.formula.terms}
    if model.design.baselines:
        present.add(frozenset())
    has_margins = all(
        frozenset(term) - {v} in present for term in model.formula.terms for v in term if v in model.design.levels
    )
    return has_margins and len(model.estimated) == len(model.coefficients)


def _rows(recipe: Recipe, model: Model) -> list[str]:
    """Lines that leave in `rows` those that a model asks for and that are complete; none if that is all of them."""
    lines = _filter(recipe, model.rows.filter, "rows") if model.rows.filter else []
    if len(model.rows.dropped):
        numbers = listing(f"*range({a}, {b + 1})" if b > a else str(a) for a, b in runs_of(model.rows.dropped))
        lines.append(f'rows = {"rows" if lines else "data"}.drop(index=[{numbers}], errors="ignore")')
    if needed := recipe.needed(model):
        lines.append(f"rows = {'rows' if lines else 'data'}.dropna(subset={_list(needed)})")
    return lines


def _fit(recipe: Recipe, model: Model, name: str) -> list[str]:
    speller = Speller(recipe, _PYTHON, model.design.learnt)
    weights = model.weights and replace(speller, column='rows["{}"]').number(model.weights)
    lines = _rows(recipe, model)
    steps = when(model.rows.weightless, [f"rows = rows[{weights} > 0]"])
    for column, levels in recipe.level_orders(model).items():
        steps.append(f'rows = rows.astype({{"{column}": pd.CategoricalDtype({_list(levels)})}})')
    if not lines and (steps or weights or model.cluster):
        lines = ["rows = data"]
    parts = speller.formula(model, column_by_column=not _has_our_columns(model))
    formula = "\n    ".join(map(literal, wrap(parts, " + ", 16)))
    call = f"smf.ols({formula}, {'rows' if lines else 'data'})"
    if weights:
        call = f"smf.wls({formula},\n    rows, weights={weights})"
    options = when(model.fit.is_ill_conditioned, ['method="qr"'])
    if model.cluster:
        groups = f'pd.factorize(rows["{recipe.identifiers[model.cluster]}"])[0]'
        options += ['cov_type="cluster"', f'use_t=True,\n    cov_kwds={{"groups": {groups}}}']
    elif model.error_kind == "newey_west":
        options += ['cov_type="HAC"', f'use_t=True,\n    cov_kwds={{"maxlags": {model.lags}, "use_correction": True}}']
    elif model.error_kind != "classical":
        options += [f'cov_type="{model.error_kind}"', "use_t=True"]
    alpha = when(model.confidence != 0.95, f"alpha={1 - model.confidence:.4g}")
    fit = when(options, "\\\n    ") + f".fit({', '.join(options)})"
    return [*lines, *steps, f"{name} = {call}{fit}", f"print({name}.summary({alpha}))"]
