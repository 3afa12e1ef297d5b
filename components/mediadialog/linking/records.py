"""What a linker hands to the report."""

from typing import Literal, NotRequired

from mediadialog.corpus.records import Split
from mediadialog.retrieval.links import LinksSummary
from mediadialog.retrieval.own_story import OwnStory


class AscentSummary(LinksSummary):
    """A round has `round`, `dev_perplexity` and `churn`; `recency` with a prior; and dev's `own_first` and
    `own_in_five` where its dialogs have own stories."""

    rounds: list[dict[str, float]]
    curve: list[dict[str, float]]
    best_round: int
    test_perplexity: float
    control_perplexity: NotRequired[float]
    own_story: NotRequired[dict[Literal["retrieved", "linked"], dict[Split, OwnStory]]]
