"""A stored corpus: Parquet tables of episodes, turns, speakers and articles in one folder."""

from collections.abc import Collection, Iterable, Iterator
from itertools import chain, groupby
from operator import itemgetter
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from mediadialog.corpus.records import Article, CastMember, Episode, Turn
from mediadialog.workspace.tables import GROUP_ROWS, open_table, read_records, row_writer, table_writer

_CAST_MEMBER = pa.struct(
    {
        "speaker": pa.string(),
        "role": pa.string(),
        "kind": pa.string(),
        "turns": pa.int32(),
        "reason": pa.string(),
        "doubt": pa.float64(),
    }
)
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
        "metadata": pa.list_(pa.struct({"name": pa.string(), "value": pa.string()})),
        "cast": pa.list_(_CAST_MEMBER),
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
        "seconds": pa.float64(),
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
        "byline": pa.string(),
    }
)
_PLAIN = EPISODES.names[1:-3]
_NOT_READ_BACK = ("host", "two_party", "turns", "cast")


def is_stored_corpus(folder: Path) -> bool:
    return all((folder / f"{name}.parquet").is_file() for name in ("episodes", "turns", "speakers"))


def write_episodes(folder: Path, episodes: Iterable[Episode]) -> None:
    with (
        row_writer(folder / "episodes.parquet", EPISODES) as headings,
        row_writer(folder / "turns.parquet", TURNS) as turns,
    ):
        for episode in episodes:
            plain = (getattr(episode, name) for name in _PLAIN)
            headings.extend([(episode.id, *plain, len(episode.turns), list(episode.metadata.items()), episode.cast)])
            turns.extend((episode.id, index, *turn) for index, turn in enumerate(episode.turns))


def read_episodes(folder: Path, *, split: str | None = None) -> Iterator[Episode]:
    """The episodes, without their casts. Format 1 stored no metadata and no seconds."""
    path = folder / "episodes.parquet"
    columns = [name for name in open_table(path).schema_arrow.names if name not in _NOT_READ_BACK]
    headings: dict[str, dict[str, Any]] = {
        record.pop("episode"): record | {"metadata": _as_mapping(record)}
        for record in read_records(path, columns)
        if split in (None, record["split"])
    }
    batches = _batches_of(folder / "turns.parquet", headings.keys() if split else None)
    rows = chain.from_iterable(zip(*batch.to_pydict().values(), strict=True) for batch in batches)
    for episode, turns in groupby(rows, key=itemgetter(0)):
        yield Episode(id=episode, **headings[episode], turns=[Turn(*row[2:]) for row in turns])


def read_metadata(folder: Path) -> pa.Table:
    """A row an episode: `episode`, and a column of text for each name in the metadata."""
    records = list(read_records(folder / "episodes.parquet", ["episode", "metadata"]))
    rows = [{"episode": record["episode"]} | _as_mapping(record) for record in records]
    names = dict.fromkeys(chain(["episode"], *rows), pa.string())
    return pa.Table.from_pylist(rows, pa.schema(names))


def read_casts(folder: Path) -> dict[str, list[CastMember]]:
    return {
        record["episode"]: [CastMember(**member) for member in record["cast"]]
        for record in read_records(folder / "episodes.parquet", ["episode", "cast"])
        if record.get("cast")
    }


def _as_mapping(record: dict[str, Any]) -> dict[str, str]:
    return {entry["name"]: entry["value"] for entry in record.get("metadata", ())}


def episodes_in(folder: Path, split: str) -> set[str]:
    headings = read_records(folder / "episodes.parquet", ["episode", "split"])
    return {heading["episode"] for heading in headings if heading["split"] == split}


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
