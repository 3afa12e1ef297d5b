"""A right answer for links: the article at the dialog's own address. It is for reporting, and nothing learns it."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TypedDict

import pyarrow as pa

from mediadialog.workspace.tables import read_records, table_from_rows, write_table

_FILE = "own-stories.parquet"
_SCHEMA = pa.schema({"episode": pa.string(), "document": pa.int64()})

OwnStories = Mapping[str, Sequence[int]]


class OwnStory(TypedDict):
    """Shares of the `dialogs` whose own story is among the documents."""

    dialogs: int
    first: float
    in_five: float


def own_story_found(episodes: Iterable[str], links: Mapping[str, Sequence[int]], own: OwnStories) -> OwnStory | None:
    found = [[n in own[episode] for n in links.get(episode, [])] for episode in episodes if own.get(episode)]
    if not found:
        return None
    first, in_five = (sum(any(hits[:count]) for hits in found) / len(found) for count in (1, 5))
    return OwnStory(dialogs=len(found), first=first, in_five=in_five)


def write_own_stories(folder: Path, own: OwnStories) -> None:
    rows = [(episode, number) for episode, numbers in own.items() for number in numbers]
    write_table(folder / _FILE, table_from_rows(rows, _SCHEMA))


def read_own_stories(folder: Path) -> OwnStories:
    own: dict[str, list[int]] = {}
    for row in read_records(folder / _FILE):
        own.setdefault(row["episode"], []).append(row["document"])
    return own
