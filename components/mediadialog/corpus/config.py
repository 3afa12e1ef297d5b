"""The `split` section of params.yaml."""

import datetime
from typing import Literal, Self

from pydantic import model_validator

from mediadialog.corpus.records import SpeakerKind
from mediadialog.workspace.settings import Count, Settings, Share, Size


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
    without: list[SpeakerKind] = []
    limit: Size | None = None

    @model_validator(mode="after")
    def _dates_in_order(self) -> Self:
        if self.method == "date" and not (self.dev_from and self.test_from and self.dev_from < self.test_from):
            raise ValueError("a split by date needs dev_from and a later test_from")
        return self
