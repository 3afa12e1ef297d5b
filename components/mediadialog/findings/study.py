"""A stored corpus made ready to be asked about: its turns and its exchanges, with every column to group them by."""

import datetime
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import polars as pl

from mediadialog.corpus.config import SplitConfig
from mediadialog.corpus.store import read_metadata
from mediadialog.discourse.attributes import OUTPUTS
from mediadialog.discourse.exchanges import exchange_frame
from mediadialog.discourse.turn_frame import turn_frame
from mediadialog.findings.grouping import Columns
from mediadialog.findings.measures import FOLLOWED_UP
from mediadialog.ingest.ledger import Ledger
from mediadialog.ingest.speakers.table import OWN_COLUMNS
from mediadialog.quality.frames import episode_frame
from mediadialog.workspace.frames import read_frame

COLUMNS = ("host", "guest", "guest_kind", "program", "year", "month", "decade", "date", "episode", "two_party")
_TAKEN = ("id", "history", "question", "answer", "next_turn", "weight", "group", "number", FOLLOWED_UP, *OUTPUTS)
_EARLIEST = datetime.date(1800, 1, 1)


@dataclass(frozen=True)
class Study:
    """`columns` are those of `turns` that can be grouped on. `left_out` counts what is not among them, by reason."""

    folder: Path
    turns: pl.DataFrame
    columns: list[str]
    left_out: dict[str, int]

    @classmethod
    def open(cls, folder: Path) -> Self:
        turns = turn_frame(folder)
        copies = _copies(folder)
        turns = turns.filter(~pl.col("episode").is_in(copies)) if copies else turns
        described = _with_speaker_columns(_with_episode_columns(turns, folder), folder)
        own = [name for name in described.columns if name not in (*turns.columns, *COLUMNS)]
        return cls(folder, described, [*COLUMNS, *own], {"near-duplicate episodes": len(copies)})

    def naming(self, attributes: Iterable[str] = ()) -> Columns:
        """Only questions have attributes, so `asks` is not one to group on."""
        own = [name for name in dict.fromkeys(attributes) if name not in ("asks", *self.columns)]
        return Columns(self.turns.select(self.columns), own)

    def exchanges(self, turns: pl.DataFrame) -> pl.DataFrame:
        """The host's turns among `turns`, with their text and every column."""
        exchanges = exchange_frame(self.folder, turns)
        described = turns.filter(pl.col("role") == "host").select(self.columns)
        return exchanges.with_columns(described.get_columns())


def next_exchange(value: pl.Expr) -> pl.Expr:
    """`value` in the host's turn that comes straight after the reply, if there is one."""
    follows = (pl.col("row").shift(-1) == pl.col("row") + 2) & (pl.col("turn").shift(-1) == pl.col("turn") + 2)
    return pl.when(follows & pl.col("answer").is_not_null()).then(value.shift(-1))


def with_labels(exchanges: pl.DataFrame, labels: pl.DataFrame) -> pl.DataFrame:
    """Adds a labeller's columns, and whether each question was followed up, which the next exchange tells."""
    return exchanges.hstack(labels).with_columns(
        followed_up=next_exchange(pl.col("asks") & pl.col("follow_up")),
        followed_up_probability=next_exchange(pl.col("asks_probability") * pl.col("follow_up_probability")).round(4),
    )


def _copies(folder: Path) -> list[str]:
    """The episodes that the gate would set aside as duplicates. It leaves its list beside a corpus that it cleaned."""
    if (folder / "quarantine.parquet").exists():
        return []
    return episode_frame(folder, Ledger(), SplitConfig()).drop_nulls("copy_of")["record"].to_list()


def _one_spelling(name: str) -> pl.Expr:
    """Values that differ only in case or spacing are one group, under their commonest spelling."""
    value = pl.col(name).str.strip_chars().str.replace_all(r"\s+", " ")
    return value.mode().sort().first().over(value.str.to_lowercase()).cast(pl.Categorical)


def _with_episode_columns(turns: pl.DataFrame, folder: Path) -> pl.DataFrame:
    """A column of the metadata whose name is taken becomes `episode_NAME`. Its `year` serves undated episodes."""
    metadata = pl.DataFrame(read_metadata(folder))
    names = [name for name in metadata.columns if name not in ("episode", "year")]
    taken = {*turns.columns, *COLUMNS, *_TAKEN}
    own = (
        _one_spelling(name).alias(f"episode_{name}" if name in taken else name)
        for name in names
        if not name.endswith(("_probability", "_label"))
    )
    given_year = pl.col("year").cast(pl.Float64, strict=False) if "year" in metadata else pl.lit(None)
    # The gate calls other dates impossible, and one of them would tilt any trend.
    date = pl.when(pl.col("date").is_between(_EARLIEST, datetime.date.today() + datetime.timedelta(1))).then("date")
    year = pl.coalesce(date.dt.year(), given_year.cast(pl.Int32, strict=False))
    episodes = read_frame(folder / "episodes.parquet", ["episode", "date"]).join(metadata, on="episode", how="left")
    episodes = episodes.select(
        pl.col("episode").cast(pl.Categorical),
        *own,
        date=date,
        year=year,
        month=date.dt.strftime("%Y-%m").cast(pl.Categorical),
        decade=year // 10 * 10,
    )
    return turns.drop("date", "year").join(episodes, on="episode", how="left", maintain_order="left")


def _with_speaker_columns(turns: pl.DataFrame, folder: Path) -> pl.DataFrame:
    """Adds the user's columns of the speaker table twice, as `host_party` and `guest_party`."""
    speakers = read_frame(folder / "speakers.parquet")
    own = [column for column in speakers.columns if column not in OWN_COLUMNS]
    for side in ("host", "guest") if own else ():
        columns = (_one_spelling(name).alias(f"{side}_{name}") for name in own if f"{side}_{name}" not in turns)
        table = speakers.select(pl.col("speaker").cast(pl.Categorical).alias(side), *columns)
        turns = turns.join(table, on=side, how="left", maintain_order="left")
    return turns
