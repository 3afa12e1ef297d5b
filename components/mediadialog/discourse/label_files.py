"""Files of labelled questions: a question, the turn before it, and yes/no attributes."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from mediadialog.ingest.readers.files import File, opened
from mediadialog.ingest.readers.json_records import JSON_SUFFIXES, table_rows
from mediadialog.ingest.readers.rows import TABLE_SUFFIXES, Columns, Row, cell_text
from mediadialog.workspace.errors import InputError

ATTRIBUTES = ("polar", "subjective", "combative")
QUESTION_COLUMNS = Columns(
    aliases={
        "question": ("question", "question text"),
        "history": ("history", "previous turn", "context"),
        "episode": ("episode", "episode id", "conversation"),
        "labeller": ("labeller", "labeler", "annotator", "rater", "coder"),
    },
    required=("question",),
    keep_others=True,
)

# Columns that `analyze` writes beside the attributes, so that its table can be labelled and read back.
_NOT_ATTRIBUTES = re.compile(
    r"id|turn|answer|date|year|program|title|two_party|start|end|(?:host|guest)(?:_.*)?|.*_probability"
)
_ANSWERS = dict.fromkeys(("1", "true", "yes", "y", "t"), True) | dict.fromkeys(("0", "false", "no", "n", "f"), False)
_UNANSWERED = ("", "na", "n/a", "null", "nan")


@dataclass
class LabelledQuestion:
    history: str
    question: str
    episode: str
    answers: dict[str, dict[str, bool]] = field(default_factory=dict)  # by attribute, then by labeller

    def label(self, attribute: str) -> bool | None:
        """The majority's answer. None when nobody answered, or on a tie."""
        answers = list(self.answers.get(attribute, {}).values())
        return None if 2 * sum(answers) == len(answers) else 2 * sum(answers) > len(answers)


def label_files_in(folder: Path) -> list[Path]:
    if not folder.is_dir():
        return [folder]
    suffixes = (*JSON_SUFFIXES, *TABLE_SUFFIXES)
    return sorted(path for path in folder.rglob("[!.~]*") if path.is_file() and File.at(path).suffix in suffixes)


def read_labels(paths: Iterable[Path]) -> list[LabelledQuestion]:
    """Rows for the same question are merged, so that several labellers' answers can be compared."""
    questions: dict[tuple[str, str], LabelledQuestion] = {}
    for path in paths:
        file = File.at(path)
        with opened(file):
            rows = list(table_rows(file, QUESTION_COLUMNS))
        attributes = _attribute_columns(rows, file.name)
        for row in rows:
            history, question, episode = (
                " ".join(cell_text(row.cells.get(key)).split()) for key in ("history", "question", "episode")
            )
            if not question:
                raise InputError(f"{row.place} has no question. Fill it in, or delete the row.")
            entry = questions.setdefault((history, question), LabelledQuestion(history, question, episode or question))
            labeller = cell_text(row.cells.get("labeller")) or file.stem
            for attribute, answer in _answers(row, attributes):
                if entry.answers.setdefault(attribute, {}).setdefault(labeller, answer) != answer:
                    raise InputError(
                        f"{row.place}: {labeller} labelled this question twice, differently for {attribute}. Keep one."
                    )
    return [question for question in questions.values() if question.answers]


def attributes_of(questions: Iterable[LabelledQuestion]) -> list[str]:
    found = {attribute for question in questions for attribute in question.answers}
    return [attribute for attribute in ATTRIBUTES if attribute in found] + sorted(found - set(ATTRIBUTES))


def _attribute_columns(rows: Sequence[Row], name: str) -> list[str]:
    """The three built in, and any other column that mostly holds yes or no. The rest are the user's notes."""
    columns = dict.fromkeys(key for row in rows for key in row.cells if key not in QUESTION_COLUMNS.aliases)
    attributes = []
    for column in columns:
        values = [value for row in rows if (value := cell_text(row.cells.get(column)).lower()) not in _UNANSWERED]
        yes_or_no = 2 * sum(value in _ANSWERS for value in values) > len(values)
        if column in ATTRIBUTES or (yes_or_no and not _NOT_ATTRIBUTES.fullmatch(column)):
            attributes.append(column)
    if rows and not attributes:
        raise InputError(
            f"{name} has no column of labels. Add polar, subjective, combative or your own, holding yes or no."
        )
    return attributes


def _answers(row: Row, attributes: Sequence[str]) -> Iterator[tuple[str, bool]]:
    for attribute in attributes:
        value = cell_text(row.cells.get(attribute))
        if value.lower() in _ANSWERS:
            yield attribute, _ANSWERS[value.lower()]
        elif value.lower() not in _UNANSWERED:
            raise InputError(
                f"{row.place}: {attribute} is '{value[:40]}'. Use yes or no (or 1 or 0), or leave it empty."
            )
