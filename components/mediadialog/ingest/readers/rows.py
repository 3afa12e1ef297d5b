"""Rows of a CSV, TSV, spreadsheet or Parquet file, under the column names that we use."""

import csv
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

# No column has this name, so a row of a workbook can tell its sheet under it.
SHEET = " sheet"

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
    with_sheet: bool = False
    remedy: str = "Add or rename the column."

    @lru_cache(maxsize=256)  # noqa: B019 - instances are module constants
    def locate(self, header: tuple[Any, ...]) -> dict[str, int]:
        names = [plain_name(cell) for cell in header]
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
        return InputError(f"{place} has no column for {wanted}. Found: {seen}. {self.remedy}")


def plain_name(cell: Any) -> str:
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
    return _text_rows(file, columns)


def _text_rows(file: File, columns: Columns) -> Iterator[Row]:
    with file.lines(LARGEST_TABLE) as (opening, lines):
        yield from delimited_rows(opening, lines, file.name, columns)


def find_delimiter(text: str, columns: Columns) -> str | None:
    """The separator under which some early line is a header with the required columns."""
    fitting = [
        (len(cells), delimiter)
        for line in _opening_lines(text)
        for delimiter in _DELIMITERS
        if (delimiter in line or len(columns.required) < 2)
        and columns.fits(cells := next(csv.reader([line], delimiter=delimiter, skipinitialspace=True)))
    ]
    return max(fitting, key=lambda fit: fit[0])[1] if fitting else None


def _opening_lines(text: str) -> list[str]:
    return [line[:4096] for line in text[: 1 << 18].split("\n") if line.strip()][:_HEADER_SEARCH_ROWS]


def delimited_rows(text: str, lines: Iterable[str], name: str, columns: Columns) -> Iterator[Row]:
    """`text` is the opening of the `lines`, or all of them."""
    delimiter = find_delimiter(text, columns)
    if delimiter is None:
        raise columns.missing(name, re.split(f"[{_DELIMITERS}]", "".join(_opening_lines(text)[:1])))
    csv.field_size_limit(LARGEST_DOCUMENT)
    # Tab-separated files are often written with no quoting, and then a quote is just a quote.
    unquoted = delimiter in "\t|" and re.search(rf'(?m)(?:^|[{delimiter}])"[^"\n]*"[^"\n{delimiter}]', text)
    reader = csv.reader(
        lines,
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
        if cells == header or not any(map(cell_text, cells)) or _is_rule(cells):
            continue
        if any(map(cell_text, cells[len(header) :])):
            raise InputError(
                f"{unit} {number} has {len(cells)} cells under a header of {len(header)}. "
                "Put quotes round text that holds the separator."
            )
        yield Row(f"{unit} {number}", {key: cells[at] for key, at in located.items() if at < len(cells)})


def _is_rule(cells: Sequence[Any]) -> bool:
    """The line under a Markdown table's header."""
    return len(cells) > 1 and "---" in str(cells[1]) and not "".join(map(str, cells)).strip("-: ")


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
                yield Row(row.place, row.cells | {SHEET: sheet.title} if columns.with_sheet else row.cells)
    if not found:
        raise columns.missing(file.name, first_row)


def _parquet_rows(file: File, columns: Columns) -> Iterator[Row]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    file.check_size(file.size, LARGEST_TABLE)
    with file.open() as stream:
        try:
            # Text stays in its dictionary, where a million copies of one cell take the room of one.
            names = pq.read_schema(stream).names
            table = pq.ParquetFile(stream, read_dictionary=names)
            groups = map(table.metadata.row_group, range(table.num_row_groups))
            file.check_size(max(sum(group.total_byte_size for group in groups), table.metadata.num_rows), LARGEST_TABLE)
            size = 0
            for row in arrow_rows(names, table.iter_batches(1024), file.name, columns):
                size += sum(len(cell) for cell in row.cells.values() if isinstance(cell, str))
                file.check_size(size, LARGEST_TABLE)
                yield row
        except (pa.ArrowException, KeyError) as error:
            raise InputError(f"{file.name} is not a whole Parquet file ({error}).") from None


def arrow_rows(names: Sequence[str], batches: Iterable[Any], name: str, columns: Columns) -> Iterator[Row]:
    if not columns.fits(names):
        raise columns.missing(name, names)
    located = columns.locate(tuple(names))
    rows = chain.from_iterable(zip(*(_values(batch[at]) for at in located.values()), strict=True) for batch in batches)
    for number, cells in enumerate(rows, 1):
        if any(cell is not None for cell in cells):
            yield Row(f"{name}, row {number}", dict(zip(located, cells, strict=True)))


def _values(column: Any) -> list[object]:
    if not hasattr(column, "dictionary"):
        return column.to_pylist()
    indices = column.indices.to_pylist()
    values = {index: None if index is None else column.dictionary[index].as_py() for index in set(indices)}
    return [values[index] for index in indices]
