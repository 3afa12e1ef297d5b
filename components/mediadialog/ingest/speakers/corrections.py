"""Corrections to a person, written into the speaker file. The rest of the file stays as its user had it."""

import os
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from mediadialog.ingest.readers.files import File, opened
from mediadialog.ingest.readers.rows import cell_text, read_rows
from mediadialog.ingest.speakers.labels import Words, read_label
from mediadialog.ingest.speakers.overrides import SPEAKER_COLUMNS, read_overrides
from mediadialog.ingest.writers import write_csv, write_xlsx
from mediadialog.workspace.errors import InputError
from mediadialog.workspace.outputs import atomic_path

SpeakerRow = dict[str, str]


class Correction(NamedTuple):
    """`speaker` is the name that they have now. What is empty stays as it is, and no `episode` means all."""

    speaker: str
    name: str = ""
    role: str = ""
    episode: str = ""


def read_speaker_rows(path: Path) -> list[SpeakerRow]:
    if not path.exists():
        return []
    with opened(file := File.at(path)):
        rows = [{key: cell_text(cell) for key, cell in row.cells.items()} for row in read_rows(file, SPEAKER_COLUMNS)]
    return [dict.fromkeys(SPEAKER_COLUMNS.aliases, "") | row for row in rows]


def write_speaker_rows(path: Path, rows: Sequence[SpeakerRow]) -> None:
    """Nothing is written that the commands could not read."""
    columns = list(dict.fromkeys([*SPEAKER_COLUMNS.aliases, *(key for row in rows for key in row)]))
    if path.suffix.lower() not in (".csv", ".xlsx"):
        raise InputError(f"Corrections are written to a .csv or .xlsx file. Save {path} as one.")
    with tempfile.TemporaryDirectory() as scratch:
        trial = Path(scratch) / path.name
        if path.suffix.lower() == ".xlsx":
            write_xlsx(rows, columns, trial)
        else:
            with trial.open("w", encoding="utf-8-sig", newline="") as stream:
                write_csv(rows, columns, stream)
        read_overrides(trial)
        with atomic_path(path) as draft, draft.open("wb") as stored:
            stored.write(trial.read_bytes())
            stored.flush()
            os.fsync(stored.fileno())


def corrected(rows: Sequence[SpeakerRow], correction: Correction, spellings: Sequence[str] = ()) -> list[SpeakerRow]:
    """Rows name people as the transcripts do, so one who was renamed is corrected under each name that they had."""
    speaker, name, role, episode = correction
    own = {_words(each) for each in (speaker, *spellings)}
    rows = [dict(row) for row in rows]
    theirs = [row for row in rows if row["name"] == speaker or (not row["name"] and _words(row["speaker"]) in own)]
    renamed = [row for row in theirs if row["name"] and row["episode"] in ("", episode)]
    labels = [row["speaker"] for row in renamed]
    if not any(row["name"] for row in theirs) or _words(speaker) in map(_words, spellings):
        labels.append(speaker)
    places = {_place(row): row for row in rows}
    for label in labels:
        if (place := (_words(label), episode)) not in places:
            general = places.get((place[0], ""), {})
            inherited = {key: general.get(key, "") for key in ("name", "role", "kind")}
            places[place] = {"speaker": label, **inherited, "episode": episode}
            theirs.append(places[place])
    for row in theirs:
        if episode in ("", row["episode"]):
            row |= ({"name": name} if name else {}) | ({"role": role, "kind": ""} if role else {})
    return list(places.values())


def parted(rows: Sequence[SpeakerRow], spelling: str) -> list[SpeakerRow]:
    """A name that the user gives is never merged into another."""
    places = {_place(row): row for row in rows}
    row = {"speaker": spelling, "name": spelling, "episode": ""}
    return list((places | {_place(row): places.get(_place(row), {}) | row}).values())


def without(rows: Sequence[SpeakerRow], speaker: str, episode: str) -> list[SpeakerRow]:
    return [row for row in rows if _place(row) != (_words(speaker), episode)]


def adopt_corrections(given: Path, own: Path) -> None:
    """Where both files have a row for someone, the one that was changed last decides."""
    read_overrides(given)
    files = sorted((path for path in (own, given) if path.exists()), key=lambda path: path.stat().st_mtime_ns)
    rows = list({_place(row): row for path in files for row in read_speaker_rows(path)}.values())
    if {_place(row): row for row in rows} != {_place(row): row for row in read_speaker_rows(own)}:
        write_speaker_rows(own, rows)


def _words(name: str) -> Words:
    return read_label(name).words


def _place(row: SpeakerRow) -> tuple[Words, str]:
    return _words(row["speaker"]), row["episode"]
