"""The whole result of a spec."""

from dataclasses import dataclass

from reportgen.result.comparison import Comparison, SingleFit
from reportgen.result.data import DataFacts, Description
from reportgen.result.findings import Finding
from reportgen.result.model import Model
from reportgen.result.names import RowNames
from reportgen.spec.schema import Spec


@dataclass(frozen=True, eq=False)
class Result:
    """Everything that any format shows."""

    spec: Spec
    data: DataFacts
    description: Description
    models: tuple[Model, ...]
    featured: tuple[Model, ...]  # on page one: the first, and a preferred one or else the last
    comparison: Comparison
    singles: tuple[SingleFit, ...]
    names: RowNames | None = None
    offered_names: RowNames | None = None  # for the terminal alone: no file may have them

    def model(self, name: str) -> Model:
        return next(model for model in self.models if model.name == name)

    @property
    def agrees(self) -> bool:
        """Whether every cross-check passed."""
        return all(model.cross_check.agrees for model in self.models if model.cross_check)

    @property
    def findings(self) -> list[tuple[Finding, Model]]:
        """Those of all models, the most serious first."""
        found = [(finding, model) for model in self.models for finding in model.findings]
        return sorted(found, key=lambda pair: pair[0].rank)
