"""The outcome of the gate, and the records in which it is printed and stored."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple, TypedDict

from mediadialog.ingest.ledger import Finding, Table

_SHOWN_FINDINGS = 20
_SHOWN_CHARACTERS = 160


class TableCounts(TypedDict):
    records: int
    faulty: int
    share: float
    limit: float
    passed: bool
    reasons: dict[str, int]


class VerdictCounts(TypedDict):
    """What `validate` stores beside the valid corpus."""

    passed: bool
    tables: dict[Table, TableCounts]
    notes: dict[str, int]


class ListedFinding(TypedDict):
    table: Table
    record: str
    reason: str
    detail: str
    action: str


class VerdictRecord(VerdictCounts):
    """What `check --json` prints, and verdict.json holds."""

    quarantined: list[ListedFinding]
    repaired: list[ListedFinding]


class Checked(NamedTuple):
    """An expectation, in Great Expectations' words, and how many records broke it."""

    reason: str
    expectation: str
    faulty: int


@dataclass(frozen=True, kw_only=True)
class TableVerdict:
    """A record with several faults counts once in `faulty`, which alone decides."""

    records: int
    faulty: int
    limit: float
    checks: list[Checked]

    @property
    def share(self) -> float:
        return self.faulty / self.records

    @property
    def passed(self) -> bool:
        return self.share <= self.limit

    @property
    def reasons(self) -> dict[str, int]:
        counts = Counter[str]()
        for check in self.checks:
            counts[check.reason] += check.faulty
        return dict(counts)

    def counts(self) -> TableCounts:
        return TableCounts(
            records=self.records,
            faulty=self.faulty,
            share=self.share,
            limit=self.limit,
            passed=self.passed,
            reasons=self.reasons,
        )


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

    def counts(self) -> VerdictCounts:
        tables = {name: table.counts() for name, table in self.tables.items()}
        return VerdictCounts(passed=self.passed, tables=tables, notes=self.notes)

    def to_dict(self) -> VerdictRecord:
        return {**self.counts(), "quarantined": self._listed("quarantined"), "repaired": self._listed("repaired")}

    def _listed(self, action: str) -> list[ListedFinding]:
        return [
            ListedFinding(table=f.table, record=f.record, reason=f.reason, detail=f.detail, action=f.action)
            for f in self.findings
            if f.action == action
        ]

    def examples(self, count: int) -> list[Finding]:
        """The first of each reason go first, so that a common fault does not hide a rare one."""
        seen: Counter[str] = Counter()
        ranked = []
        for finding in self.findings:
            seen[finding.reason] += 1
            ranked.append((seen[finding.reason], finding))
        return sorted(finding for _, finding in sorted(ranked, key=lambda pair: pair[0])[:count])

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
        if shown := self.examples(_SHOWN_FINDINGS):
            lines.append(f"Faulty records ({len(shown)} of {len(self.findings):,}):")
        for finding in shown:
            detail = finding.detail if finding.table == "files" else finding.detail[:_SHOWN_CHARACTERS]
            lines.append(f"  {finding.record}: {finding.reason}, {finding.action}. {detail}".rstrip())
        return "\n".join(lines)
