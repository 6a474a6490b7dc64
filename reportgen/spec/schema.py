"""The spec's keys, types and defaults. The descriptions feed the JSON Schema."""

import json
from numbers import Real
from typing import Annotated, Any, Literal, get_args

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, model_validator
from pydantic_core import PydanticCustomError

from reportgen import limits
from reportgen.spec.user_text import unstyled

Format = Literal["html", "pdf", "docx", "json", "csv"]
FORMATS: tuple[Format, ...] = get_args(Format)
SectionName = Literal[
    "data", "diagnostics", "comparison", "gradient_descent", "cross_check", "working", "methods", "code"
]
ErrorKind = Literal["classical", "HC0", "HC1", "HC2", "HC3"]


def _as_text(value: Any) -> Any:
    """Numbers, truth values and dates from Python, NumPy's among them, as they would be typed."""
    is_scalar = isinstance(value, Real) or hasattr(value, "isoformat") or getattr(value, "shape", None) == ()
    return str(value) if is_scalar else value


def _any_case(choices: tuple[str, ...]) -> BeforeValidator:
    spellings = {choice.casefold(): choice for choice in choices}
    return BeforeValidator(lambda value: spellings.get(value.casefold(), value) if isinstance(value, str) else value)


def _one_or_more(item: Any, split: bool = False) -> Any:
    """A list whose brackets may be left out: around a single item or, with `split`, around "a, b"."""

    def wrap(value: Any) -> Any:
        if split and isinstance(value, str):
            return value.split(", ")
        return value if isinstance(value, list | tuple) else [value]

    return BeforeValidator(wrap, json_schema_input_type=list[item] | item)


# A path must stay as it is to be found. Any other text may be printed in the report.
PathText = Annotated[str, BeforeValidator(_as_text, json_schema_input_type=str | float | bool)]
Text = Annotated[PathText, AfterValidator(unstyled)]
Rate = Annotated[float, Field(gt=0, le=1e12)]
Start = Annotated[float, Field(ge=-limits.LARGEST_VALUE, le=limits.LARGEST_VALUE)]
Confidence = Annotated[float, Field(ge=0.5, le=0.9999)]
TypedCase = dict[Text, Text]
Texts = Annotated[list[Text], _one_or_more(Text, split=True)]
Rates = Annotated[list[Rate], _one_or_more(Rate, split=True)]
TypedCases = Annotated[list[TypedCase], _one_or_more(TypedCase)]
SectionNames = Annotated[list[SectionName], _one_or_more(SectionName, split=True)]
AnyCaseFormat = Annotated[Format, _any_case(FORMATS)]
DateOrder = Literal["dmy", "mdy", "ymd"]


class _Keys(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class ColumnSpec(_Keys):
    """How to read one column, and how to speak of it."""

    label: Text | None = Field(None, description="What the column measures, as it would read inside a sentence.")
    unit: Text | None = Field(None, description="For example kg, $1000 or %.")
    type: Literal["number", "category", "date"] | None = Field(None, description="Overrides the type that is found.")
    reference: Text | None = Field(None, description="The level that the others are compared with.")
    order: Texts | None = Field(None, description="The levels in order; the first is the reference.")
    missing: Texts | None = Field(None, description="Cells that mean no value.")
    zero: Texts = Field([], description="Cells that mean 0, such as None or a dash.")
    decimal: Literal["point", "comma"] | None = Field(None, description="The decimal mark, where cells leave it open.")
    date_order: DateOrder | None = Field(None, description="Which comes first, where cells leave it open.")


class DescentSpec(_Keys):
    """The settings of gradient descent."""

    learning_rate: Literal["auto", "cross_validate"] | Rate = Field("auto", description="The size of a step.")
    compare_rates: Rates = Field([], max_length=8, description="Rates to draw.")
    steps: int | None = Field(None, ge=0, le=limits.STEPS, description="Exactly this many updates.")
    start: Literal["zeros", "random"] | list[Start] = Field("zeros", description="Or one number per coefficient.")
    scale: bool = Field(True, description="Standardise the predictors.")
    loss: Literal["mse", "half_mse"] = Field("mse", description="The gradient of half_mse has no factor 2.")
    batch_size: Literal["all"] | Annotated[int, Field(ge=1)] = Field("all", description="1 is online learning.")
    shuffle: bool = Field(False, description="Shuffle the rows before each pass.")
    momentum: Literal["auto"] | Annotated[float, Field(ge=0, lt=1)] = Field("auto", description="From 0 to below 1.")

    @property
    def is_automatic(self) -> bool:
        """Whether reportgen chooses both the rate and the number of steps."""
        return self.learning_rate == "auto" and self.steps is None


class DependentErrors(_Keys):
    """Standard errors that allow for errors that are alike within clusters of rows, or in neighbouring rows."""

    cluster: Text | None = Field(None, description="The column whose values define the clusters.")
    newey_west: int | None = Field(None, ge=0, description="The number of lags, over the used rows in file order.")

    @model_validator(mode="after")
    def _has_one_key(self) -> "DependentErrors":
        if (self.cluster is None) == (self.newey_west is None):
            raise PydanticCustomError(
                "one_key", "one of `cluster` with a column and `newey_west` with a number of lags"
            )
        return self


class ChangeSpec(_Keys):
    """Two cases, whose predictions are to be compared."""

    start: TypedCase = Field(alias="from")
    to: TypedCase


Changes = Annotated[list[ChangeSpec], _one_or_more(ChangeSpec)]
Terms = Annotated[list[Text], _one_or_more(Text), Field(min_length=1)]


class ModelSpec(_Keys):
    """One model, with the questions to ask of it."""

    formula: Text = Field(description="In R's notation, for example price ~ area + garage.")
    name: Text | None = Field(None, description="The model's heading.")
    weights: Text | None = Field(None, description="A column, or arithmetic on columns, for weighted least squares.")
    filter: Text | None = Field(None, description="A condition that this model's rows meet, beside the report's.")
    drop_rows: Texts = Field([], description="Rows that this model leaves out, beside the report's.")
    confidence: Confidence | None = Field(None, description="The level of this model's intervals and tests.")
    standard_errors: Annotated[ErrorKind, _any_case(get_args(ErrorKind))] | DependentErrors = "classical"
    predict: TypedCases = Field([], max_length=limits.CASES, description="New cases.")
    changes: Changes = Field([], max_length=limits.CASES, description="Differences between two cases.")
    tests: list[Terms] = Field([], max_length=limits.CASES, description="Each list of terms gets one joint F test.")
    note: Text | None = Field(None, description="Your own paragraph, in Markdown.")
    gradient_descent: DescentSpec | None = Field(None, description="Overrides the report's settings, key by key.")

    @model_validator(mode="before")
    @classmethod
    def _from_formula(cls, value: Any) -> Any:
        return {"formula": value} if isinstance(value, str) else value


class ValidationSpec(_Keys):
    """How rows are held out to test the models."""

    test_fraction: float = Field(0.25, gt=0, lt=1, description="The share of rows held out for testing.")
    folds: int = Field(10, ge=2, le=limits.FOLDS, description="The number of folds in cross-validation.")


def _switched(value: Any) -> Any:
    word = str(value).casefold()
    if word in ("true", "yes"):
        return {}
    return None if word in ("false", "no") else value


_OR_A_SWITCH = BeforeValidator(_switched, json_schema_input_type=ValidationSpec | bool | None)
SwitchedValidation = Annotated[ValidationSpec | None, _OR_A_SWITCH]


class OutputSpec(_Keys):
    """Which files are written, and where."""

    folder: PathText = Field("reports", description="Relative to the spec.")
    formats: Annotated[list[AnyCaseFormat], _one_or_more(Format, split=True)] = Field(["html", "pdf"], min_length=1)
    paper: Annotated[Literal["a4", "letter"], _any_case(("a4", "letter"))] = "a4"
    stylesheet: PathText | None = Field(None, description="A CSS file of your own, applied after the built-in styles.")


class Spec(_Keys):
    """A reportgen spec: the data to read and the models to fit."""

    data: PathText = Field(description="A bundled data set's name, a path with a suffix, or a glob.")
    models: Annotated[list[ModelSpec], _one_or_more(ModelSpec | str)] = Field(min_length=1, max_length=limits.MODELS)
    title: Text | None = None
    author: Text | None = None
    course: Text | None = None
    date: Text | None = None
    note: Text | None = Field(None, description="Your own introduction, in Markdown.")
    sheet: Text | None = Field(None, description="The sheet of a workbook.")
    header: list[Text] | None = Field(None, min_length=1, description="Column names, for a file that has none.")
    encoding: Text | None = Field(None, description="For text that is not UTF-8, UTF-16 or Windows-1252.")
    observation: Text | None = Field(None, description="What one row is, in the singular.")
    row_names: Text | None = Field(None, description="The column that names the rows; false turns off R's own names.")
    filter: Text | None = Field(None, description="Comparisons joined by and and or; other rows are left out.")
    drop_rows: Texts = Field([], description="Rows to leave out: numbers, ranges such as 17-23, or names.")
    keep_rows: Texts = Field([], description="Rows that are observations, though they look like totals or notes.")
    columns: dict[Text, ColumnSpec] = Field({}, description="Labels, units and types, by column name.")
    confidence: Confidence = Field(0.95, description="The level of every interval.")
    each_predictor: bool = Field(False, description="Also fit one simple regression per predictor.")
    gradient_descent: DescentSpec = DescentSpec()
    validation: SwitchedValidation = Field(None, description="A train/test split and k-fold cross-validation.")
    seed: int = Field(0, ge=0, lt=2**32, description="Fixes every random choice.")
    omit: SectionNames = Field([], description="Sections to leave out.")
    output: OutputSpec = OutputSpec()

    def descent_for(self, model: ModelSpec) -> DescentSpec:
        """The report's settings for gradient descent, with a model's own over them."""
        own = model.gradient_descent.model_dump(exclude_unset=True) if model.gradient_descent else {}
        return self.gradient_descent.model_copy(update=own)


def json_schema() -> str:
    """The JSON Schema of a spec, as text for editors."""
    return json.dumps({"$schema": "https://json-schema.org/draft/2020-12/schema", **Spec.model_json_schema()}, indent=2)
