"""The words of questions and answers, in SQLite's full-text index."""

import hashlib
import re
import sqlite3
import tempfile
import threading
from contextlib import closing, suppress
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np
import polars as pl

from mediadialog.findings.kept_labels import kept_folder

Side = Literal["both", "question", "answer"]

# Fewer questions are indexed again in a moment, which is not worth a copy of their words on disk.
_FEWEST_KEPT = 5000
_MOST_KEPT = 3
_MOST_TERMS = 32
_SCHEMA = "CREATE VIRTUAL TABLE words USING fts5(question, answer, content='', columnsize=0)"


class Term(NamedTuple):
    words: list[str]
    is_prefix: bool


def terms_of(query: str) -> list[Term]:
    """Words, "phrases" and prefixes*. Nothing else in a query has a meaning."""
    parts = re.findall(r'["“][^"”]*["”]?\*?|[^\s"“”]+', query)[:_MOST_TERMS]
    return [Term(words, part.endswith("*")) for part in parts if (words := re.findall(r"[^\W_]+", part))]


class WordIndex:
    def __init__(self, exchanges: pl.DataFrame) -> None:
        self._exchanges, self._lock = exchanges, threading.Lock()
        self._database: sqlite3.Connection | None = None

    def prepare(self) -> sqlite3.Connection:
        with self._lock:
            if self._database is None:
                self._database = _open(self._exchanges.select("row", "question", "answer", "asks").filter("asks"))
            return self._database

    def rows(self, query: str, side: Side = "both") -> pl.Series:
        """The `row` of each question whose exchange holds every term, whatever the case and accents."""
        match = " ".join(f'"{" ".join(words)}"{"*" * is_prefix}' for words, is_prefix in terms_of(query)) or '""'
        match = match if side == "both" else f"{side}: ({match})"
        database = self.prepare()
        with self._lock:  # as one string, since a common word finds more rows than Python can count in time
            (found,) = database.execute("SELECT group_concat(rowid) FROM words(?)", [match]).fetchone()
        return pl.Series(np.fromstring(found or "", np.uint32, sep=","))


def _open(questions: pl.DataFrame) -> sqlite3.Connection:
    if len(questions) >= _FEWEST_KEPT:
        key = hashlib.sha256(questions.select(pl.all().hash()).to_numpy().tobytes()).hexdigest()[:24]
        kept = kept_folder() / "words" / f"{key}.sqlite"
        try:
            if not kept.exists():
                _keep(questions, kept)
            kept.touch()
            database = sqlite3.connect(kept, check_same_thread=False)
            database.execute("SELECT rowid FROM words('a') LIMIT 1")
            return database
        except (OSError, sqlite3.Error):
            with suppress(OSError):
                kept.unlink()
    return _filled(sqlite3.connect(":memory:", check_same_thread=False), questions)


def _keep(questions: pl.DataFrame, kept: Path) -> None:
    kept.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    for old in sorted(kept.parent.glob("*.sqlite"), key=lambda path: -path.stat().st_mtime)[_MOST_KEPT - 1 :]:
        old.unlink()
    with tempfile.TemporaryDirectory(dir=kept.parent) as scratch:
        with closing(sqlite3.connect(draft := Path(scratch) / "draft")) as database:
            _filled(database, questions)
        draft.replace(kept)


def _filled(database: sqlite3.Connection, questions: pl.DataFrame) -> sqlite3.Connection:
    database.execute(_SCHEMA)
    database.execute("INSERT INTO words (words, rank) VALUES ('hashsize', 64000000)")  # fewer segments to merge
    with database:
        database.executemany(
            "INSERT INTO words (rowid, question, answer) VALUES (?, ?, ?)", questions.drop("asks").iter_rows()
        )
    return database
