"""Parquet tables that carry the version of their schema."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from mediadialog.workspace.errors import InputError
from mediadialog.workspace.outputs import FORMAT_VERSION, check_format

_VERSION_KEY = b"mediadialog.format"
# Readers hold a few groups at once, so small ones keep their memory small.
GROUP_ROWS = 4096
_GROUP_BYTES = 8 << 20


class RowWriter:
    """Writes tuples in the schema's order, a group at a time."""

    def __init__(self, writer: pq.ParquetWriter) -> None:
        self._writer = writer
        self._rows: list[Sequence[Any]] = []

    def extend(self, rows: Iterable[Sequence[Any]]) -> None:
        self._rows.extend(rows)
        if len(self._rows) >= GROUP_ROWS:
            self.flush()

    def flush(self) -> None:
        if self._rows:
            self._writer.write_table(table_from_rows(self._rows, self._writer.schema))
            self._rows = []


def table_from_rows(rows: Sequence[Sequence[Any]], schema: pa.Schema) -> pa.Table:
    columns = list(zip(*rows, strict=True)) or [()] * len(schema)
    return pa.table(
        [pa.array(column, field.type) for column, field in zip(columns, schema, strict=True)], schema=schema
    )


def table_writer(path: Path, schema: pa.Schema) -> pq.ParquetWriter:
    stamped = schema.with_metadata({_VERSION_KEY: str(FORMAT_VERSION)})
    return pq.ParquetWriter(path, stamped, compression="zstd", compression_level=1)


@contextmanager
def row_writer(path: Path, schema: pa.Schema) -> Iterator[RowWriter]:
    with table_writer(path, schema) as writer:
        rows = RowWriter(writer)
        yield rows
        rows.flush()


def write_table(path: Path, table: pa.Table | Mapping[str, Any]) -> None:
    table = pa.table(table) if isinstance(table, Mapping) else table
    with table_writer(path, table.schema) as writer:
        writer.write_table(table, max(1, len(table) * _GROUP_BYTES // max(table.nbytes, 1)))


def open_table(path: Path) -> pq.ParquetFile:
    if not path.exists():
        raise InputError(f"{path} is missing. Run `mediadialog run` or `dvc pull` first.")
    file = pq.ParquetFile(path)
    check_format(int((file.schema_arrow.metadata or {}).get(_VERSION_KEY, FORMAT_VERSION)), path)
    return file


def read_table(path: Path, columns: Sequence[str] | None = None) -> pa.Table:
    return open_table(path).read(columns)


def read_records(path: Path, columns: Sequence[str] | None = None) -> Iterator[dict[str, Any]]:
    for batch in open_table(path).iter_batches(GROUP_ROWS, columns=columns):
        yield from batch.to_pylist()
