"""A labelled sample, joined to the exchanges that it was drawn from."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

import polars as pl

from mediadialog.discourse.attributes import KINDS
from mediadialog.discourse.label_files import Answer, LabelledExchange
from mediadialog.findings.design import Design
from mediadialog.findings.matching import match_rows
from mediadialog.findings.measures import BUILT_IN, Event
from mediadialog.findings.records import SampleSummary

Votes = dict[str, dict[str, Answer]]  # by attribute, then by labeller

# Only with this many turns that the labeller takes for no question is a sheet of unknown design one of all host turns.
_FEWEST_NOT_ASKING = 3


@dataclass(frozen=True)
class Sample:
    """By the id of an exchange. One with no design was drawn simply at random, from questions or from host turns."""

    votes: dict[str, Votes] = field(default_factory=dict)
    designs: dict[str, Design] = field(default_factory=dict)
    prefilled: frozenset[str] = frozenset()
    unmatched: int = 0

    @classmethod
    def match(cls, sheet: Sequence[LabelledExchange], exchanges: pl.DataFrame) -> Self:
        votes: dict[str, Votes] = {}
        designs = {}
        ids = match_rows(sheet, exchanges) if sheet else []
        for found, row in zip(ids, sheet, strict=True):
            # A column of the corpus that happens to hold yes and no is no label.
            labels = {name: answers for name, answers in row.answers.items() if name not in exchanges}
            if found is None or not labels:
                continue
            for name, answers in labels.items():
                votes.setdefault(found, {}).setdefault(name, {}).update(answers)
            place = f"The sample's row for '{row.question[:60]}'"
            if design := Design.read(row.notes.get("draw", ""), row.notes.get("stratum", ""), place):
                designs[found] = design
        prefilled = {note.removesuffix("_probability") for row in sheet for note in row.notes if "_probability" in note}
        return cls(votes, designs, frozenset(prefilled), ids.count(None))

    @property
    def attributes(self) -> list[str]:
        found = {name for votes in self.votes.values() for name in votes}
        return [name for name in BUILT_IN if name in found] + sorted(found - set(BUILT_IN))

    def attach(self, exchanges: pl.DataFrame) -> pl.DataFrame:
        """Adds `weight` and the `_label` columns to labelled exchanges."""
        rows = exchanges.filter(pl.col("id").is_in(list(self.votes)))
        if rows.is_empty():
            return exchanges
        labels = pl.DataFrame([self._labels(each) for each in rows["id"]], infer_schema_length=None)
        labels = labels.drop(self._untouched(rows, labels), strict=False)
        drawn = rows["id"].is_in(list(self.designs))
        if "asks_label" in labels and not (drawn.any() or (~rows["asks"]).sum() >= _FEWEST_NOT_ASKING):
            labels = labels.drop("asks_label")
        weights = self._weights(rows, exchanges, of_all_turns="asks_label" in labels)
        return exchanges.join(labels.with_columns(weight=weights), on="id", how="left", maintain_order="left")

    def summary(self, exchanges: pl.DataFrame) -> SampleSummary:
        """Of the rows that `attach` gave a weight."""
        used = exchanges.filter(pl.col("weight") > 0)["id"]
        return SampleSummary(
            rows=len(used),
            labellers=sorted({who for each in used for answers in self.votes[each].values() for who in answers}),
            draws=sorted({self.designs[each].draw for each in used if each in self.designs}),
            checks_asks="asks_label" in exchanges,
        )

    def _labels(self, exchange: str) -> dict[str, str | float | None]:
        votes = self.votes[exchange]
        labels = {f"{name}_label": _majority(answers.values(), True) for name, answers in votes.items()}
        if "answered" in votes:
            labels["unanswered_label"] = _majority(votes["answered"].values(), False)
        # Whoever says what kind of question it is says that it is one.
        if "asks" not in votes and exchange in self.designs and self._says_asks:
            labels["asks_label"] = 1.0
        return {"id": exchange, **labels}

    @cached_property
    def _says_asks(self) -> bool:
        return any("asks" in votes for votes in self.votes.values())

    def _untouched(self, rows: pl.DataFrame, labels: pl.DataFrame) -> Iterable[str]:
        """questions.csv comes with the labeller's answers. Those beyond the kinds are no labels if none was changed."""
        for name in self.prefilled - set(KINDS):
            if name in rows and f"{name}_label" in labels:
                read = rows.select(Event(name).holds().cast(pl.Float64)).to_series()
                if (read == labels[f"{name}_label"]).all():
                    yield from (f"{name}_label", f"un{name}_label")

    def _weights(self, rows: pl.DataFrame, exchanges: pl.DataFrame, *, of_all_turns: bool) -> pl.Series:
        """Each draw stands for the whole by itself, and counts by its number of rows."""
        by_asks = Counter(dict(exchanges["asks"].value_counts().iter_rows()))
        placed = []
        for exchange, asks in rows.select("id", "asks").iter_rows():
            if design := self.designs.get(exchange):
                placed.append((design.draw, design.stratum, design.stratum_size / design.drawn_from, asks))
            else:
                placed.append(("", str(asks), by_asks[asks] / len(exchanges), asks))
        # Rows that the conditions leave out were drawn too.
        strata = Counter((design.draw, design.stratum) for design in self.designs.values())
        strata.update((draw, stratum) for draw, stratum, _, _ in placed if not draw)
        draws = Counter[str]()
        for (draw, _), count in strata.items():
            draws[draw] += count
        covering = {True: draws.total(), False: draws.total() - (0 if strata["", "False"] else draws[""])}
        return pl.Series(
            share / strata[draw, stratum] * draws[draw] / covering[asks] if asks or of_all_turns else 0.0
            for draw, stratum, share, asks in placed
        )


def _majority(answers: Collection[Answer], wanted: bool) -> float:
    """Without a majority each answer counts for its share, since leaving the row out would leave out hard cases."""
    (common, count), *_ = Counter(answers).most_common(1)
    return float(common is wanted) if 2 * count > len(answers) else sum(a is wanted for a in answers) / len(answers)
