"""Plain text and Markdown: `Name:` labels, or Otter's, Teams' and Zoom's lines of name and time."""

import re
from typing import NamedTuple

from mediadialog.corpus.records import Line, Role
from mediadialog.ingest.dates import read_seconds
from mediadialog.ingest.ledger import Ledger
from mediadialog.ingest.readers.script_headers import read_header
from mediadialog.ingest.readers.typed_labels import CLOCK, Labelled, split_labels

_NAME_AND_TIME = re.compile(rf"(?:\*\*|\[)?([^\W\d_][^:?!*\]]{{0,60}}?)(?:\*\*|\])?\s+[\[(]?({CLOCK})[\])]?(?:\*\*)?")
_BARE_TIME = re.compile(rf"[\[(]?({CLOCK})[\])]?")
_INLINE_TIME = re.compile(rf"\[{CLOCK}\]|#{CLOCK}-\d#")
_FURNITURE = re.compile(
    r"#{1,6}\s.*|[-=_*]{3,}|[-*] \[.*\]\(#.*\)|Transcribed by https://otter\.ai|"
    r"[^:]{1,60} (?:(?:started|stopped) transcription|(?:joined|left) the meeting)"
)
_QUESTION, _ANSWER = (re.compile(rf"({word})\s?\d*[.:)]\s+", re.IGNORECASE) for word in ("Q|Question", "A|Answer"))
_QUESTION_AND_ANSWER: dict[str | None, Role] = {"Q": "host", "A": "guest"}


class Script(NamedTuple):
    fields: dict[str, str]
    lines: list[Line]


def read_script(text: str, ledger: Ledger) -> Script:
    paragraphs = [stripped for row in text.split("\n") if (stripped := row.strip())]
    kept = [paragraph for paragraph in paragraphs if not _FURNITURE.fullmatch(paragraph)]
    is_deposition = any(map(_QUESTION.match, kept)) and any(map(_ANSWER.match, kept))
    by_colon, by_time = split_labels(kept), _split_name_lines(kept)
    # A line of name and time accounts for the line of speech under it too.
    parts = by_time if 2 * _count_labels(by_time) > _count_labels(by_colon) else by_colon
    if is_deposition:
        parts = [_as_question_or_answer(paragraph) or part for paragraph, part in zip(kept, parts, strict=True)]
    fields, opening = read_header(kept, parts)
    if paragraphs and paragraphs[0].startswith("# "):
        fields.setdefault("title", paragraphs[0][2:])
    if len({part.label for part in parts[opening:] if part.label}) == 1 and opening > len(kept) - opening:
        return Script(fields, [])  # prose with one stray colon
    ledger.notes["headings and header lines left out"] += len(paragraphs) - len(kept) + opening
    lines = _to_lines(parts[opening:])
    return Script(
        fields, [line._replace(role=_QUESTION_AND_ANSWER.get(line.label)) for line in lines] if is_deposition else lines
    )


def _count_labels(parts: list[Labelled]) -> int:
    return sum(bool(part.label) for part in parts)


def _as_question_or_answer(paragraph: str) -> Labelled | None:
    """`Q.`, `Q2:` and `Question:` are all one speaker."""
    match = _QUESTION.match(paragraph) or _ANSWER.match(paragraph)
    return Labelled(match[1][0].upper(), paragraph[match.end() :]) if match else None


def _split_name_lines(paragraphs: list[str]) -> list[Labelled]:
    def is_name(words: list[str]) -> bool:
        return len(words) <= 2 or (len(words) <= 6 and not words[-1].islower())

    matches = [_NAME_AND_TIME.fullmatch(paragraph) for paragraph in paragraphs]
    return [
        Labelled(match[1], "", read_seconds(match[2]))
        if match and is_name(match[1].split())
        else Labelled(None, paragraph)
        for paragraph, match in zip(paragraphs, matches, strict=True)
    ]


def _to_lines(parts: list[Labelled]) -> list[Line]:
    lines: list[Line] = []
    next_start = None
    for label, text, start in parts:
        if not label and (stamp := _BARE_TIME.fullmatch(text)):
            next_start = read_seconds(stamp[1])
            continue
        text = _INLINE_TIME.sub("", text)
        if not label and lines and not lines[-1].text:  # the label stood on a line of its own
            lines[-1] = lines[-1]._replace(text=text, start=lines[-1].start if next_start is None else next_start)
        else:
            lines.append(Line(label, text, next_start if start is None else start))
        next_start = None
    return lines
