"""Reading a document as a whole, from its text to lines with labels."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from mediadialog.ingest.layout.chevrons import doubt_alternation, with_chevrons
from mediadialog.ingest.layout.choice import choose_style
from mediadialog.ingest.layout.doubts import find_doubt
from mediadialog.ingest.layout.furniture import furniture_rows, without_decoration, without_footer
from mediadialog.ingest.layout.header import first_spoken
from mediadialog.ingest.layout.pagination import printed_rows
from mediadialog.ingest.layout.repairs import complete_marks
from mediadialog.ingest.layout.rows import Row, ends_sentence, read_rows
from mediadialog.ingest.layout.styles import Mark, marks_by_pattern
from mediadialog.ingest.speakers.labels import is_in_capitals
from mediadialog.ingest.transcript import Labels, Line, Removed

_CHEVRONS = ">> for each change of speaker"


class Script(NamedTuple):
    """`above` holds the rows before the first speaker."""

    lines: list[Line]
    style: str
    labels: Labels
    above: Sequence[Row] = ()
    doubt: str | None = None
    plain: bool = False


def read_script(text: str, removed: Removed, pattern: re.Pattern[str] | None = None) -> Script:
    rows = read_rows(without_decoration(printed_rows(text, removed), removed))
    rows, marks, script = _label(rows, pattern, timed=False)
    marks = marks if pattern else marks[first_spoken(marks, rows) :]
    if not marks:
        return script
    rows, marks = without_footer(rows, marks, removed)
    if above := _above(rows, marks[0]):
        removed.add("lines above the first speaker", above[0].text, len(above))
    lines = _as_paragraphs(_split(rows, marks, skipped=furniture_rows(rows, marks, removed)))
    unread = sum(len(row.text) for row in above if ends_sentence(row.text) or len(row.text) > 60)
    return script._replace(lines=lines, above=above, doubt=None if pattern else _doubt(script, lines, unread))


def read_cues(rows: list[Row], pattern: re.Pattern[str] | None = None) -> Script:
    """Captions have no furniture, and keep a line for each row, with its times."""
    rows, marks, script = _label(rows, pattern, timed=True)
    if not marks:
        return script
    lines = _split(rows, marks, skipped=set())
    opening = [Line(None, row.text, row.start, row.end) for row in _above(rows, marks[0])]
    doubt = None if pattern else _doubt(script, lines, sum(len(line.text) for line in opening))
    return script._replace(lines=opening + lines, doubt=doubt)


def _label(rows: list[Row], pattern: re.Pattern[str] | None, *, timed: bool) -> tuple[list[Row], list[Mark], Script]:
    if pattern:
        return *marks_by_pattern(pattern, rows), Script([], "your pattern", "typed")
    style, marks = choose_style(rows)
    exact = (style.exact or timed) and not any(is_in_capitals(mark.label) for mark in marks[:1])
    marks = complete_marks(marks, rows, style, exact=exact)
    changes = with_chevrons(marks, rows)
    name = _CHEVRONS if changes else style.name
    labels: Labels = "exact" if exact else "typed"
    return rows, changes or marks, Script([], name, labels, plain=style.plain or bool(changes))


def _above(rows: Sequence[Row], first: Mark) -> list[Row]:
    cut = rows[first.row]._replace(text=rows[first.row].text[: first.start].strip())
    return [row for row in (*rows[: first.row], cut) if row.text]


def _doubt(script: Script, lines: list[Line], unread: int) -> str | None:
    doubt = find_doubt(lines, unread=unread, plain_style=script.plain)
    return doubt or (doubt_alternation(lines) if script.style == _CHEVRONS else None)


def _split(rows: Sequence[Row], marks: Sequence[Mark], *, skipped: set[int]) -> list[Line]:
    in_row: defaultdict[int, list[Mark]] = defaultdict(list)
    for mark in marks:
        in_row[mark.row].append(mark)
    lines: list[Line] = []
    for index in range(marks[0].row, len(rows)):
        row, found = rows[index], in_row.get(index, [])
        ends = [*(mark.start for mark in found), len(row.text)]
        if lines and index not in skipped and (text := row.text[: ends[0]].strip().removesuffix(">>").strip()):
            if lines[-1].text:
                lines.append(Line(None, text, row.start, row.end))
            else:  # the label stood on a row of its own
                start = lines[-1].start if lines[-1].start is not None else row.start
                lines[-1] = lines[-1]._replace(text=text, start=start, end=row.end)
        for mark, end in zip(found, ends[1:], strict=True):
            text = row.text[mark.end : end].strip().removesuffix(">>").strip()
            lines.append(Line(mark.label, text, row.start if mark.time is None else mark.time, row.end))
    return lines


def _as_paragraphs(lines: list[Line]) -> list[Line]:
    """Joins wrapped lines, so that a note or a phrase that spans two is seen whole."""
    groups: list[list[Line]] = []
    for line in lines:
        if groups and not line.label and line.start is None and not ends_sentence(groups[-1][-1].text):
            groups[-1].append(line)
        else:
            groups.append([line])
    return [group[0]._replace(text=" ".join(line.text for line in group)) for group in groups]
