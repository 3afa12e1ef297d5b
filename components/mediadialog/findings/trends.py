"""Shares over time, as straight lines."""

from collections.abc import Iterator, Sequence

import numpy as np
import polars as pl

from mediadialog.findings.estimates import Fit, fit_shares
from mediadialog.findings.grouping import Grouping
from mediadialog.findings.measures import Event
from mediadialog.findings.records import BY_RULE, MODEL_READING, POWERED, Trend
from mediadialog.statistics.bootstrap import Floats
from mediadialog.statistics.comparisons import fit_line

MOST_LINES = 6
_BAND_POINTS = 21


def trends_of(
    exchanges: pl.DataFrame, grouping: Grouping, given: Sequence[Event] = (), whole: Sequence[Fit] = ()
) -> Iterator[Trend]:
    """A line for each attribute, and in a cross for each of the first groups of the other columns.

    Labels correct a whole line at once, so it needs no more of them than one group does.
    `whole` spares a pass over the exchanges, for a caller that has their ungrouped fits.
    """
    if not grouping.time or (periods := exchanges[grouping.time]).is_null().all():
        return
    dated = exchanges.filter(periods.is_not_null()) if periods.has_nulls() else exchanges
    lines = grouping._replace(columns=tuple(column for column in grouping.columns if column != grouping.time))
    fits = whole if whole and dated is exchanges and not lines.columns else fit_shares(dated, lines, given)
    in_years = pl.col("year") + ((pl.col("date").dt.month() - 0.5) / 12 if grouping.time != "year" else 0.0)
    times = dated.select("year", "date")[fits[0].tally.first_rows].select(in_years).to_series().to_numpy()
    for fit in fits:
        for group in range(min(len(fit.tally.groups), MOST_LINES)):
            if trend := _trend(fit, group, times, grouping.name):
                yield trend


def _trend(fit: Fit, group: int, times: Floats, by: str) -> Trend | None:
    method, counted = fit.methods[group], fit.counted
    cells = fit.corrected.cells if fit.corrected and method == POWERED else counted
    own, seen = counted.group == group, (counted.group == group) & (counted.items > 0)
    varies = 0 < counted.hits[own].sum() < counted.items[own].sum()
    if not varies or not (line := fit_line(times[own], cells.hits[own], cells.items[own])):
        return None
    periods, period = np.unique(times[seen], return_inverse=True)
    items, hits = (np.bincount(period, values[seen]) for values in (counted.items, counted.hits))
    slope = line.change
    return Trend(
        attribute=fit.attribute,
        by=by,
        group=fit.tally.groups["group"][group],
        n=round(items.sum()),
        first=float(periods[0]),
        last=float(periods[-1]),
        slope=slope.value,
        low=slope.low,
        high=slope.high,
        method=method if method in (POWERED, BY_RULE) else MODEL_READING,
        line=[(time, *line.at(time)) for time in np.linspace(periods[0], periods[-1], _BAND_POINTS).tolist()],
        points=list(zip(periods.tolist(), (hits / items).tolist(), items.astype(int).tolist(), strict=True)),
    )
