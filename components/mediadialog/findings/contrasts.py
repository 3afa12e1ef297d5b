"""Differences between groups."""

from collections.abc import Iterator

import polars as pl

from mediadialog.findings.estimates import Fit
from mediadialog.findings.grouping import TIMES, UNKNOWN
from mediadialog.findings.records import LABELS_ALONE, POWERED, Contrast
from mediadialog.statistics.comparisons import differences

MOST_COMPARED = 12
_MOST_SETS = 50


def contrasts_of(fit: Fit) -> Iterator[Contrast]:
    """Every two of the first groups. In a cross, the first column's groups are compared within the others'."""
    grouping, methods = fit.tally.grouping, fit.methods.to_list()
    if not grouping.columns:
        return
    compared, *within = grouping.columns
    groups = fit.tally.groups.with_row_index("number").filter(pl.col(compared) != UNKNOWN)
    if compared in TIMES and groups[compared].n_unique() > 2:
        return  # these have a trend
    sets = groups.group_by(within or pl.lit(0), maintain_order=True).agg(pl.col("number").head(MOST_COMPARED))
    names = fit.tally.groups["group"]
    for numbers in sets.filter(pl.col("number").list.len() > 1)["number"][:_MOST_SETS]:
        for (one, other), found in differences(fit.counted, fit.best, numbers.to_list()).items():
            both = {methods[one], methods[other]}
            # A corrected share and an uncorrected one do not measure the same thing.
            if len(both) == 1 or both == {POWERED, LABELS_ALONE}:
                yield Contrast(
                    attribute=fit.attribute,
                    by=grouping.name,
                    group=names[one],
                    versus=names[other],
                    difference=found.value,
                    low=found.low,
                    high=found.high,
                    method=methods[one] if len(both) == 1 else LABELS_ALONE,
                )
