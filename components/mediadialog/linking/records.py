"""What a linker hands to the report."""

from typing import NotRequired

from mediadialog.retrieval.links import LinksSummary


class AscentSummary(LinksSummary):
    rounds: list[dict[str, float]]
    curve: list[dict[str, float]]
    best_round: int
    test_perplexity: float
    control_perplexity: NotRequired[float]
