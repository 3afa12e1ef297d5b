"""`mediadialog label`: attributes for rows of history, question and answer."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from mediadialog.discourse.label_files import QUESTION_COLUMNS
from mediadialog.discourse.labeller_choice import find_labeller
from mediadialog.discourse.language import is_english
from mediadialog.discourse.records import Exchange
from mediadialog.ingest.readers.files import File, opened
from mediadialog.ingest.readers.json_records import Record, json_records
from mediadialog.ingest.readers.rows import TABLE_SUFFIXES, cell_text, read_rows
from mediadialog.workspace.errors import InputError
from mediadialog.workspace.progress import note


def label(
    questions: Path | str | Iterable[Mapping[str, Any]], *, labeller: Path | str | None = None
) -> list[dict[str, Any]]:
    """Returns the rows with `asks`, `polar`, `subjective`, `combative`, `follow_up` and `answered` added.

    `answered` is yes, partly or no, or None for a row with no answer. The rest are true or false, and those after
    `asks` say what the turn would be if it asks. Each comes with its probability.

    Args:
        questions: A table or JSON lines file, or dictionaries, with a `question` and perhaps a `history` (the
            turn before) and an `answer`.
        labeller: A trained classifier's folder. By default the current workspace's, or else the shipped one.
    """
    if isinstance(questions, Path | str):
        records = _read_records(File.at(Path(questions)))
    else:
        records = [Record(f"Row {number}", dict(row)) for number, row in enumerate(questions, 1)]
    exchanges = [_exchange(record) for record in records]
    chosen = find_labeller(labeller)
    if chosen.card.shipped and not is_english(" ".join(exchange.question for exchange in exchanges)):
        note("These questions do not read as English. The shipped labeller knows no other language.")
    columns = chosen.columns(exchanges).items()
    return [record.value | {name: values[row] for name, values in columns} for row, record in enumerate(records)]


def _read_records(file: File) -> list[Record]:
    with opened(file):
        if file.suffix in TABLE_SUFFIXES:
            records = [Record(row.place, row.cells) for row in read_rows(file, QUESTION_COLUMNS)]
        else:
            records = list(json_records(file))
    if not records:
        raise InputError(f"{file.name} holds no questions.")
    return records


def _exchange(record: Record) -> Exchange:
    if not QUESTION_COLUMNS.fits(record.value):
        raise QUESTION_COLUMNS.missing(record.place, record.value)
    cells = QUESTION_COLUMNS.pick(record.value)
    question = cells["question"]
    if isinstance(question, dict | list) or not cell_text(question):
        raise InputError(f"{record.place}: the question must be some text. Fill it in, or delete the row.")
    return Exchange(_text(cells.get("history")), cell_text(question), _text(cells.get("answer")) or None)


def _text(cell: object) -> str:
    return " ".join(map(cell_text, cell)) if isinstance(cell, list) else cell_text(cell)
