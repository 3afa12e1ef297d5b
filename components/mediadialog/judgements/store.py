"""People's judgements, in SQLite and outside everything that DVC manages."""

import datetime
import hashlib
import json
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, Literal, NamedTuple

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
CREATE TABLE IF NOT EXISTS shown (judge TEXT NOT NULL, item TEXT NOT NULL REFERENCES items, PRIMARY KEY (judge, item));
CREATE TABLE IF NOT EXISTS exports (task TEXT PRIMARY KEY, last_number INTEGER NOT NULL);
CREATE INDEX IF NOT EXISTS by_judge ON judgements (judge, item);
PRAGMA user_version = {FORMAT_VERSION};
"""


class Change(NamedTuple):
    """A judgement, or with no `answers` its withdrawal."""

    number: int
    item: str
    judge: str
    content: dict[str, Any]
    answers: dict[str, Any] | None


def item_id(task: Task, content: Mapping[str, Any]) -> str:
    """From the exact text judged, so a judgement can never be attached to other text. `speakers` only caption it."""
    text = {name: value for name, value in content.items() if name != "speakers"}
    return hashlib.sha256(json.dumps([task, text], sort_keys=True).encode()).hexdigest()[:24]


class JudgementStore:
    """Only ever appended to. A judge's latest answers on an item are the ones that count."""

    def __init__(self, path: Path) -> None:
        self._path = path
        path.parent.mkdir(parents=True, exist_ok=True)
        with self._transaction() as database:
            check_format(database.execute("PRAGMA user_version").fetchone()[0], path)
            database.executescript(_SCHEMA)

    def show(self, task: Task, content: Mapping[str, Any], judge: str) -> str:
        """Records what a judge is about to see, and returns its id."""
        identifier = item_id(task, content)
        with self._transaction() as database:
            database.execute("INSERT OR IGNORE INTO items VALUES (?, ?, ?)", (identifier, task, json.dumps(content)))
            database.execute("INSERT OR IGNORE INTO shown VALUES (?, ?)", (judge, identifier))
        return identifier

    def shown(self, task: Task, judge: str) -> dict[str, dict[str, Any]]:
        """By id, whether or not they went on to judge it."""
        query = "SELECT id, content FROM shown JOIN items ON id = item WHERE task = ? AND judge = ?"
        with self._transaction() as database:
            return {item: json.loads(content) for item, content in database.execute(query, (task, judge))}

    def item(self, identifier: str) -> tuple[Task, dict[str, Any]] | None:
        with self._transaction() as database:
            row = database.execute("SELECT task, content FROM items WHERE id = ?", (identifier,)).fetchone()
        return row and (row[0], json.loads(row[1]))

    def record(self, item: str, judge: str, answers: Mapping[str, Any] | None) -> None:
        """Returns only once the judgement is on disk. None withdraws it."""
        values = (item, judge, json.dumps(answers), datetime.datetime.now(datetime.UTC).isoformat(timespec="seconds"))
        with self._transaction() as database:
            database.execute("INSERT INTO judgements (item, judge, answers, at) VALUES (?, ?, ?, ?)", values)

    def changes(self, task: Task, after: int = 0) -> list[Change]:
        query = """SELECT number, item, judge, content, answers FROM judgements JOIN items ON id = item
                   WHERE task = ? AND number > ? ORDER BY number"""
        with self._transaction() as database:
            rows = database.execute(query, (task, after)).fetchall()
        return [Change(number, item, judge, *map(json.loads, texts)) for number, item, judge, *texts in rows]

    def last_exported(self, task: Task) -> int | None:
        """The number of the last change that the task's file was given. None where no count was kept."""
        with self._transaction() as database:
            row = database.execute("SELECT last_number FROM exports WHERE task = ?", (task,)).fetchone()
        return row and row[0]

    def mark_exported(self, task: Task, number: int) -> None:
        with self._transaction() as database:
            database.execute("INSERT OR REPLACE INTO exports VALUES (?, ?)", (task, number))

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        with closing(sqlite3.connect(self._path, timeout=60)) as database, database:
            database.execute("PRAGMA synchronous = EXTRA")
            yield database
