"""Transcripts in JSON: MediaSum's episodes, documents of segments, or a record a line."""

from collections.abc import Iterator
from itertools import chain

from mediadialog.corpus.records import DateOrder, Line, Transcript
from mediadialog.ingest.ledger import MALFORMED_RECORD, Finding, Ledger
from mediadialog.ingest.readers.files import File
from mediadialog.ingest.readers.headings import HEADING_ALIASES, make_heading, without_markup
from mediadialog.ingest.readers.json_records import Record, json_records
from mediadialog.ingest.readers.rows import Columns, Row, cell_text
from mediadialog.ingest.readers.turn_tables import (
    NO_SPEAKER_LABEL,
    TURN_COLUMNS,
    lines_from_segments,
    transcripts_from_rows,
)
from mediadialog.workspace.errors import InputError

_EPISODE_KEYS = Columns(
    aliases={
        "id": ("id", "episode", "episode id"),
        "utt": ("utt",),
        "speaker": ("speaker",),
        "segments": ("segments", "turns", "utterances", "messages"),
        **HEADING_ALIASES,
    },
    required=(),
)


def read_json_transcripts(file: File, ledger: Ledger, order: DateOrder | None) -> Iterator[Transcript]:
    records = json_records(file)
    first = next(records, None)
    if first is None:
        raise InputError(f"{file.name} is empty.")
    keys = _EPISODE_KEYS.pick(first.value)
    if isinstance(keys.get("utt"), list) or isinstance(keys.get("segments"), list):
        return _episodes(chain([first], records), file, ledger, order)
    if not TURN_COLUMNS.fits(first.value):
        raise TURN_COLUMNS.missing(first.place, first.value)
    rows = (Row(place, TURN_COLUMNS.pick(value)) for place, value in chain([first], records))
    return transcripts_from_rows(rows, file, order)


def _episodes(records: Iterator[Record], file: File, ledger: Ledger, order: DateOrder | None) -> Iterator[Transcript]:
    for number, (place, value) in enumerate(records, 1):
        fields = _EPISODE_KEYS.pick(value)
        episode = cell_text(fields.get("id")) or (file.stem if number == 1 else f"{file.stem}-{number}")
        texts, labels, segments = fields.get("utt"), fields.get("speaker"), fields.get("segments")
        if isinstance(segments, list):
            lines = lines_from_segments(segments, place)
            if number == 1 and not any(line.label for line in lines):
                raise InputError(f"{place} names no speakers. Transcribe it again with diarization on.")
        elif isinstance(texts, list) and isinstance(labels, list) and len(texts) == len(labels):
            fields["title"] = without_markup(fields.get("title"))
            lines = [
                Line(None if label == NO_SPEAKER_LABEL else cell_text(label), cell_text(text))
                for label, text in zip(labels, texts, strict=True)
            ]
        else:
            detail = f"{place}: 'utt' and 'speaker' must be lists of one length."
            ledger.findings.append(Finding("episodes", episode, MALFORMED_RECORD, detail))
            continue
        yield Transcript(make_heading(episode, file.name, fields, order, place=place), lines)
