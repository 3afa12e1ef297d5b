"""Labels kept from one analysis for the next. They are found by a hash of the exchange, and hold none of its text."""

import hashlib
import uuid
from collections.abc import Callable
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

from mediadialog.discourse.labeller import Labeller
from mediadialog.findings.labelled import Labelling
from mediadialog.workspace.outputs import atomic_path
from mediadialog.workspace.paths import cache_folder
from mediadialog.workspace.progress import note

# An interrupted run loses no more than this.
_PART_ROWS = 20_000
# States take 2 kB a turn. Up to this many are kept with the labels, so that an own attribute costs no second pass.
_MOST_WITH_STATES = 100_000
_MOST_SMALL_PARTS = 32
_SMALL_PART_BYTES = 100_000
_WORTH_A_NOTE = 1000


def kept_folder() -> Path:
    return cache_folder() / "analyses"


class KeptLabelling(Labelling):
    """A labeller that reads each exchange once."""

    def __init__(self, labeller: Labeller) -> None:
        super().__init__(labeller)
        self._folder = kept_folder() / "labels" / labeller.card.version

    def label(self, exchanges: pl.DataFrame) -> pl.DataFrame:
        def compute(rows: pl.DataFrame) -> pl.DataFrame:
            if len(exchanges) > _MOST_WITH_STATES or rows.is_empty():
                return self.labeller.label(rows)
            labels, states = self.labeller.label_with_states(rows)
            _write_part(self._folder / "states", _halved(states).with_columns(rows["key"]))
            return labels

        return _kept(self._folder / "labels", exchanges, compute)

    def states(self, exchanges: pl.DataFrame) -> NDArray[np.floating]:
        kept = _kept(self._folder / "states", exchanges, lambda rows: _halved(Labelling.states(self, rows)))
        return kept["state"].to_numpy()


def _halved(states: NDArray[np.floating]) -> pl.DataFrame:
    return pl.Series("state", states.astype(np.float16)).to_frame()


def _kept(folder: Path, exchanges: pl.DataFrame, compute: Callable[[pl.DataFrame], pl.DataFrame]) -> pl.DataFrame:
    if exchanges.is_empty():
        return compute(exchanges)
    texts = exchanges.select("history", "question", "answer")
    joined = ("\0".join(row) for row in texts.fill_null("").iter_rows())
    keys = pl.Series("key", [hashlib.blake2b(text.encode(), digest_size=12).digest() for text in joined])
    parts = [part.filter(pl.col("key").is_in(keys.implode())) for part in _read_parts(folder)]
    missing = texts.with_columns(keys).unique("key", maintain_order=True)
    missing = missing.join(pl.concat(parts).select("key"), on="key", how="anti") if parts else missing
    if len(missing) >= _WORTH_A_NOTE:
        note(f"Reading {len(missing):,} exchanges, once. The result is kept in {kept_folder()}; delete it to clear it.")
    for rows in missing.iter_slices(_PART_ROWS):
        parts.append(compute(rows).with_columns(rows["key"]))
        _write_part(folder, parts[-1])
    return keys.to_frame().join(pl.concat(parts).unique("key"), on="key", maintain_order="left").drop("key")


def _read_parts(folder: Path) -> list[pl.DataFrame]:
    """A part that is damaged, or that another run has just merged, is passed over and its rows are labelled again."""
    parts, small = {}, []
    for path in folder.glob("[!.]*.parquet"):
        try:
            content = path.read_bytes()
            parts[path] = pl.read_parquet(content)
        except (OSError, pl.exceptions.PolarsError):
            continue
        small += [path] * (len(content) < _SMALL_PART_BYTES)
    if len(small) > _MOST_SMALL_PARTS and _write_part(folder, pl.concat(parts[path] for path in small)):
        for path in small:
            path.unlink(missing_ok=True)
    return list(parts.values())


def _write_part(folder: Path, part: pl.DataFrame) -> bool:
    try:
        with atomic_path(folder / f"{uuid.uuid4().hex}.parquet") as draft:
            part.write_parquet(draft)
    except OSError as error:
        note(f"Labels could not be kept in {folder} ({error.strerror}). Set MEDIADIALOG_CACHE to another folder.")
        return False
    return True
