"""All of params.yaml, checked at once before any stage does any work."""

from collections.abc import Mapping
from typing import Any, TypeVar

from mediadialog.corpus.config import CorpusConfig, SourceConfig, SplitConfig, ValidationConfig
from mediadialog.evaluation.config import EvaluationConfig
from mediadialog.generation.config import GeneratorConfig
from mediadialog.retrieval.config import RetrievalConfig
from mediadialog.training.config import ComputeConfig
from mediadialog.workspace.errors import ParameterError
from mediadialog.workspace.paths import Workspace
from mediadialog.workspace.settings import Name, Settings, parse_settings, read_yaml

T = TypeVar("T")

_DEFAULTS = {"generators": ("generator_defaults", GeneratorConfig, {"links": "none"})}


class Parameters(Settings):
    sources: dict[Name, SourceConfig]
    corpus: CorpusConfig
    validation: ValidationConfig
    split: SplitConfig
    retrieval: RetrievalConfig
    generators: dict[Name, GeneratorConfig]
    evaluation: EvaluationConfig
    compute: ComputeConfig


def parse_parameters(values: Mapping[str, Any]) -> Parameters:
    values = dict(values)
    for section, (defaults_section, kind, required) in _DEFAULTS.items():
        defaults, rows = values.pop(defaults_section, None) or {}, values.get(section)
        if not isinstance(defaults, Mapping):
            raise ParameterError(f"params.yaml: {defaults_section} should hold keys and values.")
        if misplaced := required.keys() & defaults.keys():
            raise ParameterError(
                f"params.yaml: {defaults_section}.{misplaced.pop()} must be set in each row, for DVC."
            )
        parse_settings(kind, {**defaults, **required}, section=defaults_section)
        if isinstance(rows, Mapping):
            values[section] = {
                name: {**defaults, **row} if isinstance(row, Mapping) else row for name, row in rows.items()
            }
    parameters = parse_settings(Parameters, values)
    _check_references(parameters)
    return parameters


def _check_references(parameters: Parameters) -> None:
    if not any(source.holds == "transcripts" for source in parameters.sources.values()):
        raise ParameterError("params.yaml: sources: none holds transcripts. Add one.")
    if not parameters.generators:
        raise ParameterError(
            "params.yaml: generators: there is none. Add one; `base: {links: none, epochs: 0}` costs least."
        )
    links = ["none", "retrieved", "retrieved-oracle"]
    for name, generator in parameters.generators.items():
        if generator.links not in links:
            raise ParameterError(
                f"params.yaml: generators.{name}.links: use {', '.join(links)} (got '{generator.links}')"
            )


def load_parameters(workspace: Workspace) -> Parameters:
    return parse_parameters(read_yaml(workspace.params))


def row_of(rows: Mapping[str, T], name: str, section: str) -> T:
    if name not in rows:
        raise ParameterError(f"params.yaml has no {section}.{name}. It has: {', '.join(rows) or 'none'}.")
    return rows[name]
