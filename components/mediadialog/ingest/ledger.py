"""The account of everything that reading changed or set aside."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from mediadialog.workspace.errors import InputError

EMPTY_TURN = "empty turn"
DUPLICATE_TURN = "duplicate turn"
MISSED_LABEL = "missed speaker label"
NO_SPEAKER = "speech with no speaker"
UNREADABLE_FILE = "unreadable file"
DOUBTED_FILE = "file not understood"
MALFORMED_RECORD = "malformed record"

Table = Literal["files", "episodes", "turns", "articles"]


class DoubtedFile(InputError):
    """A file was read, but what came out is not like a conversation."""


class Finding(NamedTuple):
    """A fault in the input. `record` is a file's name, or the id of an episode or article."""

    table: Table
    record: str
    reason: str
    detail: str = ""
    action: Literal["quarantined", "repaired"] = "quarantined"


@dataclass
class Ledger:
    findings: list[Finding] = field(default_factory=list)
    notes: Counter[str] = field(default_factory=Counter)
    files_read: int = 0

    @property
    def doubted_files(self) -> int:
        return sum(finding.reason == DOUBTED_FILE for finding in self.findings)

    def summary(self) -> list[str]:
        faults = Counter((f.reason, f.action) for f in self.findings if f.table != "files")
        return [
            *(f"Not read: {finding.detail}" for finding in self.findings if finding.table == "files"),
            *(f"{reason} ({action}): {count:,}" for (reason, action), count in faults.most_common()),
            *(f"{what}: {count:,}" for what, count in sorted(self.notes.items()) if count),
        ]
