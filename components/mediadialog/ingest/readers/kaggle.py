"""The INTERVIEW release, as laid out on Kaggle."""

import json
from collections.abc import Iterator, Mapping
from itertools import chain, groupby
from operator import itemgetter
from typing import Any

from mediadialog.ingest.context import Context
from mediadialog.ingest.ledger import DUPLICATE_TURN, Finding, Ledger
from mediadialog.ingest.readers.files import File, opened
from mediadialog.ingest.readers.headings import HEADING_ALIASES, SPLIT_NAMES, make_heading, without_markup
from mediadialog.ingest.readers.rows import Columns, cell_text, read_rows
from mediadialog.ingest.readers.turn_tables import NO_SPEAKER_LABEL
from mediadialog.ingest.speakers.labels import read_label
from mediadialog.ingest.transcript import Line, Transcript
from mediadialog.workspace.errors import InputError

KAGGLE_MARKERS = {"utterances.csv", "episodes.csv"}
KAGGLE_FILES = KAGGLE_MARKERS | {
    "utterances-2sp.csv",
    "headlines.csv",
    "host-map.json",
    "host_id.json",
    "splits-ns2.json",
}

_EPISODE_COLUMNS = Columns(aliases={"id": ("id", "episode"), **HEADING_ALIASES}, required=("id",))
_KEYS = ["episode", "episode_order"]


def read_kaggle(files: Mapping[str, File], context: Context) -> Iterator[Transcript]:
    ledger = context.ledger
    episodes = {cell_text(row.cells["id"]): row for row in read_rows(files["episodes.csv"], _EPISODE_COLUMNS)}
    splits = _released_split(files["splits-ns2.json"]) if "splits-ns2.json" in files else {}
    coded = _host_rows(files["utterances-2sp.csv"]) if "utterances-2sp.csv" in files else {}
    utterances = files["utterances.csv"]
    for number, rows in groupby(_sorted_rows(utterances), key=itemgetter(0)):
        episode = str(number)
        place, fields, _ = episodes.pop(episode, ("", {}, {}))
        fields = {**fields, "title": without_markup(fields.get("title")), "split": splits.get(episode)}
        lines = _lines(episode, list(rows), coded.get(number), ledger)
        yield Transcript(make_heading(episode, utterances.name, fields, context.dates, place=place), lines)
    ledger.notes["episodes listed in episodes.csv with no utterances"] += len(episodes)


def _lines(episode: str, rows: list[tuple[Any, ...]], host_rows: set[int] | None, ledger: Ledger) -> list[Line]:
    unique = dict.fromkeys(rows)
    if len(unique) < len(rows):
        seen = set()
        for row in rows:
            if row in seen:
                ledger.findings.append(Finding("turns", episode, DUPLICATE_TURN, f"{row[2]}: {row[3]}"))
            seen.add(row)
    lines = [Line(None if label == NO_SPEAKER_LABEL else label, text) for _, _, label, text in unique]
    if host_rows is None:
        return lines
    # The release's host ids are wrong or missing in some episodes, so labels go first where they say.
    if any(read_label(line.label).role == "host" for line in lines if line.label):
        ledger.notes["two-party episodes with miscoded host ids, repaired from their labels"] += not host_rows
        return lines
    return [
        line._replace(role="host") if row[1] in host_rows else line for line, row in zip(lines, unique, strict=True)
    ]


def _read_columns(file: File, numbers: list[str], texts: list[str]) -> Any:
    import pyarrow as pa
    from pyarrow import csv

    types = dict.fromkeys(numbers, pa.int64()) | dict.fromkeys(texts, pa.large_string())
    with opened(file), file.open() as stream:
        try:
            table = csv.read_csv(
                stream,
                parse_options=csv.ParseOptions(newlines_in_values=True),
                convert_options=csv.ConvertOptions(include_columns=list(types), column_types=types),
            )
        except pa.ArrowException as error:
            raise InputError(f"{file.name} is truncated or not in the release's layout: {error}") from None
    if any(table[column].null_count for column in numbers):
        raise InputError(f"{file.name} has rows with no {' or '.join(numbers)}. Get a new copy.")
    return table


def _sorted_rows(file: File) -> Iterator[tuple[Any, ...]]:
    """The file is in no order, and an episode's rows are not together."""
    table = _read_columns(file, _KEYS, ["speaker", "utterance"]).sort_by([(key, "ascending") for key in _KEYS])
    batches = table.to_batches(1 << 14)
    return chain.from_iterable(zip(*batch.to_pydict().values(), strict=True) for batch in batches)


def _host_rows(file: File) -> dict[int, set[int]]:
    """For each two-party episode, the rows that have a host id; none when both speakers have one."""
    table = _read_columns(file, [*_KEYS, "host_id"], []).group_by(_KEYS).aggregate([("host_id", "max")])
    hosts: dict[int, set[int]] = {}
    with_guest = set()
    for episode, row, host in zip(*(table[c].to_pylist() for c in (*_KEYS, "host_id_max")), strict=True):
        rows = hosts.setdefault(episode, set())
        if host >= 0:
            rows.add(row)
        else:
            with_guest.add(episode)
    return {episode: rows if episode in with_guest else set() for episode, rows in hosts.items()}


def _released_split(file: File) -> dict[str, str]:
    try:
        parts = json.loads(file.bytes())
        return {str(episode): SPLIT_NAMES[name.lower()] for name, episodes in parts.items() for episode in episodes}
    except (ValueError, KeyError, TypeError, AttributeError):
        raise InputError(
            f"{file.name} should map train, dev and test to lists of episode ids. Correct it, or remove it."
        ) from None
