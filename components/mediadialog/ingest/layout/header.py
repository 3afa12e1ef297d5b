"""What stands above the first speaker: a title, a date, a cover sheet, a few words of introduction."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from mediadialog.corpus.records import Role
from mediadialog.ingest.dates import find_dates
from mediadialog.ingest.layout.choice import who
from mediadialog.ingest.layout.names import is_name
from mediadialog.ingest.layout.rows import Row
from mediadialog.ingest.layout.styles import Mark
from mediadialog.ingest.readers.headings import heading_field
from mediadialog.ingest.speakers.labels import read_label

_ENTRY = re.compile(r"([\w ]{1,30}):\s*(.+)")
_BARE_VALUE = re.compile(
    r"(?:(?:[A-Z\d(][\w'’&/.()-]*|an?|and|at|for|in|of|on|the|to|with|[-–—]),?(?:\s+|$)){1,14}(?<![.])"
)
_CREDITS = re.compile(r"[^a-z.?!]+")
_NAME = r"[A-Z][\w'’-]+(?: [A-Z][\w'’-]+){1,2}"
_HOSTED = re.compile(rf"\b(?:(?i:(?:hosted|moderated|presented|interviewed|conducted) by)|host) ({_NAME})")
_AIRED = re.compile(r"\b(?:aired|broadcast)\b", re.I)
_MOST_ENTRIES = 30


class Header(NamedTuple):
    fields: dict[str, str]
    billing: dict[str, Role]
    written_date: str | None


def first_spoken(marks: Sequence[Mark], rows: Sequence[Row]) -> int:
    """How many of the opening labels are entries of a cover sheet, such as `Interviewer: Ann Lee`."""
    uses = Counter(map(who, marks))
    for index, mark in enumerate(marks[:_MOST_ENTRIES]):
        row, following = rows[mark.row], marks[index + 1 : index + 2]
        value = row.text[mark.end : following[0].start if following and following[0].row == mark.row else None].strip()
        is_bare = len(value) < 200 and (not value or bool(_BARE_VALUE.fullmatch(value) or _CREDITS.fullmatch(value)))
        is_bare = is_bare and bool(value or mark.start or (following[:1] and following[0].row == mark.row + 1))
        if read_label(mark.label).role and is_bare and " " in value and (is_name(value) or uses[who(mark)] == 1):
            continue
        wraps = mark.row + 1 < len(rows) and rows[mark.row + 1].text[0].islower()
        if uses[who(mark)] > 1 or not is_bare or wraps or row.start is not None or len(marks) <= 2 >= len(rows):
            return index
    return min(len(marks), _MOST_ENTRIES)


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
    return Header(fields, billing, _date(rows))


def billed(key: str, names: str) -> dict[str, Role]:
    """The roles that an entry such as `Hosts: Ann Lee and Al Roy` gives."""
    role = read_label(key.lower().removesuffix("s") or key).role
    return dict.fromkeys(filter(None, re.split(r"\s*(?:[,;&+]| and )\s*", names[:300])), role) if role else {}


def _title(rows: Sequence[Row]) -> str | None:
    """A first heading, or else a short opening line in a short header."""
    if heading := next((row.text for row in rows if row.dress == "#"), None):
        return heading
    text = rows[0].text if 0 < len(rows) <= 4 and not rows[0].dress.startswith("#") else ""
    is_title = " " in text and len(text) <= 120 and not re.search(r"[.:]$|\.\.", text) and not _ENTRY.fullmatch(text)
    return text if is_title and not text.isupper() and not find_dates(text) else None


def _date(rows: Sequence[Row]) -> str | None:
    """The day of broadcast; or else a date on a short line, since one in a paragraph may be of anything."""
    for row in rows:
        if (aired := _AIRED.search(row.text)) and (dates := find_dates(row.text[aired.end() : aired.end() + 50])):
            return dates[0]
    for row in rows[:60]:
        dates = find_dates(row.text[:120])
        if dates and (len(row.text) <= 120 or row.text.find(dates[0]) <= 12) and not row.text[0].islower():
            return dates[0]
    return None
