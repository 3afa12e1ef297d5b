"""All that the stages left for the report. Only the split must have run."""

from dataclasses import dataclass
from typing import Any

from mediadialog.corpus.splits import SplitSummary
from mediadialog.discourse.card import Card
from mediadialog.discourse.records import RoleChangeSummary
from mediadialog.drift.comparison import Drift
from mediadialog.evaluation.records import CrossDomainSummary
from mediadialog.evaluation.results import Results
from mediadialog.findings.result import Analysis, read_analysis
from mediadialog.judgements.summary import Ratings, summarize_ratings
from mediadialog.linking.records import AscentSummary
from mediadialog.parameters import Parameters
from mediadialog.quality.verdict import VerdictCounts
from mediadialog.reporting.claims import Outcome, judge_claims
from mediadialog.reporting.generators import GeneratorSection
from mediadialog.reporting.grounding import LinksRead, links_read
from mediadialog.retrieval.candidates import RetrievalSummary
from mediadialog.retrieval.engines import IndexSummary
from mediadialog.workspace.outputs import read_json
from mediadialog.workspace.paths import Workspace
from mediadialog.workspace.tables import read_records


@dataclass(frozen=True, kw_only=True)
class Gathered:
    quality: VerdictCounts
    split: SplitSummary
    index: IndexSummary | None
    retrieval: RetrievalSummary | None
    links: dict[str, LinksRead]
    claims: dict[str, Outcome]
    classifiers: dict[str, Card]
    role_change: dict[str, RoleChangeSummary]
    linkers: dict[str, AscentSummary]
    cross_domain: dict[str, CrossDomainSummary]
    generators: GeneratorSection
    not_run: dict[str, list[str]]
    analysis: Analysis | None
    ratings: Ratings
    drift: Drift | None


def gather(workspace: Workspace, parameters: Parameters) -> Gathered:
    """Only the rows in params.yaml, since the results of a deleted row stay on disk."""
    rows = {
        "generators": list(parameters.generators),
        "linkers": list(parameters.linkers),
        "classifiers": [*parameters.classifiers, *parameters.students],
        "role-change": list(parameters.role_change),
        "cross-domain": list(parameters.cross_domain),
    }
    done = {family: [row for row in rows[family] if workspace.result(family, row).is_dir()] for family in rows}

    def summary(folder: str) -> Any:
        path = workspace.root / folder / "summary.json"
        return read_json(path) if path.exists() else None

    def summaries(family: str) -> dict[str, Any]:
        return {row: summary(f"data/results/{family}/{row}") for row in done[family]}

    episodes = list(read_records(workspace.data / "split" / "episodes.parquet", ["episode", "date", "program"]))
    programmes = {row["episode"]: row["program"] or "(none given)" for row in episodes}
    results = {row: Results(workspace.result("generators", row)) for row in done["generators"]}
    analysis = workspace.result("analysis", "summary.json")
    return Gathered(
        quality=summary("data/valid"),
        split=summary("data/split"),
        index=summary("data/index"),
        retrieval=summary("data/retrieved"),
        links=links_read(workspace.data, parameters.generators, {row["episode"]: row["date"] for row in episodes}),
        claims=judge_claims(workspace, rows),
        classifiers={row: Card.model_validate(card) for row, card in summaries("classifiers").items()},
        role_change=summaries("role-change"),
        linkers=summaries("linkers"),
        cross_domain=summaries("cross-domain"),
        generators=GeneratorSection(parameters.generators, results, programmes),
        not_run={family: left for family in rows if (left := [row for row in rows[family] if row not in done[family]])},
        analysis=read_analysis(analysis) if analysis.exists() else None,
        ratings=summarize_ratings(parameters.for_judging(workspace)),
        drift=summary("reports/drift"),
    )
