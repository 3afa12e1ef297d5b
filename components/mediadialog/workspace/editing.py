"""Changing a YAML file of the user's, with its comments and layout kept."""

from collections.abc import Mapping, MutableMapping
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap
from ruamel.yaml.error import YAMLError

from mediadialog.workspace.destinations import destination
from mediadialog.workspace.errors import ParameterError


def _yaml() -> YAML:
    yaml = YAML()
    yaml.width, yaml.preserve_quotes = 400, True
    yaml.indent(mapping=2, sequence=4, offset=2)
    yaml.representer.add_representer(
        type(None), lambda dumper, _: dumper.represent_scalar("tag:yaml.org,2002:null", "null")
    )
    return yaml


def edit_yaml(path: Path) -> CommentedMap:
    try:
        return _yaml().load(path)
    except YAMLError as error:
        raise ParameterError(f"{path} is not valid YAML: {error}") from None


def save_yaml(path: Path, values: Mapping[str, Any]) -> None:
    with destination(path) as draft:
        _yaml().dump(values, draft)


def one_line_rows(values: Mapping[str, Any]) -> CommentedMap:
    """A copy in which each row is written on one line."""
    copy = CommentedMap(
        {key: one_line_rows(value) if isinstance(value, Mapping) else value for key, value in values.items()}
    )
    if not any(isinstance(value, Mapping) for value in values.values()):
        copy.fa.set_flow_style()
    return copy


def parse_assignment(assignment: str) -> tuple[str, Any]:
    key, equals, value = assignment.partition("=")
    if not (key and equals):
        raise ParameterError(f"--set {assignment}: write KEY=VALUE, such as retrieval.scoring=tfidf.")
    try:
        return key.strip(), _yaml().load(value)
    except YAMLError:
        raise ParameterError(f"--set {assignment}: the value is not valid YAML. Quote it.") from None


def set_parameter(parameters: MutableMapping[str, Any], key: str, value: Any) -> None:
    *sections, leaf = key.split(".")
    for section in sections:
        parameters = parameters.setdefault(section, {})
        if not isinstance(parameters, MutableMapping):
            raise ParameterError(f"Cannot set {key}: '{section}' is a value, not a section.")
    if value is None and isinstance(parameters.get(leaf), Mapping):
        del parameters[leaf]  # how a row is dropped
    else:
        parameters[leaf] = value
