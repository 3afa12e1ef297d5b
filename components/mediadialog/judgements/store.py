"""People's judgements, in SQLite and outside everything that DVC manages."""

import datetime
import hashlib
import json
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, Literal

from mediadialog.workspace.outputs import FORMAT_VERSION, check_format

Task = Literal["training", "validation", "pair", "link"]

_SCHEMA = f"""
CREATE TABLE IF NOT EXISTS items (id TEXT PRIMARY KEY, task TEXT NOT NULL, content TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS judgements (
    number INTEGER PRIMARY KEY,
    item TEXT NOT NULL REFERENCES items,
    judge TEXT NOT NULL,
    answers TEXT NOT NULL,
    at TEXT NOT NULL
);
CREATE INDEX IF NOT EXISTS by_judge ON judgements (judge, item);
PRAGMA user_version = {FORMAT_VERSION};
"""


def item_id(task: Task, content: Mapping[str, Any]) -> str:
    """From the exact text judged, so a judgement can never be attached to other text."""
    return hashlib.sha256(json.dumps([task, content], sort_keys=True).encode()).hexdigest()[:24]


class JudgementStore:
    """Only ever appended to. A judge's latest answers on an item are the ones that count."""

    def __init__(self, path: Path) -> None:
        self._path = path
        path.parent.mkdir(parents=True, exist_ok=True)
        with self._transaction() as database:
            check_format(database.execute("PRAGMA user_version").fetchone()[0], path)
            database.executescript(_SCHEMA)

    def show(self, task: Task, content: Mapping[str, Any]) -> str:
        """Records what a judge is about to see, and returns its id."""
        identifier = item_id(task, content)
        with self._transaction() as database:
            database.execute("INSERT OR IGNORE INTO items VALUES (?, ?, ?)", (identifier, task, json.dumps(content)))
        return identifier

    def item(self, identifier: str) -> tuple[Task, dict[str, Any]] | None:
        with self._transaction() as database:
            row = database.execute("SELECT task, content FROM items WHERE id = ?", (identifier,)).fetchone()
        return row and (row[0], json.loads(row[1]))

    def record(self, item: str, judge: str, answers: Mapping[str, Any]) -> None:
        """Returns only once the judgement is on disk."""
        values = (item, judge, json.dumps(answers), datetime.datetime.now(datetime.UTC).isoformat(timespec="seconds"))
        with self._transaction() as database:
            database.execute("INSERT INTO judgements (item, judge, answers, at) VALUES (?, ?, ?, ?)", values)

    def judged_by(self, judge: str) -> set[str]:
        with self._transaction() as database:
            return {item for (item,) in database.execute("SELECT item FROM judgements WHERE judge = ?", (judge,))}

    def judgements(self, task: Task) -> list[dict[str, Any]]:
        """Each as the item's content, with `item`, `judge` and `answers`."""
        query = """SELECT item, judge, answers, content, max(number) FROM judgements JOIN items ON id = item
                   WHERE task = ? GROUP BY item, judge ORDER BY max(number)"""
        with self._transaction() as database:
            rows = database.execute(query, (task,)).fetchall()
        return [
            {"item": item, "judge": judge, **json.loads(content), "answers": json.loads(answers)}
            for item, judge, answers, content, _ in rows
        ]

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        with closing(sqlite3.connect(self._path, timeout=60)) as database, database:
            database.execute("PRAGMA synchronous = EXTRA")
            yield database
