"""Links from dialogs to documents, stored with all that a generator needs to read them."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, TypedDict

import pyarrow as pa

from mediadialog.corpus.records import Episode
from mediadialog.corpus.targets import opening_turns
from mediadialog.retrieval.config import LinkProtocol
from mediadialog.retrieval.passages import PassageChooser
from mediadialog.workspace.outputs import read_json, write_json
from mediadialog.workspace.tables import open_table, read_records, table_from_rows, write_table


class Link(NamedTuple):
    id: str
    title: str
    passage: str
    date: str
    url: str | None


_LINKS = pa.schema(dict.fromkeys(("episode", *Link._fields), pa.string()))


class Candidate(NamedTuple):
    """`score` includes the recency prior, and `age` is in days."""

    document: int
    score: float
    age: int


class LinksSummary(TypedDict):
    """What every maker of links says of them. Each adds its own figures."""

    protocol: LinkProtocol


class Links(NamedTuple):
    by_episode: dict[str, list[Link]]
    summary: LinksSummary


def readable_text(dialog: Episode, protocol: LinkProtocol) -> str:
    """What the protocol lets retrieval read of a dialog."""
    return " ".join(turn.text for turn in (opening_turns(dialog.turns) if protocol == "causal" else dialog.turns))


def read_candidates(folder: Path) -> dict[str, list[Candidate]]:
    """Best first."""
    candidates: dict[str, list[Candidate]] = {}
    for row in () if folder.is_file() else read_records(folder / "candidates.parquet", ["episode", *Candidate._fields]):
        candidates.setdefault(row.pop("episode"), []).append(Candidate(**row))
    return candidates


def write_links(folder: Path, links: Mapping[str, Sequence[Link]], summary: LinksSummary) -> None:
    rows = [(episode, *link) for episode, linked in links.items() for link in linked]
    write_table(folder / "links.parquet", table_from_rows(rows, _LINKS))
    write_json(
        folder / "summary.json",
        {**summary, "dialogs": len(links), "dialogs_with_links": sum(map(bool, links.values()))},
    )


def read_links(folder: Path) -> Links:
    """The constant file data/none stands for no links."""
    if folder.is_file():
        return Links({}, {"protocol": "causal"})
    by_episode: dict[str, list[Link]] = {}
    for record in read_records(folder / "links.parquet"):
        by_episode.setdefault(record.pop("episode"), []).append(Link(**record))
    return Links(by_episode, read_json(folder / "summary.json"))


def make_links(documents: Path, chosen: Sequence[Sequence[int]], queries: Sequence[str]) -> list[list[Link]]:
    """Links to the chosen documents, each with its passage that best matches the dialog's query."""
    askers: dict[int, list[int]] = {}
    for row, numbers in enumerate(chosen):
        for number in numbers:
            askers.setdefault(number, []).append(row)
    links: dict[tuple[int, int], Link] = {}
    chooser = PassageChooser(queries)
    for number, document in _read_documents(documents, sorted(askers)):
        for row, best in zip(askers[number], chooser.best(document["text"], askers[number]), strict=True):
            links[row, number] = Link(document["id"], document["title"], best, str(document["date"]), document["url"])
    return [[links[row, number] for number in numbers] for row, numbers in enumerate(chosen)]


def _read_documents(path: Path, numbers: list[int]) -> Iterator[tuple[int, dict[str, Any]]]:
    file, first = open_table(path), 0
    for group in range(file.num_row_groups):
        last = first + file.metadata.row_group(group).num_rows
        if here := numbers[bisect_left(numbers, first) : bisect_left(numbers, last)]:
            rows = file.read_row_group(group).take([number - first for number in here])
            yield from zip(here, rows.to_pylist(), strict=True)
        first = last
