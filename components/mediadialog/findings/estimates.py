"""Shares by group, from a frame of labelled exchanges in their episodes' order. Nothing here reads or labels."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import polars as pl

from mediadialog.findings.grouping import Grouping
from mediadialog.findings.measures import Event, attributes_in
from mediadialog.findings.records import BY_RULE, LABELS_ALONE, MODEL_READING, POWERED
from mediadialog.findings.tally import Tally
from mediadialog.statistics.prediction_powered import PoweredShares, powered_shares
from mediadialog.statistics.proportions import Shares, cluster_counts, clustered_shares, design_effects


class Fit:
    """One attribute's share in each group of a tally: as the labeller reads it, and as a sample corrects it."""

    def __init__(self, tally: Tally, attribute: str, *, by_rule: bool = False) -> None:
        self.tally, self.attribute, self._unchecked = tally, attribute, BY_RULE if by_rule else MODEL_READING
        self.counted = tally.cells(attribute, "reading")
        self.reading = clustered_shares(self.counted)
        self.corrected: PoweredShares | None = None
        if tally.is_checked(attribute):
            self.corrected = powered_shares(tally.cells(attribute, "probability"), tally.rows, tally.labels(attribute))

    @cached_property
    def methods(self) -> pl.Series:
        choice = np.zeros(len(self.tally.groups), int)
        if self.corrected:
            choice += (self.corrected.labelled > 0).astype(int) + self.corrected.powered
        return pl.Series([self._unchecked, LABELS_ALONE, POWERED]).gather(choice)

    @cached_property
    def best(self) -> Shares:
        """The corrected share wherever a group has labels."""
        if not self.corrected:
            return self.reading
        labelled = self.corrected.labelled > 0
        choices = (labelled, labelled, labelled, labelled[self.counted.group])
        return Shares(*map(np.where, choices, self.corrected.shares, self.reading))

    def table(self) -> pl.DataFrame:
        counted, corrected = self.counted, self.corrected
        columns = {
            "group": self.tally.groups["group"],
            "n": counted.total(counted.items),
            **{key: getattr(self.best, key) for key in ("share", "low", "high")},
            "method": self.methods,
            "labelled": corrected.labelled.round() if corrected else 0,
            "more_labels": corrected.more_labels if corrected else None,
            "count": counted.total(counted.hits),
            **{f"model_{key}": getattr(self.reading, key) for key in ("share", "low", "high")},
            "episodes": cluster_counts(counted),
            "design_effect": design_effects(counted, self.reading),
        }
        return (
            pl.DataFrame(columns, nan_to_null=True)
            .cast(dict.fromkeys(("n", "labelled", "more_labels", "count", "episodes"), pl.Int64))
            .select(pl.lit(self.attribute).alias("attribute"), pl.lit(self.tally.grouping.name).alias("by"), pl.all())
        )


def fit_shares(
    exchanges: pl.DataFrame, grouping: Grouping, given: Sequence[Event] = (), attributes: Sequence[str] | None = None
) -> list[Fit]:
    """By default for every attribute that the grouping and `given` leave open."""
    settled = {*grouping.attributes, *(event.attribute for event in given)}
    settled |= {"asks"} if settled else set()
    attributes = attributes or [name for name in attributes_in(exchanges) if name not in settled]
    tally = Tally(exchanges, grouping, attributes, given)
    return [Fit(tally, name, by_rule="asks_probability" not in exchanges) for name in attributes]


def estimate_table(fits: Sequence[Fit]) -> pl.DataFrame:
    """The rows of estimates.csv, group by group. A group with nothing to count has none."""
    table = pl.concat(fit.table().with_row_index() for fit in fits)
    return table.sort("index", maintain_order=True).drop("index").filter(pl.col("share").is_not_null())
