"""All of params.yaml, checked at once before any stage does any work."""

from collections.abc import Mapping
from typing import Any, TypeVar

from mediadialog.corpus.config import SplitConfig
from mediadialog.discourse.config import ClassifierConfig, LabelsConfig, RoleChangeConfig, StudentConfig
from mediadialog.drift.config import DriftConfig
from mediadialog.evaluation.config import EvaluationConfig
from mediadialog.findings.config import AnalysisConfig
from mediadialog.generation.config import CrossDomainConfig, DomainConfig, GeneratorConfig
from mediadialog.ingest.config import CorpusConfig, SourceConfig
from mediadialog.judgements.scope import Scope
from mediadialog.linking.config import LinkerConfig
from mediadialog.quality.config import ValidationConfig
from mediadialog.retrieval.config import RetrievalConfig
from mediadialog.workspace.compute import ComputeConfig
from mediadialog.workspace.errors import ParameterError
from mediadialog.workspace.paths import Workspace
from mediadialog.workspace.schedule import ScheduleConfig
from mediadialog.workspace.settings import Name, Settings, parse_settings, read_yaml

T = TypeVar("T")

# For each section of rows: the section of its defaults, its class, and the keys that dvc.yaml reads from each row.
_DEFAULTS: dict[str, tuple[str, type[Settings], set[str]]] = {
    "classifiers": ("classifier_defaults", ClassifierConfig, set()),
    "role_change": ("role_change_defaults", RoleChangeConfig, set()),
    "generators": ("generator_defaults", GeneratorConfig, {"links", "labels"}),
    "linkers": ("linker_defaults", LinkerConfig, {"links"}),
    "cross_domain": ("cross_domain_defaults", CrossDomainConfig, set()),
}


class Parameters(Settings):
    sources: dict[Name, SourceConfig]
    corpus: CorpusConfig
    validation: ValidationConfig
    split: SplitConfig
    retrieval: RetrievalConfig
    labels: LabelsConfig
    classifiers: dict[Name, ClassifierConfig]
    students: dict[Name, StudentConfig] = {}
    labeller: Name
    role_change: dict[Name, RoleChangeConfig]
    analysis: AnalysisConfig
    linkers: dict[Name, LinkerConfig]
    generators: dict[Name, GeneratorConfig]
    evaluation: EvaluationConfig
    domains: dict[Name, DomainConfig]
    cross_domain: dict[Name, CrossDomainConfig]
    drift: DriftConfig
    schedule: ScheduleConfig
    compute: ComputeConfig

    def for_judging(self, workspace: Workspace) -> Scope:
        linkers = [name for name, row in self.linkers.items() if row.links != "none"]
        return Scope(workspace, list(self.generators), linkers, self.labels.folder)

    @property
    def uses_sample(self) -> bool:
        return any(source.path.startswith("data/sample") for source in self.sources.values())


def parse_parameters(values: Mapping[str, Any]) -> Parameters:
    values = dict(values)
    for section, (defaults_section, kind, required) in _DEFAULTS.items():
        defaults, rows = values.pop(defaults_section, None) or {}, values.get(section)
        if not isinstance(defaults, Mapping):
            raise ParameterError(f"params.yaml: {defaults_section} should hold keys and values.")
        if misplaced := required & defaults.keys():
            raise ParameterError(f"params.yaml: {defaults_section}.{misplaced.pop()} must be set in each row, for DVC.")
        if not isinstance(rows, Mapping):
            continue
        # Defaults need only make sense in each row, so they are checked alone just for their keys.
        if fault := kind.unknown_key(defaults):
            raise ParameterError(f"params.yaml: {defaults_section}: {fault}")
        for name, row in rows.items():
            if isinstance(row, Mapping) and (lacking := sorted(required - row.keys())):
                raise ParameterError(
                    f"params.yaml: {section}.{name} needs `{lacking[0]}: none` or another value, for DVC."
                )
        values[section] = with_defaults(rows, defaults)
    parameters = parse_settings(Parameters, values)
    _check_references(parameters)
    return parameters


def with_defaults(rows: Mapping[str, object], defaults: Mapping[str, object]) -> dict[str, object]:
    return {name: {**defaults, **row} if isinstance(row, Mapping) else row for name, row in rows.items()}


def _check_references(parameters: Parameters) -> None:
    if not any(source.holds == "transcripts" for source in parameters.sources.values()):
        raise ParameterError("params.yaml: sources: none holds transcripts. Add one.")
    if not parameters.generators:
        raise ParameterError(
            "params.yaml: generators: there is none. Add one; `base: "
            "{links: none, labels: none, epochs: 0}` costs least."
        )
    row_of({**parameters.classifiers, **parameters.students}, parameters.labeller, "classifiers")
    for name, student in parameters.students.items():
        row_of(parameters.classifiers, student.teacher, "classifiers")
        if name in parameters.classifiers:
            raise ParameterError(f"params.yaml: students.{name}: a classifier has that name. Choose another.")
    for name, row in parameters.cross_domain.items():
        if not parameters.domains:
            raise ParameterError(
                f"params.yaml: cross_domain.{name} compares corpora, and `domains` names none. "
                "Add one, such as `dailydialog: {path: ...}`, or remove the row."
            )
        if row.tuned_on not in (corpora := [None, "interviews", *parameters.domains]):
            raise ParameterError(
                f"params.yaml: cross_domain.{name}.tuned_on: use one of {corpora} (got '{row.tuned_on}')"
            )
    if "gold" in parameters.generators:
        raise ParameterError(
            "params.yaml: generators.gold: that name stands for the hosts' real turns. Choose another."
        )
    links = ["none", "retrieved", "retrieved-oracle", "own-story", "unrelated"]
    links += [f"linked/{name}" for name in parameters.linkers]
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
