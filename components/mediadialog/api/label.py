"""`mediadialog label`: question types for rows of history and question."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from mediadialog.discourse.label_files import QUESTION_COLUMNS
from mediadialog.ingest.readers.files import File, opened
from mediadialog.ingest.readers.json_records import Record, json_records
from mediadialog.ingest.readers.rows import TABLE_SUFFIXES, cell_text, read_rows
from mediadialog.workspace.errors import InputError


def label(
    questions: Path | str | Iterable[Mapping[str, Any]], *, labeller: Path | str | None = None
) -> list[dict[str, Any]]:
    """Returns the rows with `polar`, `subjective` and `combative` added, and the probability of each.

    Args:
        questions: A table or JSON lines file, or dictionaries, with a `question` and perhaps a `history`.
        labeller: A trained classifier's folder. By default the current workspace's, or else the default one.
    """
    if isinstance(questions, Path | str):
        records = _read_records(File.at(Path(questions)))
    else:
        records = [Record(f"Row {number}", dict(row)) for number, row in enumerate(questions, 1)]
    pairs = [_pair(record) for record in records]
    if not pairs:
        return []

    from mediadialog.discourse.labeller_choice import find_labeller

    columns = {name: values.tolist() for name, values in find_labeller(labeller).columns(pairs).items()}
    return [
        record.value | {name: values[row] for name, values in columns.items()} for row, record in enumerate(records)
    ]


def _read_records(file: File) -> list[Record]:
    with opened(file):
        if file.suffix in TABLE_SUFFIXES:
            records = [Record(*row) for row in read_rows(file, QUESTION_COLUMNS)]
        else:
            records = list(json_records(file))
    if not records:
        raise InputError(f"{file.name} holds no questions.")
    return records


def _pair(record: Record) -> tuple[str, str]:
    if not QUESTION_COLUMNS.fits(record.value):
        raise QUESTION_COLUMNS.missing(record.place, record.value)
    cells = QUESTION_COLUMNS.pick(record.value)
    history, question = cells.get("history"), cells["question"]
    if isinstance(question, dict | list) or not cell_text(question):
        raise InputError(f"{record.place}: the question must be some text. Fill it in, or delete the row.")
    return " ".join(map(cell_text, history)) if isinstance(history, list) else cell_text(history), cell_text(question)
