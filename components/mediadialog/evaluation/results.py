"""One generator's stored results, and the figures that follow from them."""

from collections.abc import Mapping
from functools import cached_property
from pathlib import Path

from mediadialog.evaluation.likelihood import LIKELIHOOD
from mediadialog.evaluation.metrics import AGAINST_GOLD, HOST_MATCHING, OF_ANY_TURN
from mediadialog.evaluation.records import EvaluationSummary, WrittenTurn
from mediadialog.statistics.bootstrap import Estimate, Floats, Statistic, estimate, resampled_statistics
from mediadialog.workspace.outputs import read_json
from mediadialog.workspace.tables import read_table


class Results:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.summary: EvaluationSummary = read_json(folder / "summary.json")

    @cached_property
    def draws(self) -> dict[str, Floats]:
        """Each metric over the resamples. Generators share their dialogs, so their draws are paired."""
        draws = self._draw("test_scores", LIKELIHOOD)
        for part in ("dev", "control") if self.summary["protocol"] == "oracle" else ("dev",):
            draws |= {f"{part}_{name}": values for name, values in self._draw(f"{part}_scores", LIKELIHOOD).items()}
        return (
            draws | self._draw("reply_counts", AGAINST_GOLD | OF_ANY_TURN) | self._draw("host_matching", HOST_MATCHING)
        )

    def estimates(self) -> dict[str, Estimate]:
        return {name: estimate(values) for name, values in self.draws.items()}

    def gold_estimates(self) -> dict[str, Estimate]:
        return {name: estimate(values) for name, values in self._draw("gold_counts", OF_ANY_TURN).items()}

    def replies(self) -> list[WrittenTurn]:
        return read_table(self.folder / "replies.parquet").to_pylist()

    def _draw(self, table_name: str, statistics: Mapping[str, Statistic]) -> dict[str, Floats]:
        return resampled_statistics(read_table(self.folder / f"{table_name}.parquet"), statistics)
