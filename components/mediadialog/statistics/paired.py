"""The difference between two systems that were scored on the same items."""

from typing import Any, NamedTuple

from mediadialog.statistics.bootstrap import Estimate, Statistic, divide, estimate, resampled_statistics

# A percentile interval from fewer clusters is much too narrow.
FEWEST_EPISODES = 10


class Change(NamedTuple):
    percent: Estimate
    episodes: int

    @property
    def is_clear(self) -> bool:
        _, low, high = self.percent
        return self.episodes >= FEWEST_EPISODES and low is not None and high is not None and low * high > 0


def paired_change(before: Any, after: Any, statistic: Statistic) -> Change:
    """From two Arrow tables of counts, resampled over the same episodes. Tables of different items give no figure."""
    episodes = sorted(before["episode"].to_pylist())
    if not episodes or episodes != sorted(after["episode"].to_pylist()):
        return Change(Estimate(None), 0)
    old, new = (resampled_statistics(table, {"": statistic})[""] for table in (before, after))
    return Change(estimate(100 * (divide(new, old) - 1)), len(set(episodes)))
