"""What the labeller reads, and what a role-change detector hands to the report."""

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING, NamedTuple, TypedDict

from mediadialog.statistics.bootstrap import Estimate

if TYPE_CHECKING:
    import polars as pl

EXCHANGE_ID = re.compile("q[0-9a-f]{14}")


class Exchange(NamedTuple):
    """`question` is the host's turn, whether or not it asks anything."""

    history: str
    question: str
    answer: str | None = None


def exchanges_in(frame: "pl.DataFrame") -> list[Exchange]:
    """From a frame with `question`, and perhaps `history` and `answer`."""
    columns = (frame[name] if name in frame else [None] * len(frame) for name in Exchange._fields)
    return [Exchange(history or "", question or "", answer) for history, question, answer in zip(*columns, strict=True)]


class RoleChangeSummary(TypedDict):
    config: Mapping[str, object]
    threshold: float
    sentences: dict[str, int]
    change_share: float
    scores: dict[str, dict[str, Estimate]]
