"""What a role-change detector hands to the report."""

from collections.abc import Mapping
from typing import TypedDict

from mediadialog.statistics.bootstrap import Estimate


class RoleChangeSummary(TypedDict):
    config: Mapping[str, object]
    threshold: float
    sentences: dict[str, int]
    change_share: float
    scores: dict[str, dict[str, Estimate]]
