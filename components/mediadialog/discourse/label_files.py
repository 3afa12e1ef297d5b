"""Files of labelled exchanges: a host's turn, the turns on either side, and attributes."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from mediadialog.discourse.attributes import ATTRIBUTES, REPLY_OUTPUTS, in_order
from mediadialog.discourse.records import EXCHANGE_ID, Exchange
from mediadialog.ingest.readers.files import File, opened
from mediadialog.ingest.readers.json_records import JSON_SUFFIXES, table_rows
from mediadialog.ingest.readers.rows import TABLE_SUFFIXES, Columns, Row, cell_text
from mediadialog.workspace.errors import InputError

QUESTION_COLUMNS = Columns(
    aliases={
        "question": ("question", "question text"),
        "history": ("history", "previous turn", "context"),
        "answer": ("answer", "reply", "response", "answer text"),
        "episode": ("episode", "episode id", "conversation"),
        "labeller": ("labeller", "labeler", "annotator", "rater", "coder"),
    },
    required=("question",),
    keep_others=True,
)

Answer = bool | str
PARTLY = "partly"

# Columns that `analyze` writes beside the attributes, so that its table can be labelled and read back.
_NOT_ATTRIBUTES = re.compile(
    r"id|(?:next_)?turn|date|year|program|title|two_party|start|end|unanswered"
    r"|(?:host|guest|draw|stratum)(?:_.*)?|.*_probability"
)
_YES_OR_NO = dict.fromkeys(("1", "true", "yes", "y", "t"), True) | dict.fromkeys(("0", "false", "no", "n", "f"), False)
_PARTLY = (PARTLY, "partially", "partial", "in part", "p")
_EMPTY = ("", "na", "n/a", "null", "nan")


@dataclass
class LabelledExchange:
    """`answers` is by attribute, then by labeller: true or false, or for `answered` perhaps `partly`."""

    history: str
    question: str
    episode: str
    answers: dict[str, dict[str, Answer]] = field(default_factory=dict)
    answer: str | None = None
    id: str | None = None
    notes: dict[str, str] = field(default_factory=dict)  # the columns that are not attributes

    @property
    def exchange(self) -> Exchange:
        return Exchange(self.history, self.question, self.answer)

    def label(self, output: str) -> bool | None:
        """The majority's answer. None when nobody answered, on a tie, or where the output does not apply."""
        if (output in ATTRIBUTES[1:] or output in REPLY_OUTPUTS) and self.label("asks") is False:
            return None
        attribute, wanted = ("answered", False) if output == "unanswered" else (output, True)
        votes = [answer is wanted for answer in self.answers.get(attribute, {}).values()]
        return None if 2 * sum(votes) == len(votes) else 2 * sum(votes) > len(votes)


def label_files_in(folder: Path) -> list[Path]:
    if not folder.is_dir():
        return [folder]
    suffixes = (*JSON_SUFFIXES, *TABLE_SUFFIXES)
    return sorted(path for path in folder.rglob("[!.~]*") if path.is_file() and File.at(path).suffix in suffixes)


def read_labels(paths: Iterable[Path]) -> list[LabelledExchange]:
    """Rows for the same exchange are merged, so that several labellers' answers can be compared."""
    found = _Entries()
    for path in paths:
        file = File.at(path)
        with opened(file):
            rows = list(table_rows(file, QUESTION_COLUMNS))
        attributes = _attribute_columns(rows, file.name)
        for row in rows:
            entry = found.entry_for(row)
            others = row.cells.keys() - {*attributes, *QUESTION_COLUMNS.aliases}
            entry.notes |= {column: text for column in sorted(others) if (text := cell_text(row.cells[column]))}
            labeller = cell_text(row.cells.get("labeller")) or file.stem
            for attribute, answer in _answers(row, attributes):
                if entry.answers.setdefault(attribute, {}).setdefault(labeller, answer) != answer:
                    raise InputError(
                        f"{row.place}: {labeller} labelled this question twice, differently for {attribute}. Keep one."
                    )
    return [entry for entry in found.entries if entry.answers]


def outputs_of(labelled: Iterable[LabelledExchange]) -> list[str]:
    found = {attribute for entry in labelled for attribute in entry.answers}
    return in_order(found | set(REPLY_OUTPUTS) if "answered" in found else found)


class _Entries:
    def __init__(self) -> None:
        self.entries: list[LabelledExchange] = []
        self._by_id: dict[str | None, LabelledExchange] = {}
        self._by_text: dict[tuple[str, str], list[LabelledExchange]] = {}

    def entry_for(self, row: Row) -> LabelledExchange:
        """By an id of ours, or else by its words. A row without the reply matches one with it."""
        history, question, reply, episode, given = (
            " ".join(cell_text(row.cells.get(key)).split())
            for key in ("history", "question", "answer", "episode", "id")
        )
        if not question:
            raise InputError(f"{row.place} has no question. Fill it in, or delete the row.")
        identifier = given if EXCHANGE_ID.fullmatch(given) else None
        alike = self._by_text.setdefault((history, question), [])
        matches = (e for e in alike if not (identifier and e.id) and (not reply or e.answer in (reply, None)))
        entry = self._by_id.get(identifier) or next(matches, None)
        if entry is None:
            alike.append(entry := LabelledExchange(history, question, episode or question))
            self.entries.append(entry)
        entry.answer = entry.answer or reply or None
        if identifier:
            entry.id, self._by_id[identifier] = identifier, entry
        return entry


def _attribute_columns(rows: Sequence[Row], name: str) -> list[str]:
    """Those built in, and any other column that mostly holds yes or no. The rest are the user's notes."""
    columns = dict.fromkeys(key for row in rows for key in row.cells if key not in QUESTION_COLUMNS.aliases)
    attributes = []
    for column in columns:
        values = [value for row in rows if (value := cell_text(row.cells.get(column)).lower()) not in _EMPTY]
        yes_or_no = 2 * sum(value in _YES_OR_NO for value in values) > len(values)
        if column in ATTRIBUTES or (yes_or_no and not _NOT_ATTRIBUTES.fullmatch(column)):
            attributes.append(column)
    if rows and not attributes:
        raise InputError(f"{name} has no column of labels. Add {', '.join(ATTRIBUTES)} or your own, holding yes or no.")
    return attributes


def _answers(row: Row, attributes: Sequence[str]) -> Iterator[tuple[str, Answer]]:
    for attribute in attributes:
        value = cell_text(row.cells.get(attribute))
        if value.lower() in _YES_OR_NO:
            yield attribute, _YES_OR_NO[value.lower()]
        elif attribute == "answered" and value.lower() in _PARTLY:
            yield attribute, PARTLY
        elif value.lower() not in _EMPTY:
            choices = "yes, partly or no" if attribute == "answered" else "yes or no (or 1 or 0)"
            raise InputError(f"{row.place}: {attribute} is '{value[:40]}'. Use {choices}, or leave it empty.")
