"""Exchanges: hosts' turns, with the turns on either side."""

import hashlib
from pathlib import Path

import polars as pl

from mediadialog.discourse.turn_frame import near, scan_turns

# Whole episodes of about this many turns are joined at a time, since joining takes several times their memory.
_BATCH_TURNS = 200_000


def exchange_frame(folder: Path, turns: pl.DataFrame) -> pl.DataFrame:
    """One row for each host turn among `turns`, with the turns on either side."""
    hosts = turns.filter(pl.col("role") == "host")
    batches = hosts.select(((pl.col("row") - pl.col("turn")) // _BATCH_TURNS).rle().struct.field("len"))["len"]
    parts = [hosts.slice(end - size, size) for size, end in zip(batches, batches.cum_sum(), strict=True)]
    return pl.concat(_exchanges(folder, part) for part in parts or [hosts])


def _exchanges(folder: Path, hosts: pl.DataFrame) -> pl.DataFrame:
    rows = hosts["row"].cast(pl.Int64)
    wanted = pl.concat([rows - 1, rows, rows + 1]).unique().clip(0).sort()
    span = (wanted[0], wanted[-1] - wanted[0] + 1) if len(wanted) else (0, 0)
    nearby = scan_turns(folder).slice(*span).filter(pl.col("row").cast(pl.Int64).is_in(wanted.implode()))
    # Adding nothing copies the text. Otherwise it would be a view that keeps every other turn in memory too.
    texts = (
        nearby.select("row", "turn", "role", pl.col("text") + "")
        .collect(engine="streaming")
        .select(
            "row",
            history=near(pl.col("text"), -1).fill_null(""),
            question=pl.col("text"),
            answer=pl.when(near(pl.col("role"), 1) != "host").then(near(pl.col("text"), 1)),
        )
    )
    context = ("row", "episode", "turn", "host", "guest", "guest_kind", "program", "date", "year", "two_party", "start")
    exchanges = (
        hosts.select(context)
        .with_columns(pl.col(pl.Categorical).cast(pl.String))
        .join(texts, on="row", maintain_order="left")
    )
    # From the words and not the turn's number, so that an id survives corrections elsewhere in the transcript.
    repeat = pl.int_range(pl.len()).over("episode", pl.col("question").hash(), pl.col("history").hash())
    keys = exchanges.select("episode", "question", "history", repeat=repeat.cast(pl.String)).iter_rows()
    ids = ["q" + hashlib.blake2b("\n".join(key).encode(), digest_size=7).hexdigest() for key in keys]
    return exchanges.insert_column(0, pl.Series("id", ids, dtype=pl.String))
