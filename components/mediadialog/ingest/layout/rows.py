"""A document's rows, with their leading times and emphasis taken off."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from mediadialog.ingest.dates import read_seconds

CLOCK = r"\d{1,3}:\d{1,2}(?::\d{1,2}){0,2}(?:[.,]\d+)?"

_STAMP = re.compile(
    rf"([\[(])?({CLOCK})(?:(?: ?(?:-->|[-–]) ?|,)({CLOCK}))?"
    r"(?(1)[\])]:?\s*|:?(?:\s+|$))(?![AaPp]\.?[Mm]\b[. ,])(?:[-–] )?"
)
_HEADING = re.compile(r"(#{1,6})\s+")
_EMPHASIS = re.compile(r"((?:[-*>] )?)(\*\*|__|\*|_)(?=\S)([^*_]{1,150}|[^*]{1,150}?)\2(?!\w)")
_SENTENCE_END = re.compile(r"""[.?!…:;—–。？！)\]-]["”’')\]*_]*$""")


class Row(NamedTuple):
    """`dress` is the heading or emphasis that it opened with."""

    text: str
    start: float | None = None
    end: float | None = None
    dress: str = ""


def ends_sentence(text: str) -> bool:
    return bool(_SENTENCE_END.search(text[-8:]))


def read_rows(texts: Sequence[str]) -> list[Row]:
    """A time on a row of its own passes to the next row."""
    # A wrapped line can open with a time of day, so times without brackets count only where they are common.
    bare = sum(text[0].isdigit() and bool(_STAMP.match(text)) for text in texts)
    takes_bare = bare >= max(2, len(texts) / 20)
    rows: list[Row] = []
    start = end = None
    for text in texts:
        dress = ""
        if heading := _HEADING.match(text):
            text, dress = text[heading.end() :], heading[1]
        for _ in range(2):  # emphasis may lie outside the time, or after it
            if emphasis := _EMPHASIS.match(text):
                rest = text[emphasis.end() :]
                # A tab keeps the place where an emphasised name ends.
                rest = f"\t{rest[1:]}" if rest[:1] == " " else rest
                text, dress = f"{emphasis[1]}{emphasis[3]}{rest}".strip(), dress or "**"
            if (stamp := _STAMP.match(text)) and (
                stamp[1] or takes_bare or stamp[2].count(":") > 1 or stamp.end() == len(text) > 4
            ):
                text, start, end = text[stamp.end() :], read_seconds(stamp[2]), read_seconds(stamp[3])
        if text:
            rows.append(Row(text, start, end, dress))
            start = end = None
    return rows
