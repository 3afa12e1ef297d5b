"""Rows of a CSV, TSV, spreadsheet or Parquet file, under the column names that we use."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, islice
from typing import Any, NamedTuple

from mediadialog.ingest.readers.files import LARGEST_DOCUMENT, LARGEST_TABLE, File
from mediadialog.workspace.errors import InputError

TABLE_SUFFIXES = (".csv", ".tsv", ".tab", ".psv", ".xlsx", ".parquet")
FORMULA_OPENERS = ("=", "+", "-", "@", "\t", "\r")

_HEADER_SEARCH_ROWS = 30
_DELIMITERS = ",;\t|"


class Row(NamedTuple):
    place: str
    cells: dict[str, Any]


@dataclass(frozen=True, kw_only=True, eq=False)
class Columns:
    """The names under which people write each column, best first."""

    aliases: Mapping[str, Sequence[str]]
    required: Sequence[str]
    keep_others: bool = False

    @lru_cache(maxsize=256)  # noqa: B019 - instances are module constants
    def locate(self, header: tuple[Any, ...]) -> dict[str, int]:
        names = [_plain(cell) for cell in header]
        found: dict[str, int] = {}
        for column, aliases in self.aliases.items():
            matches = [index for alias in aliases for index, name in enumerate(names) if name == alias]
            if free := [index for index in matches if index not in found.values()]:
                found[column] = free[0]
        if self.keep_others:
            others = {name.replace(" ", "_"): i for i, name in enumerate(names) if name and i not in found.values()}
            found = found | {name: index for name, index in others.items() if name not in found}
        return found

    def fits(self, header: Iterable[Any]) -> bool:
        return set(self.required) <= self.locate(tuple(header)).keys()

    def pick(self, record: Mapping[str, Any]) -> dict[str, Any]:
        values = list(record.values())
        return {column: values[index] for column, index in self.locate(tuple(record)).items()}

    def missing(self, place: str, header: Iterable[Any]) -> InputError:
        header = tuple(header)
        lacking = [column for column in self.required if column not in self.locate(header)]
        wanted = " and ".join(f"{column} (named {', '.join(self.aliases[column][:4])})" for column in lacking)
        seen = ", ".join(cell_text(cell)[:30] for cell in header[:12]) or "nothing"
        return InputError(f"{place} has no column for {wanted}. Found: {seen}. Add or rename the column.")


def _plain(cell: Any) -> str:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", cell_text(cell))
    return " ".join(re.findall(r"[^\W_]+", spaced.lower()))


def cell_text(value: Any) -> str:
    if value is None or value != value:  # NaN is how pandas and ConvoKit write "missing"
        return ""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return str(value).strip()


def read_rows(file: File, columns: Columns) -> Iterator[Row]:
    if file.suffix == ".xlsx":
        return _spreadsheet_rows(file, columns)
    if file.suffix == ".parquet":
        return _parquet_rows(file, columns)
    return delimited_rows(file.text(LARGEST_TABLE), file.name, columns)


def find_delimiter(text: str, columns: Columns) -> str | None:
    """The separator under which some early line is a header with the required columns."""
    fitting = [
        (len(cells), delimiter)
        for line in _opening_lines(text)
        for delimiter in _DELIMITERS
        if columns.fits(cells := next(csv.reader([line], delimiter=delimiter, skipinitialspace=True)))
    ]
    return max(fitting, key=lambda fit: fit[0])[1] if fitting else None


def _opening_lines(text: str) -> list[str]:
    return [line[:4096] for line in text[: 1 << 18].split("\n") if line.strip()][:_HEADER_SEARCH_ROWS]


def delimited_rows(text: str, name: str, columns: Columns) -> Iterator[Row]:
    delimiter = find_delimiter(text, columns)
    if delimiter is None:
        raise columns.missing(name, re.split(f"[{_DELIMITERS}]", "".join(_opening_lines(text)[:1])))
    csv.field_size_limit(LARGEST_DOCUMENT)
    # Tab-separated files are often written with no quoting, and then a quote is just a quote.
    unquoted = delimiter in "\t|" and re.search(rf'(?m)(?:^|[{delimiter}])"[^"\n]*"[^"\n{delimiter}]', text)
    reader = csv.reader(
        io.StringIO(text),
        delimiter=delimiter,
        quoting=csv.QUOTE_NONE if unquoted else csv.QUOTE_MINIMAL,
        skipinitialspace=True,
        strict=True,
    )
    numbered = ((reader.line_num, [_unguarded(cell) for cell in cells]) for cells in reader)
    try:
        yield from _under_header(numbered, f"{name}, line", columns)
    except csv.Error as error:
        raise InputError(
            f"{name}, line {reader.line_num}: {error}. The file is truncated, or a quote is not closed."
        ) from None


def _unguarded(cell: str) -> str:
    """Undoes the apostrophe that keeps a spreadsheet from running a cell as a formula."""
    return cell[1:] if cell[:1] == "'" and cell.lstrip("'").startswith(FORMULA_OPENERS) else cell


def _under_header(rows: Iterator[tuple[int, Sequence[Any]]], unit: str, columns: Columns) -> Iterator[Row]:
    header = next((cells for _, cells in rows if columns.fits(cells)), ())
    located = columns.locate(tuple(header))
    for number, cells in rows:
        if cells == header or not any(map(cell_text, cells)):
            continue
        if any(map(cell_text, cells[len(header) :])):
            raise InputError(
                f"{unit} {number} has {len(cells)} cells under a header of {len(header)}. "
                "Put quotes round text that holds the separator."
            )
        yield Row(f"{unit} {number}", {key: cells[at] for key, at in located.items() if at < len(cells)})


def _spreadsheet_rows(file: File, columns: Columns) -> Iterator[Row]:
    import openpyxl

    try:
        workbook = openpyxl.load_workbook(file.office_document(LARGEST_TABLE), read_only=True, data_only=True)
    except (KeyError, ValueError, SyntaxError) as error:
        raise InputError(f"{file.name} is not an Excel workbook ({error}). Save it again.") from None
    first_row: Sequence[Any] = ()
    found = False
    for sheet in workbook.worksheets:
        sheet.reset_dimensions()  # some programs record a wrong size, which would hide rows
        rows = ((n, cells) for n, cells in enumerate(sheet.iter_rows(values_only=True), 1) if any(cells))
        opening = list(islice(rows, _HEADER_SEARCH_ROWS))
        first_row = first_row or (opening[0][1] if opening else ())
        if any(columns.fits(cells) for _, cells in opening):
            found = True
            for row in _under_header(chain(opening, rows), f"{file.name}, sheet {sheet.title}, row", columns):
                yield Row(row.place, row.cells if columns.keep_others else row.cells | {"sheet": sheet.title})
    if not found:
        raise columns.missing(file.name, first_row)


def _parquet_rows(file: File, columns: Columns) -> Iterator[Row]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    with file.open() as stream:
        try:
            table = pq.ParquetFile(stream)
        except pa.ArrowInvalid as error:
            raise InputError(f"{file.name} is not a whole Parquet file ({error}).") from None
        if not columns.fits(table.schema_arrow.names):
            raise columns.missing(file.name, table.schema_arrow.names)
        records = chain.from_iterable(batch.to_pylist() for batch in table.iter_batches(8192))
        for number, record in enumerate(records, 1):
            yield Row(f"{file.name}, row {number}", columns.pick(record))
