"""Rows of a Parquet file or a data frame."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from mediadialog.ingest.inputs import Frame
from mediadialog.ingest.readers.columns import Columns, Row
from mediadialog.ingest.readers.files import LARGEST_TABLE, File
from mediadialog.workspace.errors import InputError


def parquet_rows(file: File, columns: Columns) -> Iterator[Row]:
    file.check_size(file.size, LARGEST_TABLE)
    with file.open() as stream:
        try:
            # Text stays in its dictionary, where a million copies of one cell take the room of one.
            names = pq.read_schema(stream).names
            table = pq.ParquetFile(stream, read_dictionary=names)
            groups = map(table.metadata.row_group, range(table.num_row_groups))
            file.check_size(max(sum(group.total_byte_size for group in groups), table.metadata.num_rows), LARGEST_TABLE)
            size = 0
            for row in _rows(names, table.iter_batches(1024), file.name, columns):
                size += sum(len(cell) for cell in row.cells.values() if isinstance(cell, str))
                file.check_size(size, LARGEST_TABLE)
                yield row
        except (pa.ArrowException, KeyError) as error:
            raise InputError(f"{file.name} is not a whole Parquet file ({error}).") from None


def frame_rows(frame: Frame, columns: Columns) -> Iterator[Row]:
    try:
        table = pa.table(frame)
    except (pa.ArrowException, ValueError) as error:
        raise InputError(f"The frame is not a table ({error}). Give each column one name and one type.") from None
    return _rows(table.schema.names, table.to_batches(1024), "The frame", columns)


def _rows(names: Sequence[str], batches: Iterable[Any], name: str, columns: Columns) -> Iterator[Row]:
    if not columns.fits(names):
        raise columns.missing(name, names)
    located, headers = columns.locate(tuple(names)), columns.headers(names)
    rows = chain.from_iterable(zip(*(_values(batch[at]) for at in located.values()), strict=True) for batch in batches)
    for number, cells in enumerate(rows, 1):
        if any(cell is not None for cell in cells):
            yield Row(f"{name}, row {number}", dict(zip(located, cells, strict=True)), headers)


def _values(column: Any) -> list[object]:
    if not hasattr(column, "dictionary"):
        return column.to_pylist()
    indices = column.indices.to_pylist()
    values = {index: None if index is None else column.dictionary[index].as_py() for index in set(indices)}
    return [values[index] for index in indices]
