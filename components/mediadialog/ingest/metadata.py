"""The user's own table of episodes, whose columns are joined to them by file or id."""

from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import NamedTuple

from mediadialog.corpus.records import DateOrder, Heading
from mediadialog.ingest.dates import evident_order, is_blank_date, read_date
from mediadialog.ingest.readers.files import File, opened
from mediadialog.ingest.readers.headings import HEADING_ALIASES, SPLIT_NAMES, one_line
from mediadialog.ingest.readers.json_records import JSON_SUFFIXES, table_rows
from mediadialog.ingest.readers.rows import TABLE_SUFFIXES, Columns, Row, cell_text
from mediadialog.workspace.errors import InputError

METADATA_NAMES = frozenset(f"metadata{suffix}" for suffix in (*TABLE_SUFFIXES, *JSON_SUFFIXES[1:]))

_COLUMNS = Columns(
    aliases={
        "file": ("file", "filename", "file name", "episode", "episode id", "id", "path", "transcript", "interview id"),
        **HEADING_ALIASES,
    },
    required=("file",),
    keep_others=True,
)


class _Table(NamedTuple):
    """It describes the episodes whose source starts with `folder`."""

    name: str
    folder: str
    rows: dict[str, Row]
    order: DateOrder | None
    used: set[str]


@dataclass
class Metadata:
    order: DateOrder | None = None
    _tables: list[_Table] = field(default_factory=list)

    def read(self, file: File, *, folder: str = "") -> None:
        rows: dict[str, Row] = {}
        with opened(file):
            for row in table_rows(file, _COLUMNS):
                key = cell_text(row.cells.pop("file", None)).replace("\\", "/").removeprefix("./").casefold()
                if not key:
                    raise InputError(f"{row.place} names no file or episode. Name one, or delete the row.")
                if rows.setdefault(key, row).cells != row.cells:
                    raise InputError(f"{row.place}: {key} is listed twice, differently. Keep one row.")
        order = self.order or evident_order(row.cells.get("date") for row in rows.values())
        for row in rows.values():
            read_date(row.cells.get("date"), order, place=row.place)  # an ambiguous one stops us now
        self._tables.append(_Table(file.name, folder, rows, order, set()))

    def describe(self, heading: Heading) -> None:
        """Its values replace the file's own. The table that the user named was read first, and has the last word."""
        for table in reversed(self._tables):
            if heading.source.startswith(table.folder) and (keys := [k for k in _keys(heading) if k in table.rows]):
                table.used.update(keys)
                _apply(heading, table.rows[keys[0]], table.order)

    def unused(self) -> dict[str, list[str]]:
        """For each table, the keys of the rows that match no episode."""
        return {
            PurePosixPath(table.name).name: [key for key in table.rows if key not in table.used]
            for table in self._tables
        }

    def joins(self, name: str) -> bool:
        return any(table.used or not table.rows for table in self._tables if table.name == name)


def _keys(heading: Heading) -> list[str]:
    """The id, and then ever shorter ends of the file's path, with and without its suffix."""
    parts = PurePosixPath(heading.source.casefold()).parts
    paths = ["/".join(parts[start:]).replace("//", "/") for start in range(len(parts))]
    return [heading.id.casefold(), *(key for path in paths for key in (path, path.rpartition(".")[0]))]


def _apply(heading: Heading, row: Row, order: DateOrder | None) -> None:
    for name, value in row.cells.items():
        if not (text := one_line(value)):
            continue
        if name == "date":
            if not is_blank_date(value):
                heading.date = read_date(value, order, place=row.place)
                heading.unreadable_date = None if heading.date else text
        elif name == "split":
            heading.split = SPLIT_NAMES.get(text.lower(), heading.split)
        elif name in HEADING_ALIASES:
            setattr(heading, name, text)
        elif name != "episode":
            heading.metadata[name] = text
