"""The intermediate numbers with which a fit can be worked by hand."""

from dataclasses import dataclass

from reportgen.arrays import Array
from reportgen.result.pictures import Coverage, Series


@dataclass(frozen=True, eq=False)
class WorkedLine:
    """The weighted sums of a model with one slope: about the means or, with no intercept, about zero."""

    weight: float
    sum_x: float
    sum_y: float
    mean_x: float
    mean_y: float
    sxx: float
    sxy: float
    points: Series
    fitted: Array
    coverage: Coverage


@dataclass(frozen=True, eq=False)
class NormalEquations:
    """XᵀX and Xᵀy, for the first few estimated columns."""

    products: Array
    right_side: Array


@dataclass(frozen=True, eq=False)
class Plane:
    """The fit of two numeric predictors, on a grid, with the points."""

    points: tuple[Array, Array, Array]
    grid: tuple[Array, Array, Array]
    coverage: Coverage


@dataclass(frozen=True)
class Working:
    """Each part is there if the model has that form."""

    line: WorkedLine | None
    normal_equations: NormalEquations | None
    plane: Plane | None
    critical_t: float
