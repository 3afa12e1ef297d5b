"""The `sources`, `corpus`, `validation` and `split` sections of params.yaml."""

import datetime
from pathlib import PurePath
from typing import Literal, Self

from pydantic import Field, model_validator

from mediadialog.corpus.records import DateOrder, Kind
from mediadialog.workspace.settings import Count, Rate, Settings, Share, Size


class CrawlConfig(Settings):
    start: list[str] = Field(min_length=1)
    programs: list[str] = []
    since: datetime.date | None = None
    until: datetime.date | None = None
    articles: bool = True
    seconds_between_requests: Rate = 2.0
    attempts: Size = 5
    limit: Size | None = None
    contact: str | None = Field(None, pattern=r"^[ -~]+$")


class SourceConfig(Settings):
    path: str
    holds: Literal["transcripts", "articles"] = "transcripts"
    kaggle: str | None = None
    npr: CrawlConfig | None = None

    @property
    def origin(self) -> str:
        """For a model card, which should not give away the folders of a machine."""
        return "npr.org" if self.npr else self.kaggle or PurePath(self.path).name

    @model_validator(mode="after")
    def _one_origin(self) -> Self:
        if self.kaggle and self.npr:
            raise ValueError("set either kaggle or npr; a second origin needs a source of its own")
        return self


class CorpusConfig(Settings):
    speakers: str = "data/speakers.csv"
    hosts: list[str] = []
    date_order: DateOrder | None = None


class ValidationConfig(Settings):
    """The largest share of each kind of record that may be faulty."""

    files: Share = 0.1
    episodes: Share = 0.1
    turns: Share = 0.05
    articles: Share = 0.1


class HeldOutShares(Settings):
    dev: Share = 0.1
    test: Share = 0.1

    @model_validator(mode="after")
    def _leaves_three_parts(self) -> Self:
        if not (self.dev > 0 and self.test > 0 and self.dev + self.test < 1):
            raise ValueError("dev and test must each be above 0, and together under 1")
        return self


class SplitConfig(HeldOutShares):
    method: Literal["auto", "hash", "date"] = "auto"
    seed: Count = 0
    dev_from: datetime.date | None = None
    test_from: datetime.date | None = None
    multi_party: bool = False
    without: list[Kind] = []
    limit: Size | None = None

    @model_validator(mode="after")
    def _dates_in_order(self) -> Self:
        if self.method == "date" and not (self.dev_from and self.test_from and self.dev_from < self.test_from):
            raise ValueError("a split by date needs dev_from and a later test_from")
        return self
