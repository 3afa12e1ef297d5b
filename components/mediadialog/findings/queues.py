"""The exchanges that are offered for labelling, in order, and with nothing of what the labeller said."""

from collections.abc import Collection, Mapping

import polars as pl

from mediadialog.corpus.splits import stable_fraction
from mediadialog.findings.sheets import TEXTS, draw_from
from mediadialog.findings.study import next_exchange

Offered = dict[str, str | None]

_LONGEST_QUEUE = 4000
# Where labels are also trained on, these are kept from training, so that the sample stays unseen and random.
_RESERVED_SHARE = 0.25


def validation_queue(exchanges: pl.DataFrame, *, reserved_only: bool) -> list[Offered]:
    """The sheet that `analyze --draw` would write, with each turn whole."""
    drawn = draw_from(exchanges, _LONGEST_QUEUE).select("id", "draw", "stratum")
    texts = exchanges.select("id", "episode", *TEXTS[:3], next_turn=next_exchange(pl.col("question")))
    rows = drawn.join(texts, on="id", maintain_order="left").iter_rows(named=True)
    return [row for row in rows if not reserved_only or _is_reserved(row)]


def training_queue(exchanges: pl.DataFrame, thresholds: Mapping[str, float], sampled: Collection[str]) -> list[Offered]:
    """Questions outside the sample, the least certain first."""
    certainty = pl.min_horizontal((pl.col(f"{name}_probability") - cut).abs() for name, cut in thresholds.items())
    questions = exchanges.filter("asks", ~pl.col("id").is_in(list(sampled))).sort(certainty, "id").head(_LONGEST_QUEUE)
    return [row for row in questions.select("id", "episode", *TEXTS[:3]).iter_rows(named=True) if not _is_reserved(row)]


def _is_reserved(row: Offered) -> bool:
    return stable_fraction("validation", row["history"], row["question"]) < _RESERVED_SHARE
