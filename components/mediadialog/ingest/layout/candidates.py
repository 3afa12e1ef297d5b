"""Which things shaped like labels name a speaker. A name that comes back does; any other must look like those."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from mediadialog.ingest.layout.names import is_field, is_interlude, is_name, opens_prose
from mediadialog.ingest.layout.rows import Row, ends_sentence
from mediadialog.ingest.layout.styles import Mark, Style
from mediadialog.ingest.notes import is_note
from mediadialog.ingest.speakers.labels import is_in_capitals, is_position, read_label


class Looks(NamedTuple):
    dress: str = ""
    timed: bool = False
    capitals: bool = False
    runs_on: bool = False  # the speech starts in lower case


def who(mark: Mark) -> str:
    """Near enough to tell who recurs, before there is a cast."""
    return read_label(mark.label).words[-1]


def without_fields(marks: list[Mark], rows: Sequence[Row]) -> list[Mark]:
    """`Subject:` and `Producer:` are speakers after all where they keep saying things."""
    fields = [mark for mark in marks if is_field(mark.label)]
    talking = Counter(mark.label for mark in fields if _says_something(mark, rows) and not is_interlude(mark.label))
    return [mark for mark in marks if (talking[mark.label] > 2 or not is_field(mark.label)) and not is_note(mark.label)]


def _says_something(mark: Mark, rows: Sequence[Row]) -> bool:
    speech = rows[mark.row].text[mark.end : mark.end + 80] or rows[min(mark.row + 1, len(rows) - 1)].text[:80]
    return sum(word.islower() for word in speech.split()) > 2 or speech.rstrip(".").isalpha()


def speaker_marks(marks: list[Mark], rows: Sequence[Row], style: Style) -> list[Mark]:
    marks = without_fields(marks, rows)
    if not marks:
        return []
    judge = _Judge(marks, rows, style)
    by_label: defaultdict[str, list[Mark]] = defaultdict(list)
    for mark in marks:
        by_label[mark.label].append(mark)
    accepted = {label for label, uses in by_label.items() if judge.is_speaker(label, uses)}
    marks = [mark for mark in marks if mark.label in accepted]
    return _conversing(marks, rows) if style.plain else marks


class _Judge:
    def __init__(self, marks: list[Mark], rows: Sequence[Row], style: Style) -> None:
        self._rows, self._style = rows, style
        named = [mark for mark in marks if is_name(mark.label)]
        self._uses = Counter(map(who, named))
        regular = [mark for mark in named if self._uses[who(mark)] > 1] or named or marks
        self._usual = Counter(map(self._looks, regular)).most_common(1)[0][0]
        self._first_row = regular[0].row
        self._introductions = {who(mark): mark.row for mark in reversed(named)}
        self._everywhere = len(marks) >= 0.8 * (len(rows) - marks[0].row)

    def is_speaker(self, label: str, uses: list[Mark]) -> bool:
        if is_name(label) and (len(uses) > 2 or (is_position(read_label(label).words) and "," not in label)):
            return True
        if len(uses) > 2 and label.istitle() and label.count(" ") in (1, 2) and not self._style.plain:
            return True  # a name that opens as prose does, such as So Yeon
        own, usual = self._looks(uses[0]), self._usual
        if own.dress != usual.dress or (usual.timed and not own.timed and self._uses[who(uses[0])] < 2):
            return False
        if not (usual.runs_on or own.capitals) and all(self._looks(mark).runs_on for mark in uses):
            return is_name(label) and bool(own.dress or usual.timed)
        if not is_name(label):
            return self._is_account(label, len(uses) > 1 or self._everywhere or usual.timed or bool(own.dress))
        if own.dress or (own.timed and usual.timed):
            return True
        is_late = usual.capitals or self._introductions[who(uses[0])] < uses[0].row
        if "," in label and len(uses) == 1 and is_late and not is_in_capitals(label.partition(",")[0]):
            return False  # `Ann Lee, one more thing:` speaks to her
        if self._style.plain:
            return any(map(self._opens_sentence, uses))
        if self._uses[who(uses[0])] > len(uses):
            return True
        read = read_label(label)
        if usual.capitals and not own.capitals and len(uses) == 1 and len(read.words) == 1 and not read.titles:
            return False
        return len(uses) > 1 or own.capitals or self._everywhere or self._opens_sentence(uses[0])

    def _is_account(self, label: str, is_attested: bool) -> bool:
        """An account's name may be anything, such as `bob's iPhone` or a telephone number."""
        if not (self._style.inline or self._style.exact) or self._usual.capitals or opens_prose(label):
            return False
        return is_attested and not label.isdigit() and len(label.split()) <= (5 if label[0] == "+" else 3)

    def _looks(self, mark: Mark) -> Looks:
        row = self._rows[mark.row]
        timed = mark.time is not None or row.start is not None
        return Looks(row.dress, timed, is_in_capitals(mark.label), row.text[mark.end : mark.end + 1].islower())

    def _opens_sentence(self, mark: Mark) -> bool:
        above = self._rows[mark.row - 1]
        return mark.row <= self._first_row or bool(above.dress) or ends_sentence(above.text) or len(above.text) > 120


def _conversing(marks: list[Mark], rows: Sequence[Row]) -> list[Mark]:
    """An address or a list of names has no speech between its lines, and a chapter's heading does not come back."""
    bare = {mark.row for mark in marks if mark.end == len(rows[mark.row].text)} | {len(rows)}
    is_opening = len(rows) == len(marks) + len(bare) - 1 and all(" " in mark.label for mark in marks)
    uses = Counter(map(who, marks))

    def is_listed(mark: Mark) -> bool:
        """A regular speaker's label may stand above a reply such as `Yes`, which looks like another."""
        is_regular = uses[who(mark)] > 2 and not {mark.row - 1, mark.row + 2} & bare and mark.row + 1 != marks[-1].row
        return mark.row in bare and (
            not is_regular if mark.row + 1 in bare else mark is marks[-1] and mark.row - 1 in bare
        )

    spoken = [mark for mark in marks if not is_listed(mark)]
    turns = Counter(speaker for speaker, _ in groupby(map(who, spoken)))
    comes_back = max(turns.values(), default=0) > 1
    return spoken if comes_back or (len(spoken) > 1 and (is_opening or len(spoken) == len(rows))) else []
