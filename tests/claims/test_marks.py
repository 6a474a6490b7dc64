"""The marks in pictures that have no axes to read them by, or that only guide the eye."""

import re

import numpy as np
import pytest
from matplotlib.figure import Figure

from reportgen.figures import data_plots, descent_plots, residual_plots
from reportgen.result.descent_record import Bowl, ClosingIn, Parabola
from reportgen.result.pictures import Coverage, ResidualPictures, Series
from tests.claims import phrases
from tests.claims.cases import these_cases
from tests.claims.page import only
from tests.claims.printed import NUMBER, assert_in_order

LABELS = ("x", "y")


@pytest.fixture
def axes():
    return Figure(figsize=(4, 3)).add_subplot()


def dashed(axes, style="--"):
    return [line.get_xydata().T for line in axes.lines if line.get_linestyle() == style]


def scaled(values):
    return (values - values.min()) / np.ptp(values)


def test_bars_rise_in_proportion_to_their_counts(axes):
    data_plots.histograms(axes, [data_plots.Distribution("x", np.array([1, 4, 2]), ("0", "9"))], 1)
    heights = only(axes.patches, "histogram").get_xy()[:8, 1]
    assert scaled(heights) == pytest.approx([0, 0.25, 0.25, 1, 1, 0.5, 0.5, 0])
    places = {text.get_text(): text.get_position()[0] for text in axes.texts}
    assert places["0"] < places["9"]


def test_a_scatter_lies_below_the_diagonal_with_the_first_variable_across(axes):
    values = np.array([[0, 0.2, 1], [0.7, 1, 0]])
    shown = [data_plots.Distribution(name, np.ones(2), ("0", "1")) for name in "ab"]
    data_plots.scatter_matrix(axes, shown, values, np.corrcoef(values))
    x, y = only(axes.lines, "cloud").get_xydata().T
    assert np.array([scaled(x), scaled(y)]) == pytest.approx(values)
    first, second = (patch.get_xy() for patch in axes.patches)
    assert x.max() < second[:, 0].min() and y.max() < first[:, 1].min()


@these_cases("rising", "falling")
def test_the_ends_of_each_distribution(case):
    panel = only(case.page.figure(phrases.SCATTER_MATRIX).panels, "panel")
    across = sorted((text for text in panel.texts if not text.is_rotated), key=lambda text: text.x)
    ends = [text.words for text in across if re.fullmatch(NUMBER, text.words)]
    assert_in_order(ends, [end for _, values in case.frame.items() for end in (values.min(), values.max())])


def test_the_tangents_touch_the_parabola(axes):
    grid, steps = np.linspace(-3, 3, 20), np.array([-2.0, -1, -0.5])
    descent_plots.parabola(axes, Parabola(0, Series(grid, grid**2), Series(steps, steps**2), 2 * steps, 0), 0, LABELS)
    for (x, y), at in zip(dashed(axes), steps[::2], strict=True):
        assert x.mean() == pytest.approx(at)
        assert y == pytest.approx(at**2 + 2 * at * (x - at))


def test_the_contours_span_the_bowl(axes):
    first, second = np.meshgrid(*[np.linspace(-1, 1, 21)] * 2)
    losses, path = 5 + first**2 + second**2, np.array([[1, 1], [0.5, 0.5]])
    descent_plots.contours(axes, Bowl(first, second, losses, path, np.array([7, 5.5]), np.zeros(2)), LABELS)
    levels = only(axes.collections, "set of contours").levels
    assert 5 < levels.min() < 5.5 and 6.5 < levels.max() < 7


@pytest.mark.parametrize("count", [1, 2])
def test_loss_curves_have_a_line_at_the_least_loss_and_a_legend_if_there_are_several(axes, count):
    runs = [(name, Series(np.arange(3), np.array([9.0, 4, 3]))) for name in "ab"[:count]]
    descent_plots.loss_curves(axes, runs, 2, LABELS)
    assert list(axes.lines[-1].get_ydata()) == [2, 2] and axes.get_yscale() == "log"
    assert bool(axes.get_legend()) == (count > 1)


def residual_pictures(data, trend=None):
    none = Series(np.empty(0), np.empty(0))
    return ResidualPictures(data, trend, data, data, trend, data, none, (), 3, Coverage(len(data.x), 0, len(data.x)))


def test_residuals_have_their_level_and_their_trend(axes):
    data, trend = Series(np.arange(3), np.array([1.0, -2, 1])), Series(np.arange(2), np.array([0.5, -0.5]))
    residual_plots.residuals(axes, residual_pictures(data, trend), LABELS, {})
    assert only(dashed(axes), "level")[1].tolist() == [0, 0]
    assert axes.lines[-1].get_ydata().tolist() == [0.5, -0.5]


@pytest.mark.parametrize(("style", "distance"), [("--", 0.5), (":", 1)])
def test_the_contours_of_cook_s_distance(axes, style, distance):
    residual_plots.leverage(axes, residual_pictures(Series(np.array([0.1, 0.4]), np.array([-1.0, 2]))), LABELS, {})
    assert len(dashed(axes, style)) == 2
    for leverage, residual in dashed(axes, style):
        assert residual**2 * leverage / (1 - leverage) / 3 == pytest.approx(distance)


def test_a_line_has_its_step_beside_it_unless_a_later_line_ends_there(axes):
    x = np.array([0.0, 1])
    lines = {step: Series(x, slope * x) for step, slope in {0: -10, 1: 5, 8: 9.99, 20: 10}.items()}
    descent_plots.closing_in(axes, ClosingIn(Series(x, 10 * x), lines, Coverage(2, 0, 2)), LABELS)
    assert {text.get_text(): text.get_position()[1] for text in axes.texts} == {"0": -10, "1": 5, "20": 10}
    assert only(dashed(axes, "-"), "last line")[1].tolist() == [0, 10]
