"""A study that is labelled once and held in memory, to be filtered, grouped and searched many times."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import polars as pl

from mediadialog.discourse.label_files import LabelledExchange
from mediadialog.findings import counts
from mediadialog.findings.estimates import Fit, estimate_table, fit_shares
from mediadialog.findings.grouping import Columns, Grouping, Selection
from mediadialog.findings.labelled import Labelled, Labelling, by_labeller, check_against
from mediadialog.findings.measures import attributes_in
from mediadialog.findings.records import Totals
from mediadialog.findings.sample import Sample
from mediadialog.findings.search import Side, WordIndex
from mediadialog.findings.study import Study
from mediadialog.findings.validation import design_cautions
from mediadialog.workspace.errors import InputError

_COUNTED = ("episode", "two_party", "speaker", "role", "sentences", "words")


@dataclass
class Part:
    """What `analyze` has in hand under the same conditions, before it estimates anything."""

    turns: pl.DataFrame
    labelled: Labelled
    columns: Columns
    selection: Selection

    @cached_property
    def fits(self) -> list[Fit]:
        """Of the whole part, which every grouping shows beside its own."""
        return fit_shares(self.labelled.exchanges, Grouping(), self.selection.given)

    @cached_property
    def estimates(self) -> pl.DataFrame:
        return estimate_table(self.fits)

    @cached_property
    def questions(self) -> pl.DataFrame:
        """Without their text."""
        exchanges = self.labelled.exchanges
        return self.selection.questions(exchanges.select(*self.columns.facts.columns, *attributes_in(exchanges)))

    @cached_property
    def totals(self) -> Totals:
        return counts.totals(self.turns, host_questions=len(self.questions), vocabulary=0)


@dataclass
class OpenStudy:
    """`whole` has every exchange as the labeller reads it, and none of the sample's labels."""

    study: Study
    labelling: Labelling
    whole: Labelled
    words: WordIndex
    sample: Sample = field(default_factory=Sample)
    cautions: Sequence[str] = ()
    distinct: dict[str, pl.DataFrame] = field(default_factory=dict)

    def __post_init__(self) -> None:
        # A part may be most of a corpus, so only the last is held.
        self._last: tuple[tuple[str, ...], tuple[str, ...], Part] | None = None

    @classmethod
    def label(cls, study: Study, labelling: Labelling) -> Self:
        whole = by_labeller(study, study.turns, labelling)
        whole.exchanges = whole.exchanges.rechunk()
        return cls(study, labelling, whole, WordIndex(whole.exchanges))

    def with_sheet(self, sheet: Sequence[LabelledExchange]) -> Self:
        unlabelled = self.whole.exchanges.select("id", "history", "question", "answer", *self.study.columns)
        sample = Sample.match(sheet if self.whole.labeller else (), unlabelled)
        unused = f"Labelled rows that match no host's turn, and so correct nothing: {sample.unmatched:,}."
        return replace(self, sample=sample, cautions=[unused] * bool(sample.unmatched))

    @cached_property
    def _expected(self) -> Columns:
        return self.study.naming([*attributes_in(self.whole.exchanges), *self.sample.attributes])

    def part(self, where: Sequence[str] = ()) -> Part:
        facts, last = tuple(text for text, _, _ in self._expected.selection(where).conditions), self._last
        if last and last[0] == tuple(where):
            return last[2]
        turns, labelled = (last[2].turns, last[2].labelled) if last and last[1] == facts else self._correct(facts)
        columns = self.study.naming(attributes_in(labelled.exchanges))
        part = Part(turns, labelled, columns, columns.selection(where))
        self._last = (tuple(where), facts, part)
        return part

    def questions(self, query: str = "", where: Sequence[str] = (), side: Side = "both") -> pl.DataFrame:
        """The exchanges that ask, meet the conditions and hold the query's words. There may be none."""
        selection, exchanges = self._selection(where), self.whole.exchanges
        wanted = [predicate for _, _, predicate in selection.conditions]
        has_own = not set(self.sample.attributes) <= set(attributes_in(exchanges))
        if has_own and exchanges.select(pl.all_horizontal(True, *wanted).any()).item():
            part = self.part(where)
            exchanges, selection = part.labelled.exchanges, part.selection
        elif has_own:
            return exchanges.clear()
        if query.strip():
            wanted.append(pl.col("row").is_in(self.words.rows(query, side).implode()))
        return selection.questions(exchanges.filter(*wanted) if wanted else exchanges)

    def _selection(self, where: Sequence[str]) -> Selection:
        """Each condition is tried on its column's distinct values, which is far quicker than on every row."""
        selection, conditions = self._expected.selection(where), []
        for text, column, predicate in selection.conditions:
            if column not in self.distinct:
                self.distinct[column] = self.study.turns.select(column).unique()
            met = self.distinct[column].filter(predicate)[column]
            conditions.append((text, column, pl.col(column).is_in(met.implode(), nulls_equal=True)))
        return selection._replace(conditions=tuple(conditions))

    def _correct(self, conditions: tuple[str, ...]) -> tuple[pl.DataFrame, Labelled]:
        selection = self._selection(conditions)
        # Of the turns, only the counts and the sample's own conditions need anything.
        narrowed = any(design.where for design in self.sample.designs.values())
        needed = self.study.columns if narrowed else [column for _, column, _ in selection.conditions]
        turns = selection.of(self.study.turns.select(*dict.fromkeys((*_COUNTED, *needed))))
        exchanges = self.whole.exchanges
        if conditions:
            exchanges = exchanges.filter(predicate for _, _, predicate in selection.conditions)
        found = replace(self.whole, exchanges=exchanges, cautions=[*self.whole.cautions, *self.cautions])
        if not self.sample.votes:
            return turns, found
        try:
            found.cautions += design_cautions(self.sample, self.study, turns)
        except InputError as error:
            found.cautions.append(f"These shares are not corrected. {error}")
            return turns, found
        found.exchanges = self.sample.attach(exchanges)
        if "weight" in found.exchanges and found.exchanges["weight"].sum():
            check_against(found, self.sample, self.labelling)
        return turns, found
