"""The raw pages of every crawl, kept so that nothing is fetched twice."""

import datetime
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path


class PageStore:
    """Each page is committed as it arrives, so a killed crawl loses at most the request in flight."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        database.execute(
            "CREATE TABLE IF NOT EXISTS pages (key TEXT PRIMARY KEY, url TEXT, fetched TEXT, content BLOB)"
        )

    def get(self, key: str) -> bytes | None:
        row = self._database.execute("SELECT content FROM pages WHERE key = ?", (key,)).fetchone()
        return zlib.decompress(row[0]) if row else None

    def has(self, key: str) -> bool:
        return bool(self._database.execute("SELECT 1 FROM pages WHERE key = ?", (key,)).fetchone())

    def put(self, key: str, url: str, content: bytes) -> None:
        values = (key, url, datetime.datetime.now(datetime.UTC).isoformat(), zlib.compress(content))
        self._database.execute("INSERT OR REPLACE INTO pages VALUES (?, ?, ?, ?)", values)

    def keys(self, prefix: str) -> list[str]:
        rows = self._database.execute(
            "SELECT key FROM pages WHERE substr(key, 1, ?) = ? ORDER BY key", (len(prefix), prefix)
        )
        return [key for (key,) in rows]


@contextmanager
def open_pages(path: Path) -> Iterator[PageStore]:
    path.parent.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(path, isolation_level=None, timeout=60)) as database:
        yield PageStore(database)
