"""A discourse analysis as text, as a page and as tables."""

from importlib.metadata import version
from pathlib import Path
from typing import Any, Literal

from mediadialog.findings.analysis import Analysis
from mediadialog.ingest.writers import write_csv
from mediadialog.workspace.destinations import destination

TableFormat = Literal["csv", "parquet"]
MOST_GROUPS = 25


def grouped_shares(analysis: Analysis) -> dict[str, dict[str, dict[str, Any]]]:
    """Rows of `shares` by column, then group, then measure."""
    grouped: dict[str, dict[str, dict[str, Any]]] = {}
    for row in analysis.shares:
        grouped.setdefault(row["by"], {}).setdefault(row["group"], {})[row["measure"]] = row
    return grouped


def analysis_page(analysis: Analysis) -> str:
    from mediadialog.reporting.pages import render

    return render("interview.html" if analysis.interview else "corpus.html", **page_values(analysis))


def page_values(analysis: Analysis) -> dict[str, Any]:
    from mediadialog.reporting import analysis_plots

    shares = grouped_shares(analysis)
    return {
        "analysis": analysis,
        "plots": analysis_plots,
        "overall": shares.pop("all", {}).get("all", {}),
        "shares": {by: dict(list(groups.items())[:MOST_GROUPS]) for by, groups in shares.items()},
        "group_counts": {by: len(groups) for by, groups in shares.items()},
        "version": version("mediadialog"),
    }


def write_tables(analysis: Analysis, folder: Path, to: TableFormat) -> None:
    for name, table in analysis.tables().items():
        with destination(folder / f"{name}.{to}") as draft:
            if to == "parquet":
                from mediadialog.workspace.tables import write_table

                write_table(draft, table.to_arrow())
            else:
                with draft.open("w", encoding="utf-8-sig", newline="") as stream:
                    write_csv(table.iter_rows(named=True), table.columns, stream)


def analysis_text(analysis: Analysis) -> str:
    totals, shares = analysis.totals, grouped_shares(analysis)
    counted = ("episodes", "speakers", "turns", "words", "host_questions")
    lines = [", ".join(f"{name.replace('_', ' ')}: {totals[name]:,}" for name in counted).capitalize(), ""]
    if analysis.interview:
        rows = [
            (f"{row['speaker']} ({row['kind']})", f"{row['share']:.0%}", row["turns"], row["questions"])
            for row in analysis.interview["speakers"]
        ]
        lines += _columns(("Speaker", "talk share", "turns", "questions"), rows)
    else:
        rows = [
            (row["role"], f"{row['turns']:,}", f"{row['words_per_turn']:.1f}", f"{row['question_rate']:.1%}")
            for row in analysis.roles
        ]
        lines += _columns(("Role", "turns", "words a turn", "turns that ask"), rows)
    if analysis.patterns[0]["of"]:
        lines += ["Patterns: " + ", ".join(f"{row['pattern']} {row['share']:.0%}" for row in analysis.patterns), ""]
    measures = ["asks", *analysis.attributes]
    for by, groups in shares.items():
        shown = [(group, *(_share_text(rows.get(measure)) for measure in measures)) for group, rows in groups.items()]
        lines += _columns(("Host turns" if by == "all" else f"By {by}", *measures), shown[:MOST_GROUPS])
        lines += [f"({len(shown) - MOST_GROUPS} more groups are in --json and --tables.)", ""] * (
            len(shown) > MOST_GROUPS
        )
    return "\n".join(lines).rstrip()


def _share_text(row: dict[str, Any] | None) -> str:
    if row is None:
        return "-"
    interval = f" ({100 * row['low']:.0f}-{row['high']:.0%})" if row["low"] is not None else ""
    corrected = f", corrected {row['corrected']:.0%}" if row.get("corrected") is not None else ""
    return f"{row['share']:.0%}{interval}{corrected}"


def _columns(headings: tuple[str, ...], rows: list[Any]) -> list[str]:
    cells = [[str(cell) for cell in row] for row in (headings, *rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return [*("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells), ""]
