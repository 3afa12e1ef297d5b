"""Plain text and Markdown: `Name:` labels, or Otter's and Teams' lines of name and time."""

import re
from typing import NamedTuple

from mediadialog.corpus.dates import read_seconds
from mediadialog.corpus.ledger import Ledger
from mediadialog.corpus.readers.headings import HEADING_ALIASES
from mediadialog.corpus.readers.typed_labels import CLOCK, Labelled, split_labels
from mediadialog.corpus.records import Line, Role

_NAME_AND_TIME = re.compile(rf"(\*\*|)([^\W\d_][^:?!]{{0,60}}?)\1\s+[\[(]?({CLOCK})[\])]?\1?")
_BARE_TIME = re.compile(rf"[\[(]?({CLOCK})[\])]?")
_INLINE_TIME = re.compile(rf"\[{CLOCK}\]")
_FURNITURE = re.compile(
    r"#{1,6}\s.*|[-=_*]{3,}|[-*] \[.*\]\(#.*\)|"
    r"Transcribed by https://otter\.ai|.{1,60} (?:started|stopped) transcription"
)
_FIELDS = {alias: field for field, aliases in HEADING_ALIASES.items() for alias in aliases}
_OTHER_FIELDS = frozenset(
    """attendees audio chapter duration episode file guests interview keywords language length location meeting
    participants place project re report speakers subject time topic transcriber venue""".split()  # noqa: SIM905
)
_QUESTION_AND_ANSWER: dict[str, Role] = {"q": "host", "question": "host", "a": "guest", "answer": "guest"}


class Script(NamedTuple):
    fields: dict[str, str]
    lines: list[Line]


def read_script(text: str, ledger: Ledger) -> Script:
    paragraphs = [stripped for row in text.split("\n") if (stripped := row.strip())]
    fields: dict[str, str] = {}
    if paragraphs and paragraphs[0].startswith("# "):
        fields["title"] = paragraphs[0][2:]
    kept = [paragraph for paragraph in paragraphs if not _FURNITURE.fullmatch(paragraph)]
    by_colon, by_time = split_labels(kept), _split_name_lines(kept)
    parts = max(by_colon, by_time, key=lambda parts: sum(bool(part.label) for part in parts))

    opening = _read_header(by_colon, parts, fields)
    ledger.notes["headings and header lines left out"] += len(paragraphs) - len(kept) + opening
    lines = _to_lines(parts[opening:])
    labels = {line.label.lower() for line in lines if line.label}
    if labels & {"q", "question"}:
        lines = [line._replace(role=_QUESTION_AND_ANSWER.get((line.label or "").lower())) for line in lines]
    return Script(fields, lines)


def _split_name_lines(paragraphs: list[str]) -> list[Labelled]:
    matches = [_NAME_AND_TIME.fullmatch(paragraph) for paragraph in paragraphs]
    return [
        Labelled(match[2], "", read_seconds(match[3]))
        if match and len(match[2].split()) <= 6 and not (len(match[2].split()) > 2 and match[2].split()[-1].islower())
        else Labelled(None, paragraph)
        for paragraph, match in zip(paragraphs, matches, strict=True)
    ]


def _read_header(by_colon: list[Labelled], parts: list[Labelled], fields: dict[str, str]) -> int:
    """Fills `fields` from the lines above the first speaker, and returns how many lines those are."""
    later = [part.label.casefold() for part in parts if part.label]
    for index, (entry, part) in enumerate(zip(by_colon, parts, strict=True)):
        key = (entry.label or "").casefold()
        if key in _FIELDS:
            fields[_FIELDS[key]] = entry.text
        elif part.label and not _is_header_entry(part, later):
            return index
    return len(parts)


def _is_header_entry(part: Labelled, labels: list[str]) -> bool:
    key = (part.label or "").casefold()
    if labels.count(key) > 1:
        return False
    # `Host: Ann Lee` above lines labelled `Ann Lee` introduces her.
    return key.split()[0] in _OTHER_FIELDS or part.text.casefold() in labels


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
