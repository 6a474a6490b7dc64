"""The R script."""

from collections.abc import Callable

from reportgen.analysis.fitted import Fitted
from reportgen.data.dates import CENTURY
from reportgen.data.delimited import SPACES
from reportgen.formula.expression import Binary, Call, Expression
from reportgen.scripts.recipe import Field, Recipe, as_number, is_ill_conditioned, literal, wrap
from reportgen.wording.grammar import when

_FORMATTED = r"""# Numbers with currency signs, thousands marks or brackets for negatives
formatted <- function(cells, decimal) {
  sign <- ifelse(grepl("^[^0-9]*(-|\u2212|\u2013|[(])|-$", cells), -1, 1)
  cells <- sub("^[^[:alnum:] ?#-] *-$", "0", cells)
  cells <- gsub(paste0("[", setdiff(c(".", ","), decimal), "' ]|\u2019"), "", cells)
  digits <- "^[^0-9.]*([0-9.]*[0-9]([eE][-+]?[0-9]+)?).*"
  sign * number(sub(digits, "\\1", sub(",", ".", cells)))
}"""
_READERS = {"parquet": "arrow::read_parquet({})", "stata": "haven::read_dta({})", "spss": "haven::read_sav({})"}
_ENCODINGS = {"utf-8": "UTF-8", "utf-16-le": "UTF-16LE"}
_EXCEL_DAYS_TO_1970 = 25569


def r_script(recipe: Recipe) -> str:
    if recipe.is_tidy:
        lines = [f'data <- read.csv({literal(recipe.file)}, na.strings = c("", "NA"))']
    else:
        lines = ["number <- function(cells) suppressWarnings(as.numeric(cells))"]
        lines += when(any(field.conversion("formatted") for field in recipe.fields.values()), [_FORMATTED])
        columns = [f"{field.identifier} = {_column(field, recipe)}" for field in recipe.fields.values()]
        lines += [
            *_read(recipe),
            "data <- data.frame(",
            *(f"  {line.rstrip()}" for line in wrap(columns, ", ", 0)),
            ")",
        ]
    for field in recipe.fields.values():
        cells = f"data${field.identifier}"
        lines += when(field.codes_for_missing, [f"{cells}[{cells} %in% c({field.codes_for_missing})] <- NA"])
        if field.century_fix is not None:
            lines.append(f"{cells} <- {cells} - {CENTURY} * ({cells} >= {field.century_fix})  # years are 1930 to 2029")
    if recipe.drops_last:
        lines.append("data <- head(data[rowSums(!is.na(data)) > 0, , drop = FALSE], -1)  # the totals")
    if recipe.filter:
        lines.append(f"data <- subset(data, {recipe.spell(recipe.filter, None, _dialect)})")
    for number, model in enumerate(recipe.models, 1):
        lines += ["", *_fit(recipe, model, f"model{number}")]
    return "\n".join(lines)


def _vector(texts: list[str]) -> str:
    return "c(" + "\n    ".join(line.rstrip() for line in wrap([literal(text) for text in texts], ", ", 30)) + ")"


def _read(recipe: Recipe) -> list[str]:
    file, reading = "path" if recipe.is_glob else literal(recipe.file), recipe.reading
    if not reading:
        call = _READERS[recipe.kind].format(file)
    elif reading.sheet and recipe.file.casefold().endswith(".ods"):
        call = (
            f"readODS::read_ods({file}, {literal(reading.sheet)}, "
            f"skip = {reading.skip},\n  col_names = FALSE, col_types = NA)"
        )
    elif reading.sheet:
        area = f"readxl::cell_limits(c({reading.skip + 1}, {reading.margin + 1}))"
        call = (
            f"readxl::read_excel({file}, {literal(reading.sheet)}, "
            f'col_names = FALSE,\n  range = {area}, col_types = "text")'
        )
    else:
        options = [f"skip = {reading.skip}", "header = FALSE", f"col.names = 1:{reading.width}", "flush = TRUE"]
        options += when(
            reading.delimiter != ",", [f"sep = {literal('' if reading.delimiter == SPACES else reading.delimiter)}"]
        )
        options += when(reading.has_bare_quotes, ['quote = ""'])
        options += [
            'colClasses = "character"',
            "na.strings = NULL",
            f"fileEncoding = {literal(_ENCODINGS.get(reading.encoding, reading.encoding.upper()))}",
        ]
        call = "read.csv(" + "\n  ".join(line.rstrip() for line in wrap([file, *options], ", ", 12)) + ")"
    lines = [
        f"raw <- do.call(rbind, lapply(Sys.glob({literal(recipe.file)}), function(path)\n  {call}))"
        if recipe.is_glob
        else f"raw <- {call}"
    ]
    if reading:
        lines.append('raw[] <- lapply(raw, function(cells) trimws(gsub("[[:space:]\\u00a0]+", " ", cells)))')
        for cells in (f"raw[[{position + 1}]]" for position in reading.merged):
            lines.append(f"{cells} <- {cells}[cummax(seq_len(nrow(raw)) * !is.na({cells}))]  # merged cells")
    return lines + [
        f"raw <- raw[!raw[[{position + 1}]] %in% {_vector(labels)}, ]  # not data"
        for position, labels in recipe.labels.items()
    ]


def _column(field: Field, recipe: Recipe) -> str:
    column, cells = field.column, f"raw[[{field.position + 1}]]"
    if column.is_category and not recipe.reading:
        cells = f"trimws({'as.character' if recipe.kind == 'parquet' else 'haven::as_factor'}({cells}))"
    for old, new in field.respellings.items():
        cells = f"ifelse(raw[[{field.position + 1}]] == {literal(old)}, {literal(new)},\n    {cells})"
    if column.is_category:
        return f"as.character(factor({cells}, exclude = {_vector(field.missing)}))"
    if field.missing:
        cells = f"replace({cells}, {cells} %in% {_vector(field.missing)}, NA)"
    if field.conversion("date"):
        return f"{_days(cells, field.date_format, recipe)} - {column.origin:.0f}"
    return (
        f"formatted({cells}, {literal('.,'[column.convention])})"
        if field.conversion("formatted")
        else f"number({cells})"
    )


def _days(cells: str, date_format: str, recipe: Recipe) -> str:
    if recipe.kind == "workbook" and date_format[:3] in ("", "%Y-"):
        return f"number({cells}) - {_EXCEL_DAYS_TO_1970}"
    if date_format:
        if "%d" not in date_format:
            cells, date_format = f'paste({cells}, "1")', date_format + " %d"
        if "%z" in date_format:
            cells = f'sub("(..):(..)$", "\\\\1\\\\2", sub("Z$", "+00:00", {cells}))'
        return f'as.numeric(as.POSIXct({cells}, "UTC", format = {literal(date_format)})) / 86400'
    if not recipe.reading:
        return f'as.numeric(as.POSIXct({cells}, tz = "UTC")) / 86400'
    return f'as.numeric(as.POSIXct(sub("T", " ", replace({cells}, {cells} == "", NA)), "UTC")) / 86400'


def _dialect(expression: Expression, part: Callable[[Expression], str]) -> str | None:
    if isinstance(expression, Binary) and expression.operator in ("and", "or"):
        return f"({part(expression.left)} {'&' if expression.operator == 'and' else '|'} {part(expression.right)})"
    return None


def _fit(recipe: Recipe, model: Fitted, name: str) -> list[str]:
    def variable_text(variable: Expression) -> str:
        if variable not in model.design.levels:
            return as_number(variable, recipe.spell(variable, model, _dialect))
        text, reference = (
            recipe.spell(variable, model, _dialect),
            recipe.reference(variable, model.design.levels[variable]),
        )
        if isinstance(variable, Call):
            return f"relevel({text}, as.character({reference}))" if reference else text
        return f"relevel(factor({text}), {reference})" if reference else text

    selection, formula = model.plan.selection, model.formula
    terms = [":".join(map(variable_text, term)) for term in formula.terms]
    terms = (terms or ["1"]) if formula.intercept else ["0", *terms]
    right = "\n  ".join(
        line.rstrip() for line in wrap([f"{variable_text(formula.response)} ~ {terms[0]}", *terms[1:]], " + ", 14)
    )
    options = when(is_ill_conditioned(model) and not len(model.fit.redundant), ["tol = 1e-13"])
    if selection.weights:
        weight = recipe.spell(selection.weights, model, _dialect)
        options += [f"weights = {weight}", f"subset = {weight} > 0"]
    cluster = recipe.fields[selection.cluster].identifier if selection.cluster else ""
    rows = f"data[!is.na(data${cluster}), ]" if cluster else "data"
    call = f"{name} <- lm({right}, " + ("\n  " if options or cluster else "") + ", ".join([rows, *options]) + ")"
    if model.error_kind == "classical":
        return [call, f"print(summary({name}))"]
    covariance = f'vcovCL({name}, ~{cluster}, "HC1")' if cluster else f'vcovHC({name}, "{model.error_kind}")'
    return [call, f"print(lmtest::coeftest({name}, sandwich::{covariance}))"]
