import pytest

from tests import nist
from tests.support import column


@pytest.mark.parametrize("name", nist.CERTIFIED)
def test_certified_digits_through_the_command(name, tmp_path):
    fitted, certified = nist.run(name, tmp_path), nist.CERTIFIED[name]
    for_estimates, for_errors = (7, 7) if name == "Filip" else (13, 11.5)
    assert nist.correct_digits(column(fitted), certified["coefficients"]) >= for_estimates
    assert nist.correct_digits(column(fitted, "std_error"), certified["standard_errors"]) >= for_errors
    assert fitted["fit"]["r_squared"] == pytest.approx(float(certified["r_squared"]), rel=1e-9)
    assert fitted["cross_check"]["agrees"]
