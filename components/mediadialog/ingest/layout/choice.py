"""Choosing a document's style: the one whose labels recur and alternate like a conversation."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise

from mediadialog.ingest.layout.inline import inline_candidates, new_label
from mediadialog.ingest.layout.names import is_field, is_name, opens_prose
from mediadialog.ingest.layout.rows import Row, ends_sentence
from mediadialog.ingest.layout.styles import STYLES, Mark, Style, find_marks
from mediadialog.ingest.notes import is_note
from mediadialog.ingest.speakers.labels import is_in_capitals, is_position, read_label


def choose_style(rows: Sequence[Row]) -> tuple[Style, list[Mark]]:
    """The best style, and those of its labels that are beyond doubt. Of two as good, the earlier in the table wins."""
    within = _within_rows(rows)
    tried = []
    for style in STYLES:
        if style.needs and not any(style.needs.match(row.text) for row in rows):
            continue
        marks = _speakers(find_marks(style.patterns, rows), rows, style)
        if style.must_recur:  # an address or a list has no speech between its lines
            bare = {mark.row for mark in marks if mark.end == len(rows[mark.row].text)}
            marks = [
                mark for mark in marks if not (mark.row in bare and (mark.row + 1 in bare or mark.row + 1 == len(rows)))
            ]
        if style.inline and len(within) > len(marks) / 2:  # the line breaks are lost
            starts = {mark.row: mark.end for mark in marks}
            marks = sorted([*marks, *(mark for mark in within if mark.start >= starts.get(mark.row, 0))])
        tried.append((_score(marks, style), style, marks))
    _, style, marks = max(tried, key=lambda trial: trial[0])
    return style, marks


def _words(mark: Mark) -> tuple[str, ...]:
    return read_label(mark.label).words


def who(mark: Mark) -> str:
    """Near enough to tell who recurs, before there is a cast."""
    return _words(mark)[-1]


def _score(marks: list[Mark], style: Style) -> float:
    speakers = [who(mark) for mark in marks]
    uses = Counter(speakers)
    changes = [speaker for before, speaker in pairwise(["", *speakers]) if speaker != before]
    if style.must_recur and max(Counter(changes).values(), default=0) < 2:
        return 0
    return sum(1 if uses[speaker] > 1 else 0.25 for speaker in changes) + 0.05 * len(marks)


def _within_rows(rows: Sequence[Row]) -> list[Mark]:
    """Labels after the start of a row that are in capitals or come back."""
    marks = [
        Mark(index, found.start, found.end, found.label)
        for index, row in enumerate(rows)
        if ":" in row.text
        for candidates in inline_candidates(row.text)
        if (found := new_label(candidates)) and not is_field(found.label) and not row.text[found.end :][:1].islower()
    ]
    uses = Counter(map(who, marks))
    return [mark for mark in marks if mark.start and (is_in_capitals(mark.label) or uses[who(mark)] > 1)]


def _speakers(marks: list[Mark], rows: Sequence[Row], style: Style) -> list[Mark]:
    """The marks that name a speaker. A name that comes back does; any other must look like those that do."""
    marks = [mark for mark in marks if not is_field(mark.label) and not is_note(mark.label)]
    by_label: defaultdict[str, list[Mark]] = defaultdict(list)
    for mark in marks:
        by_label[mark.label].append(mark)
    named = [mark for mark in marks if is_name(mark.label)]
    uses = Counter(map(who, named))
    regular = [mark for mark in named if uses[who(mark)] > 1] or named

    def looks(mark: Mark) -> tuple[str, bool, bool, bool]:
        row = rows[mark.row]
        timed = mark.time is not None or row.start is not None
        return row.dress, timed, is_in_capitals(mark.label), row.text[mark.end : mark.end + 1].islower()

    usual = Counter(map(looks, regular or marks)).most_common(1)
    dress, timed, capitals, runs_on = usual[0][0] if usual else ("", False, False, False)
    # Where nearly every row has a label, an odd one is an account's name, such as `bob's iPhone`.
    everywhere = bool(marks) and len(marks) >= 0.8 * (len(rows) - marks[0].row)

    def is_speaker(label: str, found: list[Mark]) -> bool:
        if is_name(label) and (len(found) > 2 or is_position(read_label(label).words)):
            return True
        own_dress, own_timed, own_capitals, _ = looks(found[0])
        if not runs_on and not own_capitals and all(looks(mark)[3] for mark in found):
            return bool(dress or timed) and (own_dress, own_timed) == (dress, timed) and is_name(label)
        if own_dress != dress or (capitals and not own_capitals and len(found) == 1 and not _is_full_name(label)):
            return False
        if is_name(label):
            wrapped = found[0].row > 0 and not ends_sentence(rows[found[0].row - 1].text)
            return (
                uses[who(found[0])] > 1
                or own_capitals
                or own_timed
                or everywhere
                or not wrapped
                or _is_full_name(label)
            )
        if style.must_recur or capitals or opens_prose(label) or len(label.split()) > (5 if label[0] == "+" else 3):
            return False
        return not label.isdigit() and (len(found) > 1 or everywhere or (timed and own_timed) or bool(dress))

    accepted = {label for label, found in by_label.items() if is_speaker(label, found)}
    return [mark for mark in marks if mark.label in accepted]


def _is_full_name(label: str) -> bool:
    read = read_label(label)
    return is_name(label) and (len(read.words) > 1 or bool(read.titles))
