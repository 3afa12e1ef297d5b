"""Transcripts with a row or record a line: CSV, spreadsheets, JSON lines and data frames."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from functools import cache

from mediadialog.ingest.context import Context
from mediadialog.ingest.dates import read_seconds
from mediadialog.ingest.readers.columns import plain_name
from mediadialog.ingest.readers.headings import HEADING_ALIASES, make_heading
from mediadialog.ingest.readers.rows import SHEET, Columns, Row, cell_text
from mediadialog.ingest.readers.speech_column import with_speech
from mediadialog.ingest.speakers.vocabulary import ROLE_WORDS
from mediadialog.ingest.spool import Spool
from mediadialog.ingest.transcript import Line, Transcript
from mediadialog.workspace.errors import InputError

NO_SPEAKER_LABEL = "_NO_SPEAKER"
_COLUMNS = Columns(
    aliases={
        "speaker": (
            *("speaker", "speaker name", "name", "speaker label", "speaker id", "who", "participant", "person"),
            *("author", "user", "role"),
        ),
        "text": (
            *("text", "utterance", "transcript", "content", "speech", "line", "body", "dialogue", "dialog", "message"),
            *("sentence", "transcription", "utt", "words"),
        ),
        "episode": (
            *("episode", "episode id", "conversation", "conversation id", "interview", "interview id"),
            *("transcript id", "dialog id", "dialogue id", "session", "file", "filename"),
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
    keep_others=True,
    with_sheet=True,
    remedy="Add or rename the column, or name it with --speaker-column or --text-column.",
)
_TRUE = {"true", "yes", "1", "y"}
_ROWS_IN_MEMORY = 50_000

Numbered = list[tuple[float | None, Line]]


def turn_columns(context: Context) -> Columns:
    return _named(context.options.get("speaker_column"), context.options.get("text_column"))


@cache
def _named(speaker: str | None, text: str | None) -> Columns:
    given = {column: (plain_name(name),) for column, name in (("speaker", speaker), ("text", text)) if name}
    rest = {column: aliases for column, aliases in _COLUMNS.aliases.items() if column not in given}
    return replace(_COLUMNS, aliases=given | rest)


def transcripts_from_rows(rows: Iterable[Row], stem: str, source: str, context: Context) -> Iterator[Transcript]:
    """Groups rows by episode. A blank episode cell repeats the one above, as people type them."""
    described = _Descriptions()
    places: defaultdict[str, list[int]] = defaultdict(list)
    held: defaultdict[str, Numbered] = defaultdict(list)
    episode, sheet, labelled = stem, None, False
    rows = rows if context.options.get("text_column") else with_speech(rows, _COLUMNS.aliases, source)
    with closing(Spool[Numbered]()) as spool:
        for count, row in enumerate(rows, 1):
            cells = row.cells
            if (name := cells.pop(SHEET, None)) != sheet:
                episode, sheet = f"{stem}/{name}" if sheet else stem, name
            episode, line = cell_text(cells.get("episode")) or episode, row_line(row)
            labelled = labelled or bool(line.label)
            described.add(episode, row)
            held[episode].append((read_seconds(cells.get("order")), line))
            if count % _ROWS_IN_MEMORY == 0:
                for key in list(held):
                    places[key].append(spool.put(held.pop(key)))
        if not labelled:
            raise InputError(f"{source} names no speakers. Fill in its speaker column, one row a turn.")
        for key, first in described.firsts.items():
            heading = make_heading(key, source, first.cells, context.dates, place=first.place)
            heading.metadata = described.metadata(first)
            numbered = [pair for place in places.pop(key, ()) for pair in spool.get(place)] + held.pop(key, [])
            style = f"speakers in the column '{first.headers['speaker']}', speech in '{first.headers['text']}'"
            yield Transcript(heading, _in_order(numbered), style)


class _Descriptions:
    """Each episode's first value in every column. A column of the user's that never varies within one is metadata."""

    def __init__(self) -> None:
        self.firsts: dict[str, Row] = {}
        self._ignored = _COLUMNS.aliases.keys() - HEADING_ALIASES.keys()
        self._repeated: set[str] = set()

    def add(self, episode: str, row: Row) -> None:
        first = self.firsts.get(episode) or self.firsts.setdefault(episode, row._replace(cells={}))
        for name in row.cells.keys() - self._ignored:
            if not cell_text(value := row.cells[name]):
                continue
            if name in first.cells:
                self._repeated.add(name)
            known = first.cells.setdefault(name, value)
            if known != value and name not in HEADING_ALIASES and _plain(known) != _plain(value):
                self._ignored.add(name)

    def metadata(self, first: Row) -> dict[str, str]:
        names = sorted(first.cells.keys() & self._repeated - self._ignored - HEADING_ALIASES.keys())
        return {name: cell_text(first.cells[name]) for name in names if not isinstance(first.cells[name], dict | list)}


def _plain(value: object) -> str:
    return " ".join(unicodedata.normalize("NFKC", cell_text(value)).casefold().split()).rstrip(".")


def _in_order(numbered: Numbered) -> list[Line]:
    numbers = [number for number, _ in numbered]
    # Numbers that start again mean several conversations or parts, which sorting would interleave.
    if None not in numbers and len(set(numbers)) == len(set(numbered)):
        numbered = sorted(numbered, key=lambda pair: pair[0] or 0)
    return [line for _, line in numbered]


def row_line(row: Row) -> Line:
    cells = row.cells
    if isinstance(cells.get("text"), dict | list) or isinstance(cells.get("speaker"), dict | list):
        raise InputError(f"{row.place}: the speaker and the text must each be a plain string.")
    words = [cell_text(cells[key]).lower() for key in ("kind", "role") if key in cells]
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
