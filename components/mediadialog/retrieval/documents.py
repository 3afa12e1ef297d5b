"""The documents that ground a dialog: articles, or else earlier training episodes."""

import datetime
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain
from pathlib import Path

import numpy as np
import polars as pl

from mediadialog.corpus.stories import story_key
from mediadialog.quality.duplicates import sentence_prints
from mediadialog.retrieval.days import day_of, read_days
from mediadialog.workspace.frames import read_frame, scan_frame
from mediadialog.workspace.tables import open_table, write_table

BLOCK = 4096


def write_documents(valid: Path, split: Path, path: Path) -> str:
    """Stores the documents by date, and returns what they are."""
    documents, kind = read_frame(valid / "articles.parquet").drop("source"), "articles"
    if documents.is_empty():
        training = scan_frame(split / "episodes.parquet").filter(pl.col("split") == "train")
        texts = scan_frame(split / "turns.parquet").group_by("episode").agg(pl.col("text").str.join("\n\n"))
        episodes = training.join(texts, on="episode").drop_nulls("date")
        title = pl.col("title").fill_null(pl.col("text").str.extract(r"^((?:\S+ ){0,14}\S+)"))
        documents = episodes.select(pl.col("episode").alias("id"), title, "text", "date", "url").collect()
        kind = "training episodes"
    write_table(path, documents.sort("date", "id").to_arrow())
    return kind


class Documents:
    """Stored documents. Their bodies stay on disk, and are read a block at a time."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.catalog = read_frame(path, ["id", "title", "date", "url"])
        self.days = read_days(path)

    def __len__(self) -> int:
        return len(self.catalog)

    def blocks(self) -> Iterator[tuple[int, pl.Series]]:
        """Each block's first number, and its headlines joined to their bodies."""
        first = 0
        for batch in open_table(self.path).iter_batches(BLOCK, columns=["title", "text"]):
            yield (first, pl.DataFrame(batch).select(pl.concat_str("title", "text", separator=". ")).to_series())
            first += len(batch)

    def published_by(self, date: datetime.date, *, same_day: bool) -> int:
        return int(np.searchsorted(self.days, np.int32(day_of(date)), "right" if same_day else "left"))

    def of_story(self, episode: str, url: str | None) -> list[int]:
        return [*self._by_story.get(story_key(url), []), *self._by_story.get(f"id:{episode}", [])]

    def repeating(self, texts: Sequence[str]) -> dict[int, list[int]]:
        """For each of `texts`, the documents that repeat two of its long sentences, or its only one."""
        asked = sentence_prints(pl.DataFrame({"text": pl.Series(texts, dtype=pl.String)}).with_row_index("owner"))
        asked = asked.with_columns(needed=pl.len().over("owner").clip(upper_bound=2))
        shared = self._prints.join(asked, on="print").group_by("owner", "document", "needed").len()
        pairs = shared.filter(pl.col("len") >= pl.col("needed")).group_by("owner").agg(pl.col("document").sort())
        return dict(pairs.iter_rows())

    @cached_property
    def _by_story(self) -> dict[str | None, list[int]]:
        numbers: dict[str | None, list[int]] = {}
        for number, (identifier, url) in enumerate(self.catalog.select("id", "url").iter_rows()):
            for key in filter(None, (story_key(url), f"id:{identifier}")):
                numbers.setdefault(key, []).append(number)
        return numbers

    @cached_property
    def _prints(self) -> pl.DataFrame:
        blocks = chain(self.blocks(), [(0, pl.Series(dtype=pl.String))])
        prints = pl.concat(
            sentence_prints(pl.DataFrame({"text": texts}).with_row_index("owner", first)) for first, texts in blocks
        ).rename({"owner": "document"})
        # A sentence in many documents is a programme's formula, and says nothing about one story.
        return prints.filter(pl.len().over("print") <= 20)
