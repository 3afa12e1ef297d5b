"""A frame of exchanges summed by group and episode, which is all that an estimate needs of it."""

from collections.abc import Mapping, Sequence
from itertools import product

import numpy as np
import polars as pl

from mediadialog.findings.grouping import TIMES, UNKNOWN, Grouping
from mediadialog.findings.measures import ASKS, Event, Measure, Source, joint, levels_of
from mediadialog.statistics.bootstrap import Floats
from mediadialog.statistics.prediction_powered import Labels
from mediadialog.statistics.proportions import Cells

CROSSED_BY = " : "


class Tally:
    """`groups` has a row a group, in the order shown: its value in each column, and its name in `group`.

    A grouping by an attribute puts each exchange in every one of its groups, with its chance of being there.
    """

    def __init__(
        self, exchanges: pl.DataFrame, grouping: Grouping, attributes: Sequence[str], given: Sequence[Event] = ()
    ) -> None:
        self.grouping, self._columns = grouping, exchanges.columns
        levels = list(product(*map(levels_of, grouping.attributes)))
        self._measures = {
            attribute: [
                Measure(attribute, (*given, *map(Event, grouping.attributes, ((value,) for value in values))))
                for values in levels
            ]
            for attribute in attributes
        }
        keys = list(dict.fromkeys([*grouping.facts, "episode"]))
        self._names = {key: f"sum {number}" for number, key in enumerate(dict.fromkeys(self._wanted()))}
        sums = {name: joint(*key, self._columns) for key, name in self._names.items()}
        cells = _summed(exchanges, keys, sums | {"all questions": ASKS.holds()})
        self._sums = cells
        self.first_rows = np.tile(cells["first row"].to_numpy(), len(levels))
        # A sample that does not say which turns ask stands for only those read as questions.
        drawn_from = cells["all rows" if "asks_label" in self._columns else "all questions"]
        self.rows = np.tile(drawn_from.to_numpy().astype(float), len(levels))
        self._cluster = np.tile(cells["episode"].rle_id().to_numpy().astype(np.intp), len(levels))
        self.groups, self._group = _groups(cells, grouping, levels)
        if "weight" in exchanges:
            numbered = cells.select(keys).with_row_index("sample cell")
            sample = exchanges[exchanges["weight"].gt(0).arg_true()]
            self._sample = sample.join(numbered, on=keys, nulls_equal=True, maintain_order="left")

    def _wanted(self) -> list[tuple[tuple[Event, ...], Source]]:
        return [
            (events, source)
            for attribute, measures in self._measures.items()
            for source in (("reading", "probability") if self.is_checked(attribute) else ("reading",))
            for measure in measures
            for events in (measure.hits, measure.items)
        ]

    def is_checked(self, attribute: str) -> bool:
        return self._measures[attribute][0].is_checked(self._columns)

    def cells(self, attribute: str, source: Source) -> Cells:
        def sums(events: Sequence[tuple[Event, ...]]) -> Floats:
            return np.concatenate([self._sums[self._names[each, source]].to_numpy() for each in events])

        measures = self._measures[attribute]
        return Cells(self._group, self._cluster, sums([m.hits for m in measures]), sums([m.items for m in measures]))

    def labels(self, attribute: str) -> Labels:
        parts = [
            self._labelled(measure).select(
                cell=pl.col("sample cell").cast(pl.Int64) + level * len(self._sums),
                weight="weight",
                hit=joint(measure.hits, "label", self._columns),
                item=joint(measure.items, "label", self._columns),
                predicted_hit=joint(measure.hits, "probability", self._columns),
                predicted_item=joint(measure.items, "probability", self._columns),
            )
            for level, measure in enumerate(self._measures[attribute])
        ]
        return Labels(*(column.to_numpy() for column in pl.concat(parts).cast({pl.Boolean: pl.Float64})))

    def _labelled(self, measure: Measure) -> pl.DataFrame:
        """A row needs no label for what does not apply to it, and the weight of one left empty goes to its like."""
        sample = self._sample.drop_nulls("asks_label") if "asks_label" in self._columns else self._sample
        events = [event for event in measure.hits if event.attribute != "asks"]
        if not events:
            return sample
        applies = pl.all_horizontal(pl.col(event.attribute).is_not_null() for event in events)
        due = (joint([ASKS], "label", self._columns) > 0) & applies
        filled = pl.all_horizontal(pl.col(f"{event.attribute}_label").is_not_null() for event in events)
        scale = (pl.col("weight") * due).sum() / (pl.col("weight") * (due & filled)).sum()
        scale = scale.over(self.grouping.facts) if self.grouping.facts else scale
        return sample.with_columns(pl.col("weight") * pl.when(due).then(scale).otherwise(1)).filter(~due | filled)


def _summed(exchanges: pl.DataFrame, keys: Sequence[str], sums: Mapping[str, pl.Expr]) -> pl.DataFrame:
    """Keys seldom change within an episode, and summing their runs is several times quicker than hashing each row."""
    changes = pl.any_horizontal(pl.col(key).ne_missing(pl.col(key).shift()) for key in keys)
    starts = exchanges.select(changes.arg_true()).to_series().to_numpy().astype(np.intp)
    columns = exchanges.lazy().select(**sums).collect()
    totals = {column.name: np.add.reduceat(column.to_numpy(), starts, dtype=float) for column in columns}
    runs = exchanges.select(keys)[starts].with_columns(
        **totals, **{"all rows": np.diff(starts, append=len(exchanges)), "first row": starts}
    )
    if keys == ["episode"] or not runs.select(keys).is_duplicated().any():
        return runs
    return runs.group_by(keys, maintain_order=True).agg(pl.col(*sums, "all rows").sum(), pl.col("first row").first())


def _groups(
    cells: pl.DataFrame, grouping: Grouping, levels: Sequence[tuple[str, ...]]
) -> tuple[pl.DataFrame, np.ndarray]:
    """Each column's values go by their number of questions, or in order of time, with the unknown last."""
    if not grouping.columns:
        return pl.DataFrame({"group": ["all"]}), np.zeros(len(cells), np.intp)
    stacked = pl.concat(
        cells.select(*grouping.facts, "all questions").with_columns(
            pl.lit(value, pl.Enum(levels_of(name))).alias(name)
            for name, value in zip(grouping.attributes, values, strict=True)
        )
        for values in levels
    )
    order: list[pl.Expr] = []
    for column in grouping.columns:
        in_order = column in (*TIMES, "decade", *grouping.attributes)
        order += [] if in_order else [pl.col(column).is_null(), -pl.col("all questions").sum().over(column)]
        order.append(pl.col(column) if column in grouping.attributes else pl.col(column).cast(pl.String))
    groups = stacked.group_by(grouping.columns).agg(pl.col("all questions").sum()).sort(order, nulls_last=True)
    numbers = groups.select(grouping.columns).with_row_index("group number")
    group = stacked.join(numbers, on=grouping.columns, nulls_equal=True, maintain_order="left")["group number"]
    named = groups.select(pl.col(grouping.columns).cast(pl.String).fill_null(UNKNOWN))
    return named.with_columns(group=pl.concat_str(pl.all(), separator=CROSSED_BY)), group.to_numpy().astype(np.intp)
