"""All that the stages left for the report."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from mediadialog.corpus.splits import SplitSummary
from mediadialog.discourse.card import Card
from mediadialog.discourse.records import RoleChangeSummary
from mediadialog.drift.comparison import Drift
from mediadialog.evaluation.records import CrossDomainSummary
from mediadialog.evaluation.results import Results
from mediadialog.judgements.summary import Ratings, summarize_ratings
from mediadialog.linking.records import AscentSummary
from mediadialog.parameters import Parameters
from mediadialog.quality.verdict import VerdictCounts
from mediadialog.reporting.generators import GeneratorSection
from mediadialog.retrieval.candidates import RetrievalSummary
from mediadialog.retrieval.engines import IndexSummary
from mediadialog.workspace.outputs import read_json
from mediadialog.workspace.paths import Workspace


@dataclass(frozen=True, kw_only=True)
class Gathered:
    quality: VerdictCounts
    split: SplitSummary
    index: IndexSummary
    links: RetrievalSummary
    classifiers: dict[str, Card]
    role_change: dict[str, RoleChangeSummary]
    linkers: dict[str, AscentSummary]
    cross_domain: dict[str, CrossDomainSummary]
    generators: GeneratorSection
    ratings: Ratings
    drift: Drift


def gather(workspace: Workspace, parameters: Parameters) -> Gathered:
    """Only the rows in params.yaml, since the results of a deleted row stay on disk."""

    def summary(folder: str) -> Any:
        return read_json(workspace.root / folder / "summary.json")

    def summaries(family: str, rows: Iterable[str]) -> dict[str, Any]:
        return {row: summary(f"data/results/{family}/{row}") for row in rows}

    cards = summaries("classifiers", [*parameters.classifiers, *parameters.students])
    results = {row: Results(workspace.result("generators", row)) for row in parameters.generators}
    return Gathered(
        quality=summary("data/valid"),
        split=summary("data/split"),
        index=summary("data/index"),
        links=summary("data/retrieved"),
        classifiers={row: Card.model_validate(card) for row, card in cards.items()},
        role_change=summaries("role-change", parameters.role_change),
        linkers=summaries("linkers", parameters.linkers),
        cross_domain=summaries("cross-domain", parameters.cross_domain),
        generators=GeneratorSection(results),
        ratings=summarize_ratings(parameters.for_judging(workspace)),
        drift=summary("reports/drift"),
    )
