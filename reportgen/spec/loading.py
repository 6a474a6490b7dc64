"""A file or a mapping to a validated spec, with every error at once."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from reportgen import limits
from reportgen.encoding import decode, read_bytes
from reportgen.errors import KeyPath, Problem, Refusal, quoted, refusal, suggestion
from reportgen.spec import schema
from reportgen.spec.schema import Spec
from reportgen.spec.yaml_tree import Tree

SPEC_SUFFIXES = (".yaml", ".yml")
_SECTIONS: dict[str, Any] = {
    "models": schema.ModelSpec,
    "columns": schema.ColumnSpec,
    "gradient_descent": schema.DescentSpec,
    "validation": schema.ValidationSpec,
    "output": schema.OutputSpec,
    "changes": schema.ChangeSpec,
    "standard_errors": schema.DependentErrors,
}
_EXAMPLES = {"data": "data: sales.csv", "models": "models: [price ~ area]", "formula": "formula: price ~ area"}
_PLAIN_WORDS = {
    "model_type": "keys with values",
    "dict_type": "keys with values",
    "list_type": "a list",
    "string_type": "text",
    "float_parsing": "a number, with a decimal point",
    "float_type": "a number",
    "int_parsing": "a whole number",
    "int_type": "a whole number",
    "bool_parsing": "true or false",
    "bool_type": "true or false",
}


@dataclass(frozen=True)
class Origin:
    """Where a spec came from: the base of its paths, and the lines for messages."""

    folder: Path
    file: Path | None = None
    lines: Mapping[KeyPath, int] = field(default_factory=dict)

    @contextmanager
    def locating(self) -> Iterator[None]:
        """Turns the keys that refusals name into the spec's file and lines."""
        try:
            yield
        except Refusal as error:
            raise Refusal(*map(self._locate, error.problems)) from None

    def _locate(self, problem: Problem) -> Problem:
        if problem.where:
            return problem
        key = problem.key
        line = next((self.lines[key[:end]] for end in range(len(key), 0, -1) if key[:end] in self.lines), None)
        name = "".join(f"[{part + 1}]" if isinstance(part, int) else f".{part}" for part in key).lstrip(".")
        parts = (str(self.file or ""), f"line {line}" if line else "", quoted(name).strip('"'))
        return replace(problem, where=", ".join(filter(None, parts)), key=())


def is_spec_file(source: str) -> bool:
    """Whether a path names a spec, and not data."""
    return Path(source).suffix.casefold() in SPEC_SUFFIXES


def make_spec(source: str, formulas: Sequence[str], keys: Mapping[str, Any]) -> tuple[Spec, Origin]:
    """The spec in a file, or one for a data file with formulas. Formulas and keys override the file's."""
    keys = {**keys, "models": [*formulas]} if formulas else keys
    if is_spec_file(source):
        return load_spec(Path(source), keys)
    if "models" not in keys:
        fix = f'Add one, as in reportgen {source} "y ~ x", or write a spec with reportgen init {source}.'
        raise refusal(f"{quoted(source)} is not a .yaml spec, so it needs a formula.", fix)
    origin = Origin(Path())
    return validate({"data": source, **keys}, origin), origin


def load_spec(path: Path, overrides: Mapping[str, Any] | None = None) -> tuple[Spec, Origin]:
    """The spec in a YAML file, with any keys overridden, and where it came from."""
    raw = read_bytes(path, limits.SPEC_BYTES + 1)
    limits.enforce(len(raw), limits.SPEC_BYTES, "bytes in this spec", "Is it a data file?", str(path))
    tree = Tree(decode(raw, str(path)), str(path))
    if not isinstance(tree.value, dict):
        fix = "A spec needs at least two lines, such as `data: sales.csv` and `models: [price ~ area]`."
        raise refusal("This is not a spec.", fix, str(path))
    origin = Origin(path.parent, path, tree.lines)
    return validate({**tree.value, **(overrides or {})}, origin, *tree.problems), origin


def validate(keys: Mapping[str, Any], origin: Origin, *earlier: Problem) -> Spec:
    """The spec with these keys, or a refusal with all their problems and the `earlier` ones."""
    keys = _without_blanks(dict(keys))
    problems = list(earlier)
    with origin.locating():
        try:
            spec = Spec.model_validate(keys)
        except ValidationError as error:
            problems += _explain(error, keys)
        if problems:
            raise Refusal(*sorted(problems, key=lambda problem: origin.lines.get(problem.key, 0))[:50])
    return spec


def _without_blanks(value: Any, key: str = "") -> Any:
    """A key left empty takes its default. In a case to predict, it is an error."""
    if isinstance(value, dict) and key not in ("predict", "changes"):
        return {k: _without_blanks(v, k) for k, v in value.items() if v is not None}
    if isinstance(value, list):
        return [_without_blanks(item, key) for item in value]
    return value


def _explain(error: ValidationError, keys: Any) -> list[Problem]:
    problems = []
    # A key that takes several kinds of value fails once per kind; these are joined into one message.
    expected: dict[KeyPath, list[str]] = {}
    for detail in error.errors():
        key, value = _follow(detail["loc"], keys)
        if detail["type"] == "extra_forbidden":
            problems.append(Problem(f"There is no key {quoted(key[-1])} here.", _key_hint(key), key=key))
        elif detail["type"] == "missing":
            name = str(detail["loc"][-1])
            fix = f"Add a line such as `{_EXAMPLES[name]}`." if name in _EXAMPLES else "Add it."
            problems.append(Problem(f"The key {quoted(name)} is missing.", fix, key=key))
        elif detail["type"] in ("too_long", "too_short"):
            what = detail["msg"].split(" after validation")[0].replace("Value", "This")
            problems.append(Problem(f"{what}.", key=key))
        else:
            wanted = _PLAIN_WORDS.get(detail["type"], detail["msg"].removeprefix("Input should be "))
            expected.setdefault(key, []).append(wanted.replace("'", ""))
    for key, kinds in expected.items():
        if any(len(other) > len(key) and other[: len(key)] == key for other in [*expected, *(p.key for p in problems)]):
            continue
        value = _follow(key, keys)[1]
        shown = {dict: "A set of keys", list: "A list", type(None): "An empty value"}.get(type(value)) or quoted(value)
        problems.append(Problem(f"{shown} is not valid here.", f"It should be {', or '.join(kinds)}.", key=key))
    return problems


def _follow(location: KeyPath, value: Any) -> tuple[KeyPath, Any]:
    """The part of pydantic's location that the user wrote, and the value there."""
    key: list[str | int] = []
    for part in location:
        in_list = isinstance(value, list) and isinstance(part, int) and part < len(value)
        if in_list or (isinstance(value, dict) and part in value):
            key.append(part)
            value = value[part]
    return tuple(key), value


def _key_hint(key: KeyPath) -> str:
    def names(section: Any) -> list[str]:
        return [info.alias or name for name, info in section.model_fields.items()]

    parents = key[:1] if key[0] == "columns" else key[:-1]
    section = next((_SECTIONS[str(part)] for part in reversed(parents) if part in _SECTIONS), Spec)
    word = str(key[-1])
    homes = {f"under `{name}`": other for name, other in _SECTIONS.items()} | {"at the top level": Spec}
    if home := next((place for place, other in homes.items() if word in names(other)), None):
        return f"It belongs {home}: check its indentation."
    return suggestion(word, names(section), "keys")
