"""WebVTT and SRT: voice tags, Zoom's `Name:` prefixes, and Teams' name lines."""

import html
import re
from itertools import pairwise
from typing import NamedTuple

from mediadialog.corpus.records import Line
from mediadialog.ingest.dates import read_seconds
from mediadialog.ingest.readers.typed_labels import split_labels
from mediadialog.ingest.speakers.labels import UNKNOWN_SPEAKER
from mediadialog.workspace.errors import InputError

TIMING = re.compile(r"^[ \t]*(\d[\d:.,]*)[ \t]*-->[ \t]*(\d[\d:.,]*)(?:[ \t].*)?$", re.MULTILINE)

_VOICE = re.compile(r"<v(?:\.[^\s>]*)?\s+([^>]+)>")
_MARKUP = re.compile(r"</?(?:v|c|i|b|u|lang|ruby|rt|font)(?:[. ][^<>]*)?>|<\d[\d:.]*>|\{\\an\d\}")
_NOT_A_CUE = re.compile(r"(?:NOTE|STYLE|REGION)(?:\s|$)")


class Cue(NamedTuple):
    start: float | None
    end: float | None
    rows: list[str]


def caption_lines(text: str, name: str) -> list[Line]:
    cues = _cues(text, name)
    if any(_VOICE.search(row) for cue in cues for row in cue.rows):
        return mark_unattributed([line for cue in cues for line in _voiced_lines(cue)])
    if _names_stand_alone(cues):
        return [Line(cue.rows[0], " ".join(cue.rows[1:]), cue.start, cue.end) for cue in cues]
    rows = iter(split_labels([_plain(row) for cue in cues for row in cue.rows]))
    lines: list[Line] = []
    for cue in cues:
        for index in range(len(cue.rows)):
            label, speech, _ = next(rows)
            if index and not label:
                lines[-1] = lines[-1]._replace(text=f"{lines[-1].text} {speech}".strip())
            else:
                lines.append(Line(label, speech, cue.start, cue.end))
    return mark_unattributed(lines)


def mark_unattributed(lines: list[Line]) -> list[Line]:
    """Where a source labels every cue, and not just changes, an unlabelled cue is nobody's that we know."""
    repeats = sum(bool(first.label) and first.label == second.label for first, second in pairwise(lines))
    unlabelled = sum(not line.label for line in lines)
    if repeats <= unlabelled:
        return lines
    return [line if line.label else line._replace(label=UNKNOWN_SPEAKER) for line in lines]


def _cues(text: str, name: str) -> list[Cue]:
    rows = [row.strip() for row in text.split("\n")]
    timings = [TIMING.match(row) for row in rows]
    numbered = any(timing and rows[index - 1].isdigit() for index, timing in enumerate(timings))
    cues: list[Cue] = []
    in_note = False
    for index, (row, timing) in enumerate(zip(rows, timings, strict=True)):
        after_blank = index > 0 and not rows[index - 1]
        before_timing = index + 1 < len(rows) and timings[index + 1]
        in_note = bool(row) and not timing and (in_note or (after_blank and bool(_NOT_A_CUE.match(row))))
        if timing:
            cues.append(Cue(_cue_time(timing[1]), _cue_time(timing[2]), []))
        elif re.fullmatch(r"\d+:\d[\d:.,]*\s*-+>?[\s\d:.,]*", row):
            raise InputError(f"{name}, line {index + 1}: the cue's times are broken. The file may be truncated.")
        elif before_timing and (row.isdigit() if numbered else after_blank and bool(cues and cues[-1].rows)):
            continue  # the next cue's identifier
        elif row and cues and not in_note:
            cues[-1].rows.append(row)
    if cues and not cues[-1].rows:
        raise InputError(f"{name} ends in a cue with no text. The file is truncated; export it again.")
    return [cue for cue in cues if cue.rows]


def _cue_time(stamp: str) -> float | None:
    """Teams pads nothing, so its 0:0:2.90 is 2 seconds and 90 milliseconds."""
    unpadded = re.fullmatch(r"(\d:\d+:\d+\.)(\d\d?)", stamp)
    return read_seconds(unpadded[1] + unpadded[2].zfill(3) if unpadded else stamp)


def _voiced_lines(cue: Cue) -> list[Line]:
    before, *voiced = _VOICE.split(" ".join(cue.rows))
    spans = [(None, before)] * bool(_plain(before)) + list(zip(voiced[::2], voiced[1::2], strict=True))
    return [Line(voice and _plain(voice), _plain(speech), cue.start, cue.end) for voice, speech in spans]


def _names_stand_alone(cues: list[Cue]) -> bool:
    """Teams' documents put the speaker on a line of their own in every cue."""
    names = [cue.rows[0] for cue in cues if len(cue.rows) > 1 and ":" not in cue.rows[0]]
    return (
        len(names) == len(cues) > 0
        and all(len(name.split()) <= 6 and not name.islower() for name in names)
        and (len(set(names)) < len(names) or all(name.istitle() for name in names))
    )


def _plain(text: str) -> str:
    return html.unescape(_MARKUP.sub("", text)).strip()
