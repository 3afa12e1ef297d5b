"""The result of an analysis, as Python's callers and the pipeline's report get it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from pathlib import Path

import polars as pl

from mediadialog.findings import records
from mediadialog.findings.review import Interview, Speaker
from mediadialog.workspace.outputs import read_json

TABLES = (
    "questions",
    "estimates",
    "contrasts",
    "trends",
    "answers",
    "agreement",
    "roles",
    "patterns",
    "shares",
    "speakers",
)
_FRAMES = ("questions", "sheet")


@dataclass(kw_only=True, repr=False)
class Analysis:
    """Every figure is in `to_dict()`, and every table is a Polars frame in `tables()`.

    `attributes` are those that questions were given. `answers` crosses them with how they were answered.
    """

    inputs: list[str]
    where: list[str]
    exclusions: list[str]
    totals: records.Totals
    roles: list[records.RoleCounts]
    patterns: list[records.Pattern]
    left_out: dict[str, int] = field(default_factory=dict)
    cautions: list[str] = field(default_factory=list)
    attributes: list[str] = field(default_factory=list)
    shares: list[records.ReadShare] = field(default_factory=list)
    estimates: list[records.Share] = field(default_factory=list)
    contrasts: list[records.Contrast] = field(default_factory=list)
    trends: list[records.Trend] = field(default_factory=list)
    answers: list[records.Share] = field(default_factory=list)
    labeller: records.LabellerCard | None = None
    sample: records.SampleSummary | None = None
    validation: dict[str, records.Agreement] = field(default_factory=dict)
    quotations: dict[str, list[records.Quotation]] = field(default_factory=dict)
    interview: Interview | None = None
    methods: str = ""
    questions: pl.DataFrame = field(default_factory=pl.DataFrame)
    sheet: pl.DataFrame | None = None

    def to_dict(self) -> dict[str, object]:
        return {each.name: getattr(self, each.name) for each in fields(self) if each.name not in _FRAMES}

    def tables(self) -> dict[str, pl.DataFrame]:
        """A table with no rows still has its columns, so that writing it replaces one from an earlier analysis."""
        agreement = [{"attribute": name, **found} for name, found in self.validation.items()]
        tables = {
            "questions": self.questions,
            "estimates": _frame(self.estimates, records.Share),
            "contrasts": _frame(self.contrasts, records.Contrast),
            "trends": _frame(self.trends, records.Trend, without=("line", "points")),
            "answers": _frame(self.answers, records.Share),
            "agreement": _frame(agreement, records.Agreement, first=("attribute",)),
            "roles": _frame(self.roles, records.RoleCounts),
            "patterns": _frame(self.patterns, records.Pattern, first=("pattern",)),
            "shares": _frame(self.shares, records.ReadShare, first=("by", "group", "measure")),
        }
        return tables | ({"speakers": _frame(self.interview["speakers"], Speaker)} if self.interview else {})


def _frame(
    rows: Sequence[Mapping[str, object]], kind: type, *, first: Sequence[str] = (), without: Sequence[str] = ()
) -> pl.DataFrame:
    keys = [key for key in dict.fromkeys((*first, *kind.__annotations__)) if key not in without]
    return pl.DataFrame({key: [row.get(key) for row in rows] for key in keys}, strict=False)


def read_analysis(path: Path) -> Analysis:
    """From what `to_dict` gave, so without its frames."""
    return Analysis(**read_json(path))
