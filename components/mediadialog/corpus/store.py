"""A stored corpus: Parquet tables of episodes, turns, speakers and articles in one folder."""

from collections.abc import Collection, Iterable, Iterator
from itertools import chain, groupby
from operator import itemgetter
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from mediadialog.corpus.records import Article, Episode, Turn
from mediadialog.workspace.tables import GROUP_ROWS, open_table, read_records, row_writer, table_writer

EPISODES = pa.schema(
    {
        "episode": pa.string(),
        "source": pa.string(),
        "date": pa.date32(),
        "unreadable_date": pa.string(),
        "program": pa.string(),
        "title": pa.string(),
        "url": pa.string(),
        "split": pa.string(),
        "roles_from": pa.string(),
        "host": pa.string(),
        "two_party": pa.bool_(),
        "turns": pa.int32(),
    }
)
TURNS = pa.schema(
    {
        "episode": pa.string(),
        "turn": pa.int32(),
        "speaker": pa.string(),
        "role": pa.string(),
        "text": pa.string(),
        "kind": pa.string(),
        "start": pa.float64(),
        "end": pa.float64(),
        "lines": pa.int32(),
    }
)
ARTICLES = pa.schema(
    {
        "id": pa.string(),
        "title": pa.string(),
        "text": pa.string(),
        "date": pa.date32(),
        "url": pa.string(),
        "source": pa.string(),
    }
)
_DERIVED = ("host", "two_party", "turns")


def is_stored_corpus(folder: Path) -> bool:
    return all((folder / f"{name}.parquet").is_file() for name in ("episodes", "turns", "speakers"))


def write_episodes(folder: Path, episodes: Iterable[Episode]) -> None:
    with (
        row_writer(folder / "episodes.parquet", EPISODES) as headings,
        row_writer(folder / "turns.parquet", TURNS) as turns,
    ):
        for episode in episodes:
            headings.extend(
                [(episode.id, *(getattr(episode, name) for name in EPISODES.names[1:-1]), len(episode.turns))]
            )
            turns.extend((episode.id, index, *turn) for index, turn in enumerate(episode.turns))


def read_episodes(folder: Path, *, split: str | None = None) -> Iterator[Episode]:
    headings = {
        record.pop("episode"): record
        for record in read_records(folder / "episodes.parquet", [n for n in EPISODES.names if n not in _DERIVED])
        if split in (None, record["split"])
    }
    batches = _batches_of(folder / "turns.parquet", headings.keys() if split else None)
    rows = chain.from_iterable(zip(*batch.to_pydict().values(), strict=True) for batch in batches)
    for episode, turns in groupby(rows, key=itemgetter(0)):
        yield Episode(id=episode, **headings[episode], turns=[Turn._make(row[2:]) for row in turns])


def copy_episodes(source: Path, target: Path, keep: Collection[str]) -> None:
    """Copies the named episodes' rows of one table."""
    with table_writer(target, open_table(source).schema_arrow) as writer:
        for batch in _batches_of(source, keep):
            writer.write_batch(batch)


def _batches_of(path: Path, episodes: Collection[str] | None) -> Iterator[Any]:
    wanted = None if episodes is None else pa.array(list(episodes), pa.string())
    for batch in open_table(path).iter_batches(GROUP_ROWS):
        yield batch if wanted is None else batch.filter(pc.is_in(batch["episode"], wanted))


def write_articles(path: Path, articles: Iterable[Article]) -> None:
    with row_writer(path, ARTICLES) as writer:
        for article in articles:
            writer.extend([article])
