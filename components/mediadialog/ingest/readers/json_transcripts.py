"""Transcripts in JSON: MediaSum's episodes, documents of segments, or a record a line."""

from collections.abc import Iterator
from itertools import chain

from mediadialog.corpus.records import Heading
from mediadialog.ingest.context import Context
from mediadialog.ingest.ledger import MALFORMED_RECORD, Finding
from mediadialog.ingest.readers.files import File
from mediadialog.ingest.readers.headings import HEADING_ALIASES, make_heading, without_markup
from mediadialog.ingest.readers.json_records import Record, json_records
from mediadialog.ingest.readers.rows import Columns, Row, cell_text
from mediadialog.ingest.readers.segments import lines_from_segments
from mediadialog.ingest.readers.speech_services import service_lines
from mediadialog.ingest.readers.turn_tables import (
    NO_SPEAKER_LABEL,
    transcripts_from_rows,
    turn_columns,
)
from mediadialog.ingest.transcript import Line, Transcript
from mediadialog.workspace.errors import InputError

_EPISODE_KEYS = Columns(
    aliases={
        "id": ("id", "episode", "episode id"),
        "utt": ("utt",),
        "speaker": ("speaker",),
        "segments": ("segments", "turns", "utterances", "messages", "transcript"),
        **HEADING_ALIASES,
    },
    required=(),
)


def read_json_transcripts(file: File, context: Context) -> Iterator[Transcript]:
    records = json_records(file)
    first = next(records, None)
    if first is None:
        raise InputError(f"{file.name} is empty.")
    if (lines := service_lines(first.value, first.place)) is not None:
        _require_speakers(lines, first.place)
        if next(records, None):
            raise InputError(f"{file.name} holds several results. Save each in a file of its own.")
        return iter([Transcript(Heading(id=file.stem, source=file.name), lines, labels="exact")])
    columns = turn_columns(context)
    keys = _EPISODE_KEYS.pick(first.value)
    if isinstance(keys.get("utt"), list) or isinstance(keys.get("segments"), list):
        return _episodes(chain([first], records), file, context)
    if not columns.fits(first.value):
        raise columns.missing(first.place, first.value)
    headers = columns.headers(first.value)
    rows = (Row(place, columns.pick(value), headers) for place, value in chain([first], records))
    return transcripts_from_rows(rows, file.stem, file.name, context)


def _episodes(records: Iterator[Record], file: File, context: Context) -> Iterator[Transcript]:
    for number, (place, value) in enumerate(records, 1):
        fields = _EPISODE_KEYS.pick(value)
        episode = cell_text(fields.get("id")) or (file.stem if number == 1 else f"{file.stem}-{number}")
        texts, labels, segments = fields.get("utt"), fields.get("speaker"), fields.get("segments")
        if isinstance(segments, list):
            lines = lines_from_segments(segments, place, turn_columns(context))
            if number == 1:
                _require_speakers(lines, place)
        elif isinstance(texts, list) and isinstance(labels, list) and len(texts) == len(labels):
            fields["title"] = without_markup(fields.get("title"))
            lines = [
                Line(None if label == NO_SPEAKER_LABEL else cell_text(label), cell_text(text))
                for label, text in zip(labels, texts, strict=True)
            ]
        else:
            detail = f"{place}: 'utt' and 'speaker' must be lists of one length."
            context.ledger.findings.append(Finding("episodes", episode, MALFORMED_RECORD, detail))
            continue
        yield Transcript(make_heading(episode, file.name, fields, context.dates, place=place), lines)


def _require_speakers(lines: list[Line], place: str) -> None:
    if not any(line.label for line in lines):
        raise InputError(f"{place} names no speakers. Transcribe it again with diarization on.")
