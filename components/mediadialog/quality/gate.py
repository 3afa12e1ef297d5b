"""Quarantine, then gate: faulty records are set aside, and too many of them stop the run."""

import shutil
from pathlib import Path

import polars as pl

from mediadialog.corpus.config import SplitConfig
from mediadialog.corpus.store import copy_episodes
from mediadialog.ingest.ledger import MALFORMED_RECORD, Finding, Table
from mediadialog.ingest.parsing import read_ledger, write_findings
from mediadialog.quality import frames
from mediadialog.quality.config import ValidationConfig
from mediadialog.quality.suites import Failure, run_suites
from mediadialog.quality.verdict import Checked, TableVerdict, Verdict
from mediadialog.workspace.tables import GROUP_ROWS, open_table, read_table, table_writer


def examine(folder: Path, config: ValidationConfig, split: SplitConfig) -> Verdict:
    ledger = read_ledger(folder)
    examined: dict[Table, pl.DataFrame] = {
        "files": frames.file_frame(ledger),
        "episodes": frames.episode_frame(folder, ledger, split),
        "turns": frames.turn_frame(folder, ledger),
        "articles": frames.article_frame(folder),
    }
    examined = {table: frame for table, frame in examined.items() if len(frame)}
    limits = config.model_dump()
    findings, tables, faulty_rows = list(ledger.findings), {}, {}
    for table, failures in run_suites(examined).items():
        frame, checks = examined[table], []
        unread = {row for failure in failures if failure.column == "reading_fault" for row in failure.rows}
        for failure in failures:
            if failure.column != "reading_fault":  # the ledger lists those already
                failure = failure._replace(rows=[row for row in failure.rows if row not in unread])
                findings += _findings(table, frame, failure)
            checks.append(Checked(failure.reason, failure.expectation, len(failure.rows)))
        faulty = faulty_rows[table] = sorted({row for failure in failures for row in failure.rows})
        tables[table] = TableVerdict(records=len(frame), faulty=len(faulty), limit=limits[table], checks=checks)
    return Verdict(
        tables=tables, findings=findings, notes=dict(ledger.notes), faulty_articles=faulty_rows.get("articles", [])
    )


def _findings(table: Table, frame: pl.DataFrame, failure: Failure) -> list[Finding]:
    rows = frame[failure.rows].iter_rows(named=True)
    if table == "turns":  # a dialog with a hole in it would teach the wrong replies
        return [Finding("episodes", row["record"], failure.reason, f"turn {row['turn']}") for row in rows]
    return [
        Finding(table, row["record"], failure.reason, str(row[failure.column] or "").removesuffix(" 00:00:00"))
        for row in rows
    ]


def store_valid(source: Path, folder: Path, verdict: Verdict) -> None:
    """Copies the corpus without its quarantined records, and lists those beside it."""
    faulty = {f.record for f in verdict.findings if f.table == "episodes" and f.reason != MALFORMED_RECORD}
    keep = set(read_table(source / "episodes.parquet", ["episode"])["episode"].to_pylist()) - faulty
    for name in ("episodes.parquet", "turns.parquet"):
        copy_episodes(source / name, folder / name, keep)
    shutil.copyfile(source / "speakers.parquet", folder / "speakers.parquet")
    write_findings(folder / "quarantine.parquet", verdict.findings)

    articles, first, dropped = open_table(source / "articles.parquet"), 0, set(verdict.faulty_articles)
    with table_writer(folder / "articles.parquet", articles.schema_arrow) as writer:
        for batch in articles.iter_batches(GROUP_ROWS):
            writer.write_batch(batch.filter([row not in dropped for row in range(first, first + len(batch))]))
            first += len(batch)
