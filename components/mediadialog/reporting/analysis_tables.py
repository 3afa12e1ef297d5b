"""An analysis's tables and its sheet to label, as files."""

import re
from pathlib import Path
from typing import Literal

import polars as pl
from xlsxwriter import Workbook

from mediadialog.findings.measures import DEFINITIONS, levels_of
from mediadialog.findings.result import TABLES, Analysis
from mediadialog.findings.sheets import TEXTS
from mediadialog.ingest.readers.rows import FORMULA_OPENERS
from mediadialog.ingest.writers import write_xlsx
from mediadialog.workspace.destinations import destination
from mediadialog.workspace.tables import write_table

TableFormat = Literal["csv", "parquet", "xlsx"]
METHODS = "methods.txt"

_FORMULA = f"^('*[{re.escape(''.join(FORMULA_OPENERS))}])".replace("\\\t", "\\t").replace("\\\r", "\\r")
_INSTRUCTIONS = (
    "Each row is a host's turn (question), with what was said before it, the reply, and the host's next turn.",
    "Label the rows from the top, and skip none for being hard. They are in random order, so you may stop anywhere.",
    "If the turn does not ask, write no under asks and leave the rest empty. Of several questions, judge the last.",
    "Leave a whole column empty if you do not need it. For an attribute of your own, add a column of yes and no.",
    "Keep the columns id, draw and stratum as they are. Several people may each label a copy, under their name.",
)


def table_paths(folder: Path, to: TableFormat) -> list[Path]:
    return [*(folder / f"{name}.{to}" for name in TABLES), folder / METHODS]


def write_tables(analysis: Analysis, folder: Path, to: TableFormat) -> None:
    for name, table in analysis.tables().items():
        with destination(folder / f"{name}.{to}") as draft:
            if to == "parquet":
                write_table(draft, table.to_arrow())
            elif to == "xlsx":
                write_xlsx(table.iter_rows(named=True), table.columns, draft)
            else:
                for_csv(table).write_csv(draft)
    with destination(folder / METHODS) as draft:
        draft.write_text(analysis.methods + "\n", encoding="utf-8")


def for_csv(table: pl.DataFrame) -> pl.DataFrame:
    """TRUE and FALSE are what both R and pandas read as such. An apostrophe keeps text from being run as a formula."""
    return table.with_columns(
        pl.col(pl.String).str.replace(_FORMULA, "'$1"), pl.col(pl.Boolean).cast(pl.String).str.to_uppercase()
    )


def write_sheet(sheet: pl.DataFrame, path: Path) -> None:
    with destination(path) as draft:
        if path.suffix.lower() == ".xlsx":
            _write_workbook(sheet, draft)
        else:
            for_csv(sheet).write_csv(draft, include_bom=True)  # for Excel


def _write_workbook(sheet: pl.DataFrame, path: Path) -> None:
    labels = sheet.columns[sheet.columns.index("asks") : sheet.columns.index("labeller")]
    with Workbook(path) as book:
        wrapped = {"text_wrap": True, "valign": "top"}
        plain, bold, soft, entry = (
            book.add_format(wrapped | style)
            for style in ({}, {"bold": True}, {"font_color": "#555555"}, {"bg_color": "#FFF8E8", "border": 4})
        )
        rows = book.add_worksheet("Sample")
        rows.freeze_panes(1, 0)
        for place, column in enumerate(sheet):
            name = column.name
            style = bold if name == "question" else plain if name == "answer" else soft
            width = 60 if name == "answer" else 38 if name in TEXTS else 11 if name in labels else 8
            rows.set_column(place, place, width, None, {"hidden": name == "id"})
            rows.write_string(0, place, name, bold)
            for number, value in enumerate(column, 1):
                if value is not None:
                    rows.write_string(number, place, value, style if name in TEXTS else None)
                elif name in labels:
                    rows.write_blank(number, place, None, entry)
            if name in labels:
                choices = {"validate": "list", "source": list(levels_of(name)), "show_error": False}
                rows.data_validation(
                    1, place, len(sheet), place, choices | {"input_message": DEFINITIONS.get(name, "")}
                )
        rubric = book.add_worksheet("Rubric")
        rubric.set_column(0, 0, 120, plain)
        for number, line in enumerate([*_INSTRUCTIONS, "", *(f"{name}: {text}" for name, text in DEFINITIONS.items())]):
            rubric.write_string(number, 0, line)
