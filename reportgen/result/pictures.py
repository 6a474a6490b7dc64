"""The numbers behind each picture of a model. A response that is a logarithm is given on the data's own scale."""

from dataclasses import dataclass

from reportgen.arrays import Array


@dataclass(frozen=True)
class Coverage:
    """How many of the rows are used: some at random, and some added for being extreme or rare."""

    random: int
    added: int
    total: int

    @property
    def is_sample(self) -> bool:
        return self.random + self.added < self.total


@dataclass(frozen=True, eq=False)
class Series:
    """Points, or the vertices of a line."""

    x: Array
    y: Array
    rows: Array | None = None  # the number of each point's row, where one may be labelled


@dataclass(frozen=True, eq=False)
class Band:
    """The ends of an interval at each place along a curve."""

    low: Array
    high: Array


@dataclass(frozen=True, eq=False)
class CurvePicture:
    """The fit along one predictor. Any others, and the points, are set to their typical values."""

    column: str
    is_straight: bool
    points: Series
    curve: Series
    mean_band: Band | None
    case_band: Band | None  # for one new row
    coverage: Coverage


@dataclass(frozen=True, eq=False)
class SettingCurve:
    """The fit at one value of a second predictor, with the rows that have it if it marks a group."""

    setting: float
    curve: Series
    points: Series | None


@dataclass(frozen=True, eq=False)
class SettingsPicture:
    """The fit along one predictor, at a few settings of its partner."""

    column: str
    partner: str
    is_grouped: bool
    are_parallel: bool
    curves: tuple[SettingCurve, ...]
    other_points: Series | None
    coverage: Coverage


@dataclass(frozen=True, eq=False)
class MeansPicture:
    """The fitted value at each level of the only predictor."""

    column: str
    settings: tuple[float, ...]
    means: Array  # an estimate and the ends of its interval in each row
    points: Series  # the responses, and their levels' positions
    has_every_level: bool
    coverage: Coverage


@dataclass(frozen=True, eq=False)
class CoefficientsPicture:
    """The largest coefficients, each for a switch of level or for one standard deviation of its column."""

    positions: tuple[int, ...]
    values: Array  # an estimate and the ends of its interval in each row
    indicators: int  # how many of them are for a switch of level
    largest: int  # a position
    candidates: int


FitPicture = CurvePicture | SettingsPicture | MeansPicture | CoefficientsPicture


@dataclass(frozen=True, eq=False)
class LinePicture:
    """Points with a straight line over their range."""

    points: Series
    line: Series


@dataclass(frozen=True, eq=False)
class AddedVariables:
    """The response against a column, after the other columns are taken out of both. By position."""

    plots: dict[int, LinePicture]
    candidates: int
    coverage: Coverage


@dataclass(frozen=True, eq=False)
class ResidualPictures:
    """The four standard pictures. A trend needs enough points."""

    residuals: Series  # against the fitted values
    residual_trend: Series | None
    quantiles: Series
    spreads: Series  # the roots of the standardised residuals' sizes, against the fitted values
    spread_trend: Series | None
    leverage: Series  # the standardised residuals against it
    pinned: Series  # the rows of leverage 1, at their fitted values and zero; the other series lack them
    influential: tuple[int, ...]  # the rows to label in the last picture
    rank: int  # which sets the contours of Cook's distance
    coverage: Coverage


@dataclass(frozen=True, eq=False)
class ModelPictures:
    """A picture that would show nothing is absent."""

    fit: FitPicture | None
    shape: CurvePicture | SettingsPicture | None  # a curve or an interaction that the first cannot show
    added_variables: AddedVariables | None
    residuals: ResidualPictures | None
    labelled: tuple[int, ...] = ()  # the rows to label in every picture that has points
