"""YAML text to plain dicts, lists and strings, with the line of every key.

Scalars stay text, so that `no`, `1e-3` and `02134` mean what the schema says they mean.
"""

import re
from typing import Any

import yaml

from reportgen import limits
from reportgen.errors import KeyPath, Problem, Refusal, quoted, refusal

_Loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_CURLY_QUOTED = re.compile("^[“„‘]([^“”„‘’]*)[”“’]$")
_HINTS = (
    (r'"[^"]*\\', "In double quotes a backslash starts an escape. Write a Windows path in single quotes, or with /."),
    (r"^ *\t", "Indent with spaces, not tabs."),
    (r"(^\s*-|[:,\[])\s*[`%@*]", 'Put quotes around a value that starts with `, %, @ or *, as in unit: "%".'),
    (r"^\s*(-[^\s-]|\w+:[^\s/\\])", "Put a space after the dash or the colon."),
    (r":\s[^{]*:\s", "Put quotes around text that contains a colon."),
)


class Tree:
    """A YAML text's plain `value`, the `lines` of its keys, and the `problems` that did not stop the reading."""

    def __init__(self, text: str, file: str) -> None:
        self.file = file
        self.lines: dict[KeyPath, int] = {}
        self.problems: list[Problem] = []
        # Text pasted from a web page or a word processor is often indented with no-break spaces.
        text = text.replace("\u00a0", " ")
        self._source = re.split("\r\n|[\r\n\x85\u2028\u2029]", text)
        self._values = 0
        try:
            self._check_depth(text)
            root = yaml.compose(text, _Loader)
        except yaml.YAMLError as error:
            raise Refusal(self._explain(error)) from None
        self.value: Any = self._plain(root, ()) if root else None

    def _check_depth(self, text: str) -> None:
        """Composing recurses, so the depth is measured on the flat stream of events first."""
        depth = 0
        for event in yaml.parse(text, _Loader):
            if isinstance(event, yaml.CollectionStartEvent):
                depth += 1
            elif isinstance(event, yaml.CollectionEndEvent):
                depth -= 1
            limits.enforce(depth, limits.NESTING, "levels of nesting", where=self.file)

    def _explain(self, error: yaml.YAMLError) -> Problem:
        if not isinstance(error, yaml.MarkedYAMLError) or not error.problem_mark:
            return Problem("The spec contains a control character.", "Save it as plain text.", self.file)
        fix = "Check the indentation, and that every bracket and quote is closed."
        line = error.problem_mark.line
        for suspect in (line, error.context_mark.line if error.context_mark else line - 1):
            text = "".join(self._source[suspect : suspect + 1])[:500]
            if hint := next((hint for pattern, hint in _HINTS if re.search(pattern, text)), None):
                fix, line = hint, suspect
                break
        return Problem(f"This is not valid YAML: {error.problem}.", fix, f"{self.file}, line {line + 1}")

    def _plain(self, node: yaml.Node, path: KeyPath) -> Any:
        self._values += 1
        limits.enforce(self._values, limits.SPEC_VALUES, "values once aliases are expanded", where=self.file)
        limits.enforce(len(path), limits.NESTING, "levels of nesting", where=self.file)
        self.lines.setdefault(path, node.start_mark.line + 1)
        if isinstance(node, yaml.MappingNode):
            return self._mapping(node, path)
        if isinstance(node, yaml.SequenceNode):
            return [self._plain(item, (*path, index)) for index, item in enumerate(node.value)]
        return self._scalar(node, path)

    def _scalar(self, node: Any, path: KeyPath) -> str | None:
        if node.style:
            return str(node.value)
        if node.value in ("", "~", "null"):
            return None
        if path[-1:] in (("title",), ("course",), ("name",)):
            # "Homework #3" is a title, though YAML sees a comment in it.
            rest = self._rest_of_line(node)
            if re.match(r" +#\d", rest):
                return str(node.value) + rest.split(" # ")[0].rstrip()
        return _CURLY_QUOTED.sub(r"\1", node.value)

    def _rest_of_line(self, node: Any) -> str:
        return "".join(self._source[node.end_mark.line : node.end_mark.line + 1])[node.end_mark.column :]

    def _mapping(self, node: yaml.MappingNode, path: KeyPath) -> Any:
        own: dict[str, Any] = {}
        merged: dict[str, Any] = {}
        for key_node, value_node in node.value:
            line = key_node.start_mark.line + 1
            if not isinstance(key_node, yaml.ScalarNode):
                raise refusal("A key must be plain text.", "Remove the extra brackets.", f"{self.file}, line {line}")
            key = key_node.value
            if key in own:
                what = f"The key {quoted(key)} was already given on line {self.lines[(*path, key)]}."
                self.problems.append(Problem(what, "Join the two into one.", f"{self.file}, line {line}"))
            if node.flow_style and self._rest_of_line(key_node).lstrip()[:1] != ":":
                what = f"{quoted(key)} has no key: inside {{ }}, a comma ends a value."
                fix = "Put a list in [ ] and text in quotes, and write numbers with no comma."
                self.problems.append(Problem(what, fix, f"{self.file}, line {line}"))
            self.lines.setdefault((*path, key), line)
            value = self._plain(value_node, (*path, key))
            if key == "<<" and isinstance(value, dict):
                merged |= value
            elif "~" in key and len(node.value) == 1 and isinstance(value, str) and path[:1] == ("models",):
                return f"{key}:{value}"  # YAML splits the formula "y ~ a: b" at its colon
            else:
                own[key] = value
        return merged | own
