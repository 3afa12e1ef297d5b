"""A stored corpus as the frames that the suites examine: one row a record, and no long text."""

from pathlib import Path

import polars as pl

from mediadialog.corpus.config import SplitConfig
from mediadialog.corpus.splits import assign_split
from mediadialog.ingest.ledger import Ledger
from mediadialog.quality.duplicates import near_duplicates, sentence_prints
from mediadialog.workspace.frames import read_frame, scan_frame
from mediadialog.workspace.tables import open_table

_DAY = pl.col("date").cast(pl.Datetime("us"))


def file_frame(ledger: Ledger) -> pl.DataFrame:
    readable = pl.select(record=pl.repeat("", ledger.files_read, dtype=pl.String))
    return _with_reading_faults(readable, ledger, "files")


def turn_frame(folder: Path, ledger: Ledger) -> pl.DataFrame:
    turns = scan_frame(folder / "turns.parquet").select(
        "role",
        "turn",
        record="episode",
        garbled_share=pl.col("text").str.count_matches("\ufffd", literal=True) / pl.col("text").str.len_chars(),
    )
    return _with_reading_faults(turns.collect(engine="streaming"), ledger, "turns")


def episode_frame(folder: Path, ledger: Ledger, split: SplitConfig) -> pl.DataFrame:
    # Oldest first, so that of two copies the rerun is the one set aside.
    episodes = read_frame(folder / "episodes.parquet", ["episode", "date", "split", "host", "turns", "unreadable_date"])
    episodes = episodes.sort("date", nulls_last=True, maintain_order=True).with_row_index("owner")
    owners = episodes.select("episode", "owner")
    prints = [
        sentence_prints(pl.DataFrame(batch).join(owners, on="episode"))
        for batch in open_table(folder / "turns.parquet").iter_batches(1 << 16, columns=["episode", "text"])
    ]
    copies = {}
    for pair in near_duplicates(pl.concat(prints)).iter_rows() if prints else ():
        copy, original = rows = [episodes.row(owner, named=True) for owner in pair]
        splits = [assign_split(row["episode"], row["date"], row["split"], split) for row in rows]
        where = f"across splits, {splits[0]} and {splits[1]}" if splits[0] != splits[1] else f"both in {splits[0]}"
        copies[copy["episode"]] = f"{original['episode']} ({where})"
    frame = episodes.select(
        "host",
        "turns",
        "unreadable_date",
        record="episode",
        date=_DAY,
        copy_of=pl.col("episode").replace_strict(copies, default=None, return_dtype=pl.String),
    )
    return _with_reading_faults(frame, ledger, "episodes")


def article_frame(folder: Path) -> pl.DataFrame:
    content = pl.concat_str("title", "text").hash()
    articles = scan_frame(folder / "articles.parquet").select(
        record="id", date=_DAY, title_length=pl.col("title").str.len_chars(), content=content
    )
    first_copy = pl.col("record").is_first_distinct() & pl.struct("content", "date").is_first_distinct()
    return articles.collect(engine="streaming").with_columns(first_copy=first_copy).drop("content")


def _with_reading_faults(frame: pl.DataFrame, ledger: Ledger, table: str) -> pl.DataFrame:
    """Adds a row for each record that reading set aside or repaired, so that the gate counts it."""
    faults = [(finding.record, finding.reason) for finding in ledger.findings if finding.table == table]
    schema = {"record": pl.String, "reading_fault": pl.String}
    return pl.concat([frame, pl.DataFrame(faults, schema=schema, orient="row")], how="diagonal")
