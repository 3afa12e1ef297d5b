"""Transcripts with a row or record a line: CSV, spreadsheets, JSON lines, Whisper and Podcast Index JSON."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from mediadialog.corpus.records import DateOrder, Line, Transcript
from mediadialog.ingest.dates import evident_order, read_seconds
from mediadialog.ingest.readers.captions import mark_unattributed
from mediadialog.ingest.readers.files import File
from mediadialog.ingest.readers.headings import HEADING_ALIASES, make_heading
from mediadialog.ingest.readers.rows import Columns, Row, cell_text
from mediadialog.ingest.speakers.labels import ROLE_WORDS
from mediadialog.workspace.errors import InputError

NO_SPEAKER_LABEL = "_NO_SPEAKER"
TURN_COLUMNS = Columns(
    aliases={
        "speaker": (
            "speaker",
            "speaker name",
            "name",
            "speaker label",
            "speaker id",
            "who",
            "participant",
            "person",
            "author",
            "user",
            "role",
        ),
        "text": (
            "text",
            "utterance",
            "transcript",
            "content",
            "speech",
            "line",
            "body",
            "dialogue",
            "dialog",
            "message",
            "sentence",
            "transcription",
            "utt",
        ),
        "episode": (
            "episode",
            "episode id",
            "conversation",
            "conversation id",
            "interview",
            "interview id",
            "transcript id",
            "dialog id",
            "dialogue id",
            "session",
            "file",
            "filename",
        ),
        "order": ("turn", "episode order", "order", "turn number", "turn index", "position"),
        "role": ("role", "speaker role", "speaker type"),
        "is_host": ("is host",),
        "kind": ("kind",),
        "start": ("start", "start time", "begin", "timestamp", "time", "timecode"),
        "end": ("end", "end time", "stop"),
        **HEADING_ALIASES,
    },
    required=("speaker", "text"),
)

_TRUE = {"true", "yes", "1", "y"}


def transcripts_from_rows(rows: Iterable[Row], file: File, order: DateOrder | None) -> Iterator[Transcript]:
    """Groups rows by episode. A blank episode cell repeats the one above, as people type them."""
    firsts: dict[str, Row] = {}
    lines: dict[str, list[tuple[float | None, Line]]] = {}
    episode, sheet = file.stem, None
    for row in rows:
        cells = row.cells
        if cells.get("sheet") != sheet:
            episode, sheet = f"{file.stem}/{cells['sheet']}" if sheet else file.stem, cells.get("sheet")
        episode = cell_text(cells.get("episode")) or episode
        first = firsts.setdefault(episode, row)
        if first is not row:
            first.cells.update(
                {key: cells[key] for key in HEADING_ALIASES if cells.get(key) and not first.cells.get(key)}
            )
        lines.setdefault(episode, []).append((read_seconds(cells.get("order")), _line(row)))
    if not any(line.label for numbered in lines.values() for _, line in numbered):
        raise InputError(f"{file.name} names no speakers. Fill in its speaker column, one row a turn.")
    order = order or evident_order(first.cells.get("date") for first in firsts.values())
    headings = [make_heading(key, file.name, row.cells, order, place=row.place) for key, row in firsts.items()]
    for heading, numbered in zip(headings, lines.values(), strict=True):
        yield Transcript(heading, _in_order(numbered))


def _in_order(numbered: list[tuple[float | None, Line]]) -> list[Line]:
    numbers = [number for number, _ in numbered]
    # Numbers that start again mean several conversations or parts, which sorting would interleave.
    if None not in numbers and len(set(numbers)) == len(set(numbered)):
        numbered = sorted(numbered, key=lambda pair: pair[0] or 0)
    return [line for _, line in numbered]


def _line(row: Row) -> Line:
    cells = row.cells
    if isinstance(cells.get("text"), dict | list) or isinstance(cells.get("speaker"), dict | list):
        raise InputError(f"{row.place}: the speaker and the text must each be a plain string.")
    words = [cell_text(cells.get(key)).lower() for key in ("kind", "role")]
    role, kind = next((ROLE_WORDS[word] for word in words if word in ROLE_WORDS), (None, None))
    if cell_text(cells.get("is_host")).lower() in _TRUE:
        role = "host"
    label = cell_text(cells.get("speaker"))
    return Line(
        label if label not in ("", NO_SPEAKER_LABEL) else None,
        cell_text(cells.get("text")),
        read_seconds(cells.get("start")),
        read_seconds(cells.get("end")),
        role,
        kind,
    )


def lines_from_segments(segments: Sequence[Any], place: str) -> list[Line]:
    lines = []
    for number, segment in enumerate(segments, 1):
        cells = TURN_COLUMNS.pick(segment) if isinstance(segment, dict) else {}
        if "text" not in cells:
            raise InputError(f"{place}, segment {number} has no text. Export the transcript again.")
        if not cell_text(cells.get("speaker")) and isinstance(words := segment.get("words"), list):
            voices = Counter(str(w["speaker"]) for w in words if isinstance(w, dict) and "speaker" in w)
            cells["speaker"] = voices.most_common(1)[0][0] if voices else None
        lines.append(_line(Row(f"{place}, segment {number}", cells)))
    return mark_unattributed(_in_seconds(lines))


def _in_seconds(lines: list[Line]) -> list[Line]:
    """Some services count in milliseconds, and say so nowhere. Nobody takes a minute over every word."""
    timed = [line for line in lines if line.start is not None and line.end is not None]
    if sum((line.end or 0) - (line.start or 0) for line in timed) <= 60 * sum(len(line.text.split()) for line in timed):
        return lines
    return [line._replace(start=line.start and line.start / 1000, end=line.end and line.end / 1000) for line in lines]
