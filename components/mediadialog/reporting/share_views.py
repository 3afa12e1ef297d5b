"""An analysis's estimates, arranged as its text, its page and its plots all show them."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

from mediadialog.findings.grouping import TIMES
from mediadialog.findings.measures import FOLLOWED_UP
from mediadialog.findings.records import Contrast, Share, Trend
from mediadialog.findings.result import Analysis

MOST_GROUPS = 25
_MOST_PERIODS = 1200
_TITLES = {
    "asks": "Host turns that ask",
    "polar": "Polar (closed)",
    "follow_up": "Follow-up",
    "answered": "Fully answered",
    "not_fully_answered": "Not fully answered",
    "unanswered": "Not answered",
}


def title_of(attribute: str) -> str:
    return _TITLES.get(attribute) or attribute.replace("_", " ").capitalize()


@dataclass
class View:
    """One grouping. `rows` is by group, then by attribute."""

    by: str
    rows: dict[str, dict[str, Share]] = field(default_factory=dict)
    contrasts: list[Contrast] = field(default_factory=list)
    trends: list[Trend] = field(default_factory=list)

    @property
    def heading(self) -> str:
        return " and ".join({"program": "programme"}.get(name, name) for name in self.by.split(":")).replace("_", " ")

    @property
    def in_time(self) -> bool:
        return any(column in TIMES for column in self.by.split(":"))

    @cached_property
    def attributes(self) -> list[str]:
        """Whether a question was followed up is shown where it is set against how it was answered."""
        found = dict.fromkeys(name for row in sorted(self.rows.values(), key=len, reverse=True) for name in row)
        return [name for name in found if name != FOLLOWED_UP or "answered" not in found]

    @property
    def titles(self) -> list[str]:
        return [title_of(name) for name in self.attributes]

    @cached_property
    def shown(self) -> dict[str, dict[str, Share]]:
        """Every period, or else the largest groups."""
        most = _MOST_PERIODS if self.in_time else MOST_GROUPS
        largest = set(sorted(self.rows, key=lambda group: -self.size(group))[:most])
        return {group: row for group, row in self.rows.items() if group in largest}

    @cached_property
    def differences(self) -> dict[str, dict[str, Contrast]]:
        """Each group against the first that it is compared with, by pair and then by attribute."""
        firsts: dict[str, str] = {}
        pairs: dict[str, dict[str, Contrast]] = {}
        for contrast in self.contrasts:
            if firsts.setdefault(contrast["group"], contrast["versus"]) == contrast["versus"]:
                pairs.setdefault(f"{contrast['group']} − {contrast['versus']}", {})[contrast["attribute"]] = contrast
        return dict(list(pairs.items())[:MOST_GROUPS])

    @cached_property
    def slopes(self) -> dict[str, dict[str, Trend]]:
        """By line, then by attribute."""
        lines: dict[str, dict[str, Trend]] = {}
        for trend in self.trends:
            lines.setdefault(trend["group"], {})[trend["attribute"]] = trend
        return lines

    @property
    def slope_years(self) -> int:
        """Slopes are shown for a decade where the data span two."""
        return 10 if max(t["last"] for t in self.trends) - min(t["first"] for t in self.trends) >= 20 else 1

    @property
    def needs_labels(self) -> bool:
        return any(map(self.more_labels, self.shown))

    def size(self, group: str) -> int:
        """Its questions."""
        row = self.rows[group]
        return row["asks"]["count"] if "asks" in row else max(share["n"] for share in row.values())

    def more_labels(self, group: str) -> int:
        """How many more rows of a sheet the group needs before the labeller can narrow its intervals."""
        return max(
            (self.rows[group][a]["more_labels"] or 0 for a in self.attributes if a in self.rows[group]), default=0
        )


def views_of(estimates: Iterable[Share]) -> dict[str, View]:
    views: dict[str, View] = {}
    for row in estimates:
        view = views.get(row["by"]) or views.setdefault(row["by"], View(row["by"]))
        view.rows.setdefault(row["group"], {})[row["attribute"]] = row
    return views


def analysis_views(analysis: Analysis) -> dict[str, View]:
    """By the name of the grouping, with `all` first."""
    views = views_of(analysis.estimates)
    for contrast in analysis.contrasts:
        views[contrast["by"]].contrasts.append(contrast)
    for trend in analysis.trends:
        views[trend["by"]].trends.append(trend)
    return views
