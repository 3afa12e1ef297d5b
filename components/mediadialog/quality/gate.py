"""Quarantine, then gate: faulty records are set aside, and too many of them stop the run."""

import shutil
from collections import Counter
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import polars as pl

from mediadialog.corpus.config import SplitConfig
from mediadialog.corpus.store import copy_episodes
from mediadialog.ingest.ledger import MALFORMED_RECORD, Finding, Table
from mediadialog.ingest.parsing import read_ledger, write_findings
from mediadialog.quality import frames
from mediadialog.quality.config import ValidationConfig
from mediadialog.quality.suites import Failure, run_suites
from mediadialog.workspace.tables import GROUP_ROWS, open_table, read_table, table_writer

_SHOWN_FINDINGS = 20
_SHOWN_CHARACTERS = 160


@dataclass(frozen=True, kw_only=True)
class TableVerdict:
    records: int
    faulty: int
    share: float
    limit: float
    passed: bool
    reasons: dict[str, int]


@dataclass(frozen=True, kw_only=True)
class Verdict:
    """The outcome of the gate. `findings` holds every quarantined or repaired record."""

    tables: dict[Table, TableVerdict]
    findings: list[Finding]
    notes: dict[str, int]
    faulty_articles: list[int]

    @property
    def passed(self) -> bool:
        return all(table.passed for table in self.tables.values())

    def counts(self) -> dict[str, Any]:
        tables = {name: asdict(table) for name, table in self.tables.items()}
        return {"passed": self.passed, "tables": tables, "notes": self.notes}

    def to_dict(self) -> dict[str, Any]:
        listed = {
            action: [finding._asdict() for finding in self.findings if finding.action == action]
            for action in ("quarantined", "repaired")
        }
        return self.counts() | listed

    def summary(self) -> str:
        lines = [f"Data quality: {'passed' if self.passed else 'FAILED'}"]
        for name, table in self.tables.items():
            outcome = "ok  " if table.passed else "FAIL"
            lines.append(
                f"  {outcome} {name}: {table.faulty:,} of {table.records:,} faulty ({table.share:.1%}; "
                f"limit {table.limit:.1%})"
            )
            lines += [f"         {reason}: {count:,}" for reason, count in table.reasons.items() if count]
        lines += [f"  note {what}: {count:,}" for what, count in self.notes.items()]
        # The first of each reason go first, so that a common fault does not hide a rare one.
        seen: Counter[str] = Counter()
        ranked = []
        for finding in self.findings:
            seen[finding.reason] += 1
            ranked.append((seen[finding.reason], finding))
        shown = [finding for _, finding in sorted(ranked, key=lambda pair: pair[0])[:_SHOWN_FINDINGS]]
        if shown:
            lines.append(f"Faulty records ({len(shown)} of {len(self.findings):,}):")
        for finding in sorted(shown):
            detail = finding.detail if finding.table == "files" else finding.detail[:_SHOWN_CHARACTERS]
            lines.append(f"  {finding.record}: {finding.reason}, {finding.action}. {detail}".rstrip())
        return "\n".join(lines)


def examine(folder: Path, config: ValidationConfig, split: SplitConfig, *, docs: Path | None = None) -> Verdict:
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
    for table, failures in run_suites(examined, limits, docs).items():
        frame, reasons = examined[table], Counter[str]()
        unread = {row for failure in failures if failure.column == "reading_fault" for row in failure.rows}
        for failure in failures:
            if failure.column != "reading_fault":  # the ledger lists those already
                failure = failure._replace(rows=[row for row in failure.rows if row not in unread])
                findings += _findings(table, frame, failure)
            reasons[failure.reason] += len(failure.rows)
        faulty = faulty_rows[table] = sorted({row for failure in failures for row in failure.rows})
        share = len(faulty) / len(frame)
        tables[table] = TableVerdict(
            records=len(frame),
            faulty=len(faulty),
            share=share,
            limit=limits[table],
            passed=share <= limits[table],
            reasons=dict(reasons),
        )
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
