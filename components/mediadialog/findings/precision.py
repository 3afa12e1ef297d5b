"""How a sample has narrowed the intervals of the whole, and how many more labels a width would take."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import polars as pl

from mediadialog.findings.estimates import estimate_table, fit_shares
from mediadialog.findings.grouping import Grouping
from mediadialog.findings.records import Share, records_of

# With fewer labelled, an interval's width says too little of what it will become.
_FEWEST = 10


class Step(NamedTuple):
    rows: int
    margin: float


class Precision(NamedTuple):
    """`steps` has half the interval's width after a quarter, a half and all of the labelled `rows`."""

    share: Share
    steps: list[Step]
    turns: int

    @property
    def least_margin(self) -> float:
        """What would be left with every turn labelled, since episodes differ from one another."""
        return _margin(self.share["model_low"], self.share["model_high"]) or 0

    def more_rows(self, margin: float) -> float | None:
        """The variance is that least one, plus a part that falls as 1/rows - 1/turns. None with too few labels."""
        if self.share["labelled"] < _FEWEST or not self.steps:
            return None
        (rows, now), least = self.steps[-1], self.least_margin
        if now <= margin:
            return 0
        if margin <= least or rows >= self.turns:
            return math.inf
        left = (margin**2 - least**2) / (now**2 - least**2) * (1 / rows - 1 / self.turns)
        return math.ceil(1 / (left + 1 / self.turns)) - rows


def precision_of(exchanges: pl.DataFrame, order: Sequence[str]) -> dict[str, Precision]:
    """By attribute. `order` has the ids of the sample's rows, as they were labelled."""
    found = {}
    for share in records_of(estimate_table(fit_shares(exchanges, Grouping())), Share):
        name, steps = share["attribute"], []
        if share["labelled"]:
            labelled = exchanges.select("id", pl.col("^.*_label$")).filter(pl.col("id").is_in(order))
            judged = pl.col(f"{name}_label").is_not_null()
            judged |= (pl.col("asks_label") == 0).fill_null(False) if "asks_label" in labelled else False
            kept = set(labelled.filter(judged)["id"])
            ids = [each for each in order if each in kept]
            counts = [count for count in (len(ids) // 4, len(ids) // 2) if count >= _FEWEST]
            margins = [(count, _margin_after(exchanges, name, ids[:count])) for count in counts]
            margins.append((len(ids), _margin(share["low"], share["high"])))
            steps = [Step(count, margin) for count, margin in margins if margin is not None]
        found[name] = Precision(share, steps, len(exchanges))
    return found


def _margin_after(exchanges: pl.DataFrame, attribute: str, ids: Sequence[str]) -> float | None:
    earlier = exchanges.with_columns(pl.col("weight") * pl.col("id").is_in(ids))
    shares = records_of(estimate_table(fit_shares(earlier, Grouping(), attributes=[attribute])), Share)
    return _margin(shares[0]["low"], shares[0]["high"]) if shares and shares[0]["labelled"] else None


def _margin(low: float | None, high: float | None) -> float | None:
    return None if low is None or high is None else (high - low) / 2
