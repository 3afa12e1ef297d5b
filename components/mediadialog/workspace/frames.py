"""Stored tables as Polars frames. Apart from `tables`, since training runs in images that have no Polars."""

from collections.abc import Sequence
from pathlib import Path

import polars as pl

from mediadialog.workspace.tables import open_table


def scan_frame(path: Path) -> pl.LazyFrame:
    open_table(path).close()  # refuses a missing table, or one in a newer format
    # Polars would read `study [2024]` as a pattern.
    return pl.scan_parquet(path, glob=False)


def read_frame(path: Path, columns: Sequence[str] | None = None) -> pl.DataFrame:
    frame = scan_frame(path)
    return (frame if columns is None else frame.select(columns)).collect()
