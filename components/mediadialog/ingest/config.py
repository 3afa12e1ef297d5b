"""The `sources` and `corpus` sections of params.yaml."""

import datetime
from pathlib import Path, PurePath
from typing import Any, Literal, Self, cast

from pydantic import Field, create_model, model_validator

from mediadialog.ingest.options import OPTIONS, ReadingOptions
from mediadialog.workspace.settings import Rate, Settings, Size

NO_PATH = "data/none"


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


_FILES = ("speakers", "metadata")
_OTHER_OPTIONS: dict[str, Any] = {o.name: (o.kind | None, None) for o in OPTIONS if o.name not in _FILES}


class CorpusConfig(create_model("ReadingConfig", __base__=Settings, **_OTHER_OPTIONS)):  # type: ignore[misc]
    """Every reading option. The files always have a path, since DVC depends on them."""

    speakers: str = "data/speakers.csv"
    metadata: str = NO_PATH

    def options(self, root: Path) -> ReadingOptions:
        files = {name: root / path for name in _FILES if (path := getattr(self, name)) != NO_PATH}
        return cast(ReadingOptions, self.model_dump(exclude=set(_FILES), exclude_none=True) | files)
