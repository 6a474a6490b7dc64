"""Names for the array types that cross module borders."""

from collections.abc import Mapping
from typing import Any

from numpy.typing import NDArray

Array = NDArray[Any]
# Columns by name, as float64: a category holds its level's position, and NaN is a missing value.
Values = Mapping[str, Array]
