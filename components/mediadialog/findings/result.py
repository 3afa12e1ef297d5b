"""The result of an analysis, as Python's callers and the pipeline's report get it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from pathlib import Path

import polars as pl

from mediadialog.findings import records
from mediadialog.findings.review import Interview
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
        """Those that have rows, and `questions` and `estimates` always."""
        rows: dict[str, Sequence[Mapping[str, object]]] = {
            "contrasts": self.contrasts,
            "trends": [{k: v for k, v in trend.items() if k not in ("line", "points")} for trend in self.trends],
            "answers": self.answers,
            "agreement": [{"attribute": name, **found} for name, found in self.validation.items()],
            "roles": self.roles,
            "patterns": self.patterns,
            "shares": self.shares,
            "speakers": self.interview["speakers"] if self.interview else [],
        }
        return {
            "questions": self.questions,
            "estimates": pl.DataFrame(self.estimates, list(records.Share.__annotations__), infer_schema_length=None),
            **{name: pl.DataFrame(found, infer_schema_length=None) for name, found in rows.items() if found},
        }


def read_analysis(path: Path) -> Analysis:
    """From what `to_dict` gave, so without its frames."""
    return Analysis(**read_json(path))
