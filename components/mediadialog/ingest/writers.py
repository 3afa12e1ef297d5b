"""Episodes as JSON lines, CSV, a spreadsheet, Parquet or a ConvoKit folder."""

import csv
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import IO, Any, NotRequired, TypedDict, cast

from mediadialog.corpus.records import Episode, Role, SpeakerKind
from mediadialog.ingest.readers.rows import FORMULA_OPENERS
from mediadialog.workspace.errors import InputError


class TurnRecord(TypedDict):
    """A key whose value is unknown is left out. The columns of the episode's metadata follow these."""

    episode: str
    turn: int
    speaker: str
    role: Role
    kind: NotRequired[SpeakerKind]
    text: str
    start: NotRequired[float]
    end: NotRequired[float]
    date: NotRequired[str]
    program: NotRequired[str]
    title: NotRequired[str]
    url: NotRequired[str]


COLUMNS = tuple(TurnRecord.__annotations__)


def with_metadata(names: Iterable[str]) -> list[str]:
    return list(dict.fromkeys((*COLUMNS, *names)))


def _heading(episode: Episode) -> dict[str, str | None]:
    date = episode.date.isoformat() if episode.date else None
    own = {name: value for name, value in episode.metadata.items() if name not in COLUMNS}
    return {"date": date, "program": episode.program, "title": episode.title, "url": episode.url} | own


def turn_records(episodes: Iterable[Episode]) -> Iterator[TurnRecord]:
    for episode in episodes:
        heading = {key: value for key, value in _heading(episode).items() if value is not None}
        for index, turn in enumerate(episode.turns):
            values = (episode.id, index, turn.speaker, turn.role, turn.kind, turn.text, turn.start, turn.end)
            known = {key: value for key, value in zip(COLUMNS, values, strict=False) if value is not None}
            yield cast(TurnRecord, known | heading)


def write_json_lines(records: Iterable[Mapping[str, Any]], stream: IO[str]) -> None:
    encode = json.JSONEncoder(ensure_ascii=False, default=str).encode
    stream.writelines(f"{encode(record)}\n" for record in records)


def write_csv(records: Iterable[Mapping[str, Any]], columns: Sequence[str], stream: IO[str]) -> None:
    writer = csv.writer(stream)
    writer.writerow(map(_guarded, columns))
    writer.writerows([_guarded(record.get(column)) for column in columns] for record in records)


def _guarded(value: Any) -> Any:
    """A spreadsheet would run a cell that starts like a formula. Our readers take the apostrophe off."""
    return f"'{value}" if isinstance(value, str) and value.lstrip("'").startswith(FORMULA_OPENERS) else value


def write_xlsx(records: Iterable[Mapping[str, Any]], columns: Sequence[str], path: Path) -> None:
    from xlsxwriter import Workbook

    as_typed = {"constant_memory": True, "strings_to_formulas": False, "strings_to_urls": False}
    with Workbook(path, as_typed | {"default_date_format": "yyyy-mm-dd"}) as book:
        sheet = book.add_worksheet()
        sheet.freeze_panes(1, 0)
        rows = chain([columns], ([record.get(column) for column in columns] for record in records))
        for number, row in enumerate(rows):
            for place, value in enumerate(row):
                # `write` would take text in braces for a formula, whatever the options say.
                if (sheet.write_string if isinstance(value, str) else sheet.write)(number, place, value):
                    raise InputError(
                        f"Row {number + 1:,} does not fit a spreadsheet, which holds 1,048,576 rows and 32,767 "
                        "characters a cell. Write CSV or Parquet."
                    )


def write_parquet(episodes: Iterable[Episode], columns: Sequence[str], path: Path) -> None:
    import pyarrow as pa

    from mediadialog.corpus.store import EPISODES, TURNS
    from mediadialog.workspace.tables import row_writer

    own = [(TURNS if name in TURNS.names else EPISODES).field(name) for name in COLUMNS]
    schema = pa.schema([*own, *(pa.field(name, pa.string()) for name in columns[len(own) :])])
    with row_writer(path, schema) as writer:
        for episode in episodes:
            records = ({**record, "date": episode.date} for record in turn_records([episode]))
            writer.extend([record.get(column) for column in columns] for record in records)


def write_convokit(episodes: Iterable[Episode], folder: Path) -> None:
    speakers: dict[str, Any] = {}
    conversations: dict[str, Any] = {}

    def utterances() -> Iterator[dict[str, Any]]:
        for episode in episodes:
            root = f"{episode.id}-0"  # ConvoKit names a conversation after its first utterance
            conversations[root] = {"meta": _heading(episode), "vectors": []}
            for index, turn in enumerate(episode.turns):
                speakers.setdefault(turn.speaker, {"meta": {"name": turn.speaker}, "vectors": []})
                meta = {"episode": episode.id, "order": index, "role": turn.role, "kind": turn.kind}
                yield {
                    "id": f"{episode.id}-{index}",
                    "conversation_id": root,
                    "text": turn.text,
                    "speaker": turn.speaker,
                    "meta": meta | {"start": turn.start, "end": turn.end},
                    "reply-to": f"{episode.id}-{index - 1}" if index else None,
                    "timestamp": index,
                    "vectors": [],
                }

    folder.mkdir()
    with (folder / "utterances.jsonl").open("w", encoding="ascii") as stream:
        stream.writelines(f"{json.dumps(utterance)}\n" for utterance in utterances())
    text, whole, real = ([str(kind)] for kind in (str, int, float))
    index = {
        "utterances-index": {"episode": text, "order": whole, "role": text, "kind": text, "start": real, "end": real},
        "speakers-index": {"name": text},
        "conversations-index": {name: text for entry in conversations.values() for name in entry["meta"]},
        "overall-index": {},
        "version": 1,
        "vectors": [],
    }
    for name, content in {"speakers": speakers, "conversations": conversations, "corpus": {}, "index": index}.items():
        (folder / f"{name}.json").write_text(json.dumps(content), encoding="ascii")
