"""Choosing a document's style: the one whose labels recur and alternate like a conversation."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby

from mediadialog.ingest.layout.candidates import speaker_marks, who, without_fields
from mediadialog.ingest.layout.inline import inline_candidates, new_label
from mediadialog.ingest.layout.rows import Row
from mediadialog.ingest.layout.styles import STYLES, Mark, Style, find_marks
from mediadialog.ingest.speakers.labels import is_in_capitals


def choose_style(rows: Sequence[Row]) -> tuple[Style, list[Mark]]:
    """The best style, and those of its labels that are beyond doubt. Of two as good, the earlier in the table wins."""
    within = _within_rows(rows)
    uses = Counter(mark.label for mark in within)
    frequent = [mark for mark in within if uses[mark.label] > 2 and is_in_capitals(mark.label)]
    tried = []
    for style in STYLES:
        if style.needs and not any(style.needs.match(row.text) for row in rows):
            continue
        marks = find_marks(style.patterns, rows)
        if style.lower_case:
            marks = [mark._replace(label=mark.label.title()) for mark in marks]
        marks = speaker_marks(marks, rows, style)
        if style.inline:
            taken = within if len(within) > len(marks) / 2 else frequent  # all, where the line breaks are lost
            starts = {mark.row: mark.end for mark in marks}
            marks = sorted([*marks, *(mark for mark in taken if mark.start >= starts.get(mark.row, 0))])
        tried.append((_score(marks) / (2 if style.plain else 1), style, marks))
    _, style, marks = max(tried, key=lambda trial: trial[0])
    return style, marks


def _score(marks: list[Mark]) -> float:
    turns = Counter(speaker for speaker, _ in groupby(map(who, marks)))
    return sum(count if count > 1 else 0.25 for count in turns.values()) + 0.05 * len(marks)


def _within_rows(rows: Sequence[Row]) -> list[Mark]:
    """Labels after the start of a row that are in capitals, or come back, or are whole names like most that do."""
    marks = [
        Mark(index, found.start, found.end, found.label)
        for index, row in enumerate(rows)
        if ":" in row.text
        for candidates in inline_candidates(row.text)
        if (found := new_label(candidates))
        and (is_in_capitals(found.label) or not row.text[found.end : found.end + 1].islower())
    ]
    marks = without_fields(marks, rows)
    uses = Counter(map(who, marks))
    marks = [mark for mark in marks if mark.start]
    sure = [
        mark
        for mark in marks
        if is_in_capitals(mark.label) or (mark.label.isupper() and len(mark.label) > 2) or uses[who(mark)] > 1
    ]
    if sum(not is_in_capitals(mark.label) for mark in sure) > max(2, len(sure) / 2):
        return [mark for mark in marks if uses[who(mark)] > 1 or 0 < mark.label.count(" ") < 3]
    return sure
