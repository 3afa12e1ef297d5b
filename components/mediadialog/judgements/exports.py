"""Judgements as the files that the pipeline reads."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from mediadialog.ingest.readers.files import File, opened
from mediadialog.ingest.readers.json_records import json_records
from mediadialog.ingest.writers import write_json_lines
from mediadialog.judgements.scope import Scope
from mediadialog.judgements.store import JudgementStore, Task
from mediadialog.workspace.locks import exclusive
from mediadialog.workspace.outputs import atomic_path

Row = dict[str, Any]


def export_path(scope: Scope, task: Task) -> Path:
    if task == "training":
        return scope.workspace.root / scope.labels_folder / "annotations.jsonl"
    return scope.workspace.data / ("validation/annotations.jsonl" if task == "validation" else f"ratings/{task}s.jsonl")


def read_export(path: Path) -> list[Row]:
    if not path.exists():
        return []
    with opened(file := File.at(path)):
        return [record.value for record in json_records(file)]


def export_judgements(scope: Scope, store: JudgementStore, task: Task) -> None:
    """Rows that the file has and this store lacks, such as a colleague's that came by git, are kept."""
    path = export_path(scope, task)
    with exclusive(scope.workspace.state / "export.lock"):
        rows = store.judgements(task)
        if task in ("training", "validation"):
            rows = [_as_label(row) for row in rows]
        before = read_export(path)
        after = list((_keyed(before) | _keyed(rows)).values())
        if after != before:
            with atomic_path(path) as draft, draft.open("w", encoding="utf-8") as stream:
                write_json_lines(after, stream)


def _as_label(row: Row) -> Row:
    return {
        "id": row["item"],
        **{key: row[key] for key in ("episode", "history", "question")},
        **row["answers"],
        "labeller": row["judge"],
    }


def _keyed(rows: Iterable[Row]) -> dict[object, Row]:
    return {
        (row.get("item", row.get("id", number)), row.get("judge", row.get("labeller"))): row
        for number, row in enumerate(rows)
    }
