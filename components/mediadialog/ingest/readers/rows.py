"""Rows of a CSV, TSV, spreadsheet or Parquet file, under the column names that we use."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any

from mediadialog.ingest.readers.columns import Columns, Row, cell_text
from mediadialog.ingest.readers.files import LARGEST_DOCUMENT, LARGEST_TABLE, File
from mediadialog.workspace.errors import InputError

__all__ = [
    "FORMULA_OPENERS",
    "SHEET",
    "TABLE_SUFFIXES",
    "Columns",
    "Row",
    "cell_text",
    "delimited_rows",
    "find_delimiter",
    "read_rows",
]

TABLE_SUFFIXES = (".csv", ".tsv", ".tab", ".psv", ".xlsx", ".parquet")
FORMULA_OPENERS = ("=", "+", "-", "@", "\t", "\r")

# No column has this name, so a row of a workbook can tell its sheet under it.
SHEET = " sheet"

_HEADER_SEARCH_ROWS = 30
_DELIMITERS = ",;\t|"


def read_rows(file: File, columns: Columns) -> Iterator[Row]:
    if file.suffix == ".xlsx":
        return _spreadsheet_rows(file, columns)
    if file.suffix == ".parquet":
        from mediadialog.ingest.readers.arrow_rows import parquet_rows  # Arrow is slow to load

        return parquet_rows(file, columns)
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
    located, headers = columns.locate(tuple(header)), columns.headers(header)
    for number, cells in rows:
        if cells == header or not any(map(cell_text, cells)) or _is_rule(cells):
            continue
        if any(map(cell_text, cells[len(header) :])):
            raise InputError(
                f"{unit} {number} has {len(cells)} cells under a header of {len(header)}. "
                "Put quotes round text that holds the separator."
            )
        yield Row(f"{unit} {number}", {key: cells[at] for key, at in located.items() if at < len(cells)}, headers)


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
                yield row._replace(cells=row.cells | {SHEET: sheet.title}) if columns.with_sheet else row
    if not found:
        raise columns.missing(file.name, first_row)
