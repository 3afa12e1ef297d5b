"""What evaluation hands to the report."""

from collections.abc import Mapping
from typing import TypedDict

from mediadialog.generation.records import Training
from mediadialog.retrieval.config import LinkProtocol
from mediadialog.statistics.bootstrap import Estimate

# By who answered (the majority, a probe or the head), then by measure.
DiscourseScores = dict[str, dict[str, Estimate]]


class Measured(TypedDict):
    config: Mapping[str, object]
    evaluation: Mapping[str, object]
    protocol: LinkProtocol
    perplexity: float
    test_targets: int
    test_targets_cut: int
    generated_targets: int
    hosts_ranked: int
    host_targets: int
    discourse: DiscourseScores


class EvaluationSummary(Measured):
    training: Training


class WrittenTurn(TypedDict):
    """A row of replies.parquet."""

    episode: str
    turn: int
    reply: str
    gold: str
    history: list[str]
    grounding: list[str]


class CrossDomainSummary(TypedDict):
    config: Mapping[str, object]
    perplexity: dict[str, Estimate]
    missing: list[str]
