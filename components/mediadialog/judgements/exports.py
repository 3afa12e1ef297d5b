"""Judgements as the files that the commands read. A file is given each judgement once, and is then the user's."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from mediadialog.ingest.readers.files import File, opened
from mediadialog.ingest.readers.json_records import json_records
from mediadialog.ingest.writers import write_json_lines
from mediadialog.judgements.scope import Scope
from mediadialog.judgements.store import Change, JudgementStore, Task, item_id
from mediadialog.workspace.errors import InputError
from mediadialog.workspace.outputs import atomic_path

Row = dict[str, Any]

LABELS_FILE = "annotations.jsonl"
LABELLING: tuple[Task, ...] = ("training", "validation")
_SHOWN = ("id", "episode", "history", "question", "answer", "next_turn", "draw", "stratum")


class Judged(NamedTuple):
    """One judge's answers. `key` is the same for everyone who judged the same thing."""

    key: str
    judge: str
    content: Row
    answers: Row


def export_path(scope: Scope, task: Task) -> Path:
    if task == "training":
        return scope.workspace.root / scope.labels_folder / LABELS_FILE
    return scope.workspace.data / (f"validation/{LABELS_FILE}" if task == "validation" else f"ratings/{task}s.jsonl")


def read_export(path: Path) -> list[Row]:
    if not path.exists() or not path.stat().st_size:
        return []
    with opened(file := File.at(path)):
        return [record.value for record in json_records(file)]


def key_of(task: Task, content: Mapping[str, Any]) -> str:
    """A label is of an exchange's words, whichever draw or release offered them."""
    if task in LABELLING:
        content = {name: str(content.get(name) or "").split() for name in ("episode", "history", "question")}
    return item_id(task, content)


def export_judgements(path: Path, store: JudgementStore, task: Task) -> list[Judged]:
    """Returns all that the file then holds, a colleague's rows and corrections made in it included.

    A file that is missing or empty is written afresh.
    """
    before, last = read_export(path), store.last_exported(task)
    pending = changes = store.changes(task, after=(last or 0) if before else 0)
    if last is None:  # what the file has of these may have been corrected since
        present = {_judged(task, row)[:2] for row in before}
        pending = [change for change in changes if (key_of(task, change.content), change.judge) not in present]
    after = _applied(task, before, pending)
    if after != before:
        with atomic_path(path) as draft, draft.open("w", encoding="utf-8") as stream:
            write_json_lines(after, stream)
    if changes or last is None:
        store.mark_exported(task, changes[-1].number if changes else 0)
    return [_judged(task, row) for row in after]


def stored_judgements(store: JudgementStore, task: Task) -> list[Judged]:
    """What the store alone holds."""
    return [_judged(task, row) for row in _applied(task, [], store.changes(task))]


def _applied(task: Task, rows: Iterable[Row], changes: Iterable[Change]) -> list[Row]:
    """A changed row keeps its place, and any columns that the change does not mention."""
    placed: dict[object, Row] = {}
    for number, row in enumerate(rows):
        placed[number if (place := _judged(task, row)[:2]) in placed else place] = row
    for _, item, judge, content, answers in changes:
        place = (key_of(task, content), judge)
        if answers is None:
            placed.pop(place, None)
        elif task in LABELLING:
            placed[place] = {"id": item} | placed.get(place, {}) | content | answers | {"labeller": judge}
        else:
            placed[place] = {"item": item, "judge": judge, **content, "answers": answers}
    return list(placed.values())


def _judged(task: Task, row: Row) -> Judged:
    if task in LABELLING:
        content = {name: row[name] for name in _SHOWN if name in row}
        answers = {name: value for name, value in row.items() if name not in (*_SHOWN, "labeller")}
        return Judged(key_of(task, content), str(row.get("labeller") or "").strip().lower(), content, answers)
    if not (isinstance(row.get("item"), str) and "judge" in row and isinstance(row.get("answers"), dict)):
        raise InputError("A rating lacks its item, its judge or its answers.")
    content = {name: value for name, value in row.items() if name not in ("item", "judge", "answers")}
    return Judged(row["item"], str(row["judge"]), content, row["answers"])
