"""The `sources` and `corpus` sections of params.yaml."""

import datetime
from pathlib import PurePath
from typing import Literal, Self

from pydantic import Field, model_validator

from mediadialog.corpus.records import DateOrder
from mediadialog.workspace.settings import Rate, Settings, Size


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
