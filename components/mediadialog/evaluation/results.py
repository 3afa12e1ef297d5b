"""One generator's stored results, and the figures that follow from them."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

import pyarrow as pa

from mediadialog.evaluation.likelihood import LIKELIHOOD
from mediadialog.evaluation.metrics import AGAINST_GOLD, HOST_MATCHING, OF_ANY_TURN
from mediadialog.evaluation.phrases import find_phrases
from mediadialog.evaluation.replies import Case, count_replies
from mediadialog.evaluation.specificity import Specificity
from mediadialog.statistics.bootstrap import Estimate, Floats, Statistic, estimate, resampled_statistics
from mediadialog.workspace.outputs import read_json
from mediadialog.workspace.tables import read_table, write_table


def write_reply_counts(folder: Path, replies: pa.Table, training_turns: Iterable[str]) -> None:
    """Stores the counts behind the replies' metrics, and the same counts for the hosts' real turns."""
    rows = replies.to_pylist()
    generated = [Case(row["reply"], row["gold"], row["grounding"] + row["history"]) for row in rows]
    real = [Case(row["gold"], row["gold"], row["history"]) for row in rows]
    phrases = find_phrases(text for case in generated for text in (case.reply, case.gold, *case.context))
    specificity = Specificity(training_turns)
    for name, cases in (("reply", generated), ("gold", real)):
        counts = count_replies(cases, phrases, specificity)
        write_table(folder / f"{name}_counts.parquet", {"episode": replies["episode"], **counts})


class Results:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.summary: dict[str, Any] = read_json(folder / "summary.json")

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

    def replies(self) -> list[dict[str, Any]]:
        return read_table(self.folder / "replies.parquet").to_pylist()

    def _draw(self, table_name: str, statistics: Mapping[str, Statistic]) -> dict[str, Floats]:
        return resampled_statistics(read_table(self.folder / f"{table_name}.parquet"), statistics)
