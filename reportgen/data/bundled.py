"""The data sets that ship with reportgen."""

from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

from reportgen.spec.schema import ColumnSpec
from reportgen.spec.yaml_tree import Tree

_FOLDER = Path(str(files("reportgen.datasets")))


@dataclass(frozen=True)
class Bundled:
    """A data set that ships with reportgen: its file, where it is from, and its columns' settings."""

    name: str
    path: Path
    about: str
    source: str
    licence: str
    observation: str
    columns: dict[str, ColumnSpec]
    example: str


def bundled_names() -> list[str]:
    """The names of the bundled data sets, in order."""
    return sorted(path.stem for path in _FOLDER.glob("*.csv"))


def find_bundled(name: str) -> Bundled | None:
    """The bundled data set with this name in any case, if there is one."""
    name = name.casefold()
    if name not in bundled_names():
        return None
    keys = Tree((_FOLDER / f"{name}.yaml").read_text(encoding="utf-8"), name).value
    keys["columns"] = {column: ColumnSpec(**settings) for column, settings in keys["columns"].items()}
    return Bundled(name, _FOLDER / f"{name}.csv", **keys)
