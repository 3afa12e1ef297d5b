"""Perplexity and bits per byte, from a table of scores with a row for each target."""

import math
from collections.abc import Mapping
from pathlib import Path

import numpy as np
import pyarrow as pa

from mediadialog.statistics.bootstrap import Floats, Statistic, divide, ratio
from mediadialog.workspace.tables import read_table

LIKELIHOOD: dict[str, Statistic] = {
    "perplexity": lambda totals: np.exp(divide(totals["loss"], totals["tokens"])),
    "bits_per_byte": ratio("loss", "bytes", 1 / math.log(2)),
}


def overall(metric: str, scores: pa.Table) -> float:
    totals: dict[str, Floats] = {name: scores[name].to_numpy().sum() for name in ("loss", "tokens", "bytes")}
    return float(LIKELIHOOD[metric](totals))


def best_row(results: Mapping[str, Path]) -> str:
    """The row with the fewest dev bits per byte, from each row's folder of results."""
    return min(results, key=lambda name: overall("bits_per_byte", read_table(results[name] / "dev_scores.parquet")))
