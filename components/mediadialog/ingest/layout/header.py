"""What stands above the first speaker: a title, a date, a cover sheet, a few words of introduction."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

from mediadialog.corpus.records import Role
from mediadialog.ingest.dates import find_dates
from mediadialog.ingest.layout.candidates import who
from mediadialog.ingest.layout.names import is_field, is_name
from mediadialog.ingest.layout.rows import Row
from mediadialog.ingest.layout.styles import Mark
from mediadialog.ingest.readers.headings import heading_field
from mediadialog.ingest.speakers.labels import read_label

_ENTRY = re.compile(r"([\w ]{1,30}):\s*(.+)")
_BARE_VALUE = re.compile(r"(?:(?:[A-Z\d(][\w'’&/.()-]*|an?|and|at|for|in|of|on|the|to|with|[-–—]),?(?:\s+|$)){1,14}")
_SENTENCE = re.compile(r"[?!]|\w{4}\.|\.$|^[(\[]")
_NAME = r"[A-Z][\w'’-]+(?: [A-Z][\w'’-]+){1,2}"
_HOSTED = re.compile(rf"\b(?:(?i:(?:hosted|moderated|presented|interviewed|conducted) by)|host) ({_NAME})")
_JOB = re.compile(r"\w \S+\s+(?:--?|[–—]) [A-Z]")
_AIRED = re.compile(r"\b(?:aired|broadcast)\b", re.I)
_MOST_ENTRIES = 30
_MOST_ROWS = 100


class Header(NamedTuple):
    fields: dict[str, str]
    billing: dict[str, Role]
    dates: list[str]


def first_spoken(marks: Sequence[Mark], rows: Sequence[Row]) -> int:
    """How many of the opening labels are entries of a cover sheet, such as `Interviewer: Ann Lee`."""
    uses, opening = Counter(map(who, marks)), marks[:_MOST_ENTRIES]
    values = [_value(mark, following, rows) for mark, following in zip_longest(opening, marks[1 : len(opening) + 1])]
    for index, (mark, value) in enumerate(zip(opening, values, strict=True)):
        if _is_participant(mark, marks[index + 1].row if index + 1 < len(marks) else len(rows), rows):
            continue
        wraps = mark.row + 1 < len(rows) and rows[mark.row + 1].text[0].islower()
        is_title = uses[who(mark)] == 1 and mark.end == len(rows[mark.row].text) and _is_dateline(value)
        if (
            not (_is_bare(value) or is_title)
            or wraps
            or rows[mark.row].start is not None
            or len(marks) == len(rows) <= 2
        ):
            return index
        if uses[who(mark)] > 1 and value:
            # `Host: Thanks Ann` is speech, unless a title is above it or another entry below.
            is_repeated = who(mark) in map(who, marks[index + 1 : index + 2])
            listed = mark.row or is_repeated or all(map(_is_bare, values[index + 1 : index + 2]))
            if not (listed and read_label(mark.label).role and " " in value and is_name(value)):
                return index
    return len(opening)


def _is_participant(mark: Mark, next_row: int, rows: Sequence[Row]) -> bool:
    """A name and job in a list, with only more of them and headings below it."""
    if mark.end < len(rows[mark.row].text) or rows[mark.row].start is not None or not _JOB.search(mark.label):
        return False
    below = (row.text for row in rows[mark.row + 1 : next_row])
    return all(_is_bare(text) or (bool(_JOB.search(text)) and is_name(text) and "?" not in text) for text in below)


def _is_dateline(text: str) -> bool:
    return len(text) <= 80 and not _SENTENCE.search(text) and any(map(text.endswith, find_dates(text)))


def _value(mark: Mark, following: Mark | None, rows: Sequence[Row]) -> str:
    text = rows[mark.row].text
    if following and following.row == mark.row:
        return text[mark.end : following.start].strip()
    is_below = (
        mark.end == len(text) and mark.row + 1 < len(rows) and (not following or following[:2] > (mark.row + 1, 0))
    )
    return rows[mark.row + 1].text if is_below else text[mark.end :]


def _is_bare(value: str) -> bool:
    """Whether it is a name, a title or another entry, and not a sentence."""
    if entry := _ENTRY.fullmatch(value):
        return is_field(entry[1])
    return not value or (
        len(value) < 200 and not _SENTENCE.search(value) and bool(_BARE_VALUE.fullmatch(value) or value.isupper())
    )


def read_header(rows: Sequence[Row]) -> Header:
    fields: dict[str, str] = {}
    billing: dict[str, Role] = {}
    for row in rows:
        if entry := _ENTRY.fullmatch(row.text):
            key, value = entry[1].strip(), entry[2].strip("\"'")
            if field := heading_field(key):
                fields.setdefault(field, value)
            billing |= billed(key, value)
        billing |= dict.fromkeys(_HOSTED.findall(row.text), "host")
    if title := _title(rows):
        fields.setdefault("title", title)
    return Header(fields, billing, list(_dates(rows)))


def billed(key: str, names: str) -> dict[str, Role]:
    """The roles that an entry such as `Hosts: Ann Lee and Al Roy` gives."""
    role = read_label(key.lower().removesuffix("s") or key).role
    return dict.fromkeys(filter(None, re.split(r"\s*(?:[,;&+]| and )\s*", names[:300])), role) if role else {}


def _title(rows: Sequence[Row]) -> str | None:
    """A first heading, or else a short opening line in a short header."""
    if rows and rows[0].dress == "#":
        return rows[0].text
    text = rows[0].text if 0 < len(rows) <= 4 and not rows[0].dress.startswith("#") else ""
    is_title = " " in text and len(text) <= 120 and not re.search(r"[.:]$|\.\.", text) and not _ENTRY.fullmatch(text)
    return text if is_title and not text.isupper() and not find_dates(text) else None


def _dates(rows: Sequence[Row]) -> Iterator[str]:
    """The day of broadcast, and then dates on short lines, since one within a paragraph may be of anything."""
    for row in rows[:_MOST_ROWS]:
        if aired := _AIRED.search(row.text):
            yield from find_dates(row.text[aired.end() : aired.end() + 50])[:1]
    for row in rows[:_MOST_ROWS]:
        dates = find_dates(row.text[:120])
        if (
            dates
            and (len(row.text) <= 120 or row.text.find(dates[0]) <= 12)
            and (row is rows[0] or not row.text[0].islower())
        ):
            yield dates[0]
