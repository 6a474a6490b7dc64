"""The statsmodels script."""

from collections.abc import Callable

from reportgen.analysis.fitted import Fitted
from reportgen.data.dates import CENTURY
from reportgen.data.delimited import SPACES
from reportgen.formula.design import Coefficient
from reportgen.formula.expression import FUNCTIONS, Binary, Call, Expression, Name, Number, columns_in
from reportgen.scripts.recipe import Field, Recipe, as_number, is_ill_conditioned, literal, wrap
from reportgen.wording.grammar import when

_FORMATTED = r'''def formatted(cells, decimal):
    """Numbers with currency signs, thousands marks or brackets for negatives."""
    sign = np.where(cells.str.contains(r"^[^\d]*[-−–(]|-$"), -1, 1)
    cells = cells.str.replace(r"^[^\w\s?#-]\s*-$", "0", regex=True)
    cells = cells.str.replace("[%s'’ ]" % ".,".replace(decimal, ""), "", regex=True)
    found = cells.str.replace(",", ".").str.extract(r"(\d*\.?\d+(?:[eE][-+]?\d+)?)")
    return sign * pd.to_numeric(found[0])
'''


def python_script(recipe: Recipe) -> str:
    lines = [
        *when(recipe.is_glob, ["from glob import glob"]),
        "import numpy as np",
        "import pandas as pd",
        "import statsmodels.formula.api as smf",
        "",
    ]
    lines[-1:-1] = when(recipe.kind == "parquet", ["from pyarrow import parquet"])
    if any(field.conversion("formatted") for field in recipe.fields.values()):
        lines.append(_FORMATTED)
    lines += [f"data = pd.read_csv({literal(recipe.file)})"] if recipe.is_tidy else _read(recipe) + _columns(recipe)
    if recipe.drops_last:
        lines.append('data = data.dropna(how="all").iloc[:-1]  # the row of totals')
    if recipe.filter:
        present = [recipe.fields[name].identifier for name in columns_in(recipe.filter)]
        # pandas takes a missing value to be unequal to everything.
        guard = (
            f".dropna(subset={_list(present)})"
            if "!=" in (text := recipe.spell(recipe.filter, None, _dialect)) and "|" not in text
            else ""
        )
        lines.append(f"data = data{guard}.query({literal(text.replace('np.', ''))})")
    for number, model in enumerate(recipe.models, 1):
        lines += ["", *_fit(recipe, model, f"model{number}")]
    return "\n".join(lines)


def _list(texts: list[str], indent: int = 8) -> str:
    return (
        "["
        + ("\n" + " " * indent).join(line.rstrip() for line in wrap([literal(text) for text in texts], ", ", 30))
        + "]"
    )


def _read(recipe: Recipe) -> list[str]:
    file, reading = "path" if recipe.is_glob else literal(recipe.file), recipe.reading
    if not reading:
        call = f"pd.read_{recipe.kind}({file})"
        if recipe.kind == "parquet":
            call = f"parquet.read_table({file}).to_pandas(ignore_metadata=True)"
    else:
        options = [f"header=None, skiprows={reading.skip_rows}"]
        if reading.sheet:
            options += [f"sheet_name={literal(reading.sheet)}", 'engine="calamine"']
        else:
            options += [f"names=range({reading.width})", f"usecols=range({reading.width})"]
            options += when(
                reading.delimiter != ",",
                ['sep=r"\\s+"' if reading.delimiter == SPACES else f"sep={literal(reading.delimiter)}"],
            )
            options += [
                *when(reading.encoding != "utf-8", [f"encoding={literal(reading.encoding)}"]),
                "skipinitialspace=True",
            ]
        arguments = "\n    ".join(
            line.rstrip() for line in wrap([file, *options, "dtype=str", "keep_default_na=False"], ", ", 14)
        )
        call = f"pd.read_{'excel' if reading.sheet else 'csv'}({arguments})"
    lines = [
        f"raw = pd.concat([{call}\n    for path in sorted(glob({literal(recipe.file)}))], ignore_index=True)"
        if recipe.is_glob
        else f"raw = {call}"
    ]
    if reading:
        lines.append('raw = raw.apply(lambda cells: cells.str.split().str.join(" "))')
        merged = [position + reading.margin for position in reading.merged]
        lines += when(merged, [f'raw[{merged}] = raw[{merged}].replace("", np.nan).ffill()  # merged cells'])
    elif recipe.kind != "parquet":
        lines.append(lines[0].replace("raw", "codes", 1).replace(call, f"{call[:-1]}, convert_categoricals=False)"))
    return lines + [
        f"raw = raw[~raw[{position + reading.margin}].isin({_list(labels)})]  # not data"
        for position, labels in recipe.labels.items()
        if reading
    ]


def _columns(recipe: Recipe) -> list[str]:
    def cells(field: Field) -> str:
        if recipe.reading:
            return f"raw[{field.position + recipe.reading.margin}]"
        is_coded = recipe.kind != "parquet" and field.column.kind == "number"
        return f"{'codes' if is_coded else 'raw'}.iloc[:, {field.position}]"

    lines, plain = [], []
    for field in recipe.fields.values():
        column, source = field.column, cells(field)
        if column.is_category and not recipe.reading:
            source += '.astype("string").str.strip().astype(object)'
        if field.missing and (recipe.reading or column.is_category):
            source += f".replace({_list(field.missing)}, np.nan)"
        if column.is_category:
            pairs = ", ".join(f"{literal(old)}: {literal(new)}" for old, new in field.respellings.items())
            source += when(pairs, f"\\\n    .replace({{{pairs}}})")
        elif date := field.conversion("date"):
            order = when(field.date_format.startswith("%d"), ", dayfirst=True")
            source = (
                f'(pd.to_datetime({source}, format="mixed", errors="coerce",\n    utc=True{order}) - '
                f'pd.Timestamp("{date.cells[0]}", tz="UTC")) / pd.Timedelta(days=1)'
            )
        elif field.conversion("formatted"):
            source = f"formatted({source}, {literal('.,'[column.convention])})"
        elif recipe.reading and not field.missing:
            plain.append(f"{field.position + recipe.reading.margin}: {literal(field.identifier)}")
            continue
        else:
            source = f'pd.to_numeric({source}, errors="coerce").astype(float)'
        target = f"data[{literal(field.identifier)}]"
        lines.append(
            f"{target} = {source}" + when(field.codes_for_missing, f".replace([{field.codes_for_missing}], np.nan)")
        )
        if field.century_fix is not None:
            lines.append(f"{target} -= {CENTURY} * ({target} >= {field.century_fix})  # years are 1930 to 2029")
    if not plain:
        return ["data = pd.DataFrame(index=raw.index)", *lines]
    names = "\n    ".join(line.rstrip() for line in wrap(plain, ", ", 10))
    return [
        f"numbers = {{{names}}}",
        "data = raw[list(numbers)].rename(columns=numbers)",
        'data = data.apply(pd.to_numeric, errors="coerce").astype(float)',
        *lines,
    ]


def _dialect(expression: Expression, part: Callable[[Expression], str]) -> str | None:
    def operand(inner: Expression) -> str:
        return part(inner) if isinstance(inner, Name) or part(inner).replace(".", "").isdigit() else f"({part(inner)})"

    match expression:
        case Call(function, argument) if function in FUNCTIONS:
            return f"np.{function}({part(argument)})"
        case Binary("^" | "and" | "or" as operator, left, right):
            # A whole-number column would overflow under a whole-number power.
            power = f"{right.value!r}" if operator == "^" and isinstance(right, Number) else operand(right)
            return operand(left) + {"^": "**", "and": " & ", "or": " | "}[operator] + power
    return None


def _is_standard(model: Fitted) -> bool:
    """Whether statsmodels' formulas give these same columns: no redundant ones, and no term without its margins."""
    present = {frozenset(term) for term in model.formula.terms} | (
        {frozenset[Expression]()} if model.formula.intercept else set()
    )
    margins = all(
        frozenset(term) - {v} in present for term in model.formula.terms for v in term if v in model.design.levels
    )
    return margins and not len(model.fit.redundant)


def _formula(recipe: Recipe, model: Fitted) -> list[str]:
    def numeric(variable: Expression) -> str:
        return as_number(variable, recipe.spell(variable, model, _dialect))

    def values(variable: Expression) -> str:
        return recipe.spell(variable.argument if isinstance(variable, Call) else variable, model, _dialect)

    def variable_text(variable: Expression) -> str:
        if variable not in model.design.levels:
            return numeric(variable)
        reference = recipe.reference(variable, model.design.levels[variable])
        return f"C({values(variable)}, Treatment({reference}))" if reference else f"C({values(variable)})"

    def column_text(coefficient: Coefficient) -> str:
        parts = zip(coefficient.term, coefficient.levels, strict=True)
        return ":".join(
            f"I(1 * ({values(v)} == {literal(level.label) if isinstance(v, Name) else level.value}))"
            if level
            else numeric(v)
            for v, level in parts
        )

    terms = [":".join(map(variable_text, term)) for term in model.formula.terms]
    if not _is_standard(model):
        terms = [column_text(model.design.coefficients[position]) for position in model.fit.kept[model.fit.intercept :]]
    terms = (terms or ["1"]) if model.formula.intercept else ["0", *terms]
    return wrap([f"{numeric(model.formula.response)} ~ {terms[0]}", *terms[1:]], " + ", 16)


def _fit(recipe: Recipe, model: Fitted, name: str) -> list[str]:
    selection = model.plan.selection
    lines, rows = [], "data"
    if model.census.left_out["missing"] or selection.weights or selection.cluster:
        needed = [recipe.fields[column].identifier for column in selection.needed]
        lines, rows = [f"rows = data.dropna(subset={_list(needed)})"], "rows"
    formula = "\n    ".join(literal(line) for line in _formula(recipe, model))
    call = f"smf.ols({formula}, {rows})"
    if selection.weights:
        weight = literal(recipe.spell(selection.weights, model, _dialect).replace("np.", ""))
        lines += [f"rows = rows[rows.eval({weight}) > 0]"]
        call = f"smf.wls({formula},\n    rows, weights=rows.eval({weight}))"
    options = when(is_ill_conditioned(model), ['method="qr"'])
    if selection.cluster:
        groups = f"pd.factorize(rows[{literal(recipe.fields[selection.cluster].identifier)}])[0]"
        options += ['cov_type="cluster"', f'use_t=True,\n    cov_kwds={{"groups": {groups}, "df_correction": False}}']
    elif model.error_kind != "classical":
        options += [f'cov_type="{model.error_kind}"', "use_t=True"]
    alpha = when(recipe.confidence != 0.95, f"alpha={1 - recipe.confidence:.4g}")
    fit = f".fit({', '.join(options)})" if not options else f"\\\n    .fit({', '.join(options)})"
    return [*lines, f"{name} = {call}{fit}", f"print({name}.summary({alpha}))"]
