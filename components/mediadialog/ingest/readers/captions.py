"""WebVTT and SRT: voice tags, Teams' name lines, or labels in the text of the cues."""

import html
import re
from itertools import pairwise
from typing import NamedTuple

from mediadialog.ingest.dates import read_seconds
from mediadialog.ingest.layout.rows import Row, ends_sentence
from mediadialog.ingest.layout.script import Script, read_cues
from mediadialog.ingest.speakers.vocabulary import UNKNOWN_SPEAKER
from mediadialog.ingest.transcript import Line, Removed
from mediadialog.workspace.errors import InputError

TIMING = re.compile(r"^[ \t]*(\d[\d:.,]*)[ \t]*-->[ \t]*(\d[\d:.,]*)(?:[ \t].*)?$", re.MULTILINE)

_VOICE = re.compile(r"<v(?:\.[^\s>]{0,200})?\s([^<>]{1,300})>")
_MARKUP = re.compile(r"</?(?:v|c|i|b|u|lang|ruby|rt|font)(?:[. ][^<>]*)?>|<\d[\d:.]*>|\{\\an\d\}")
_NAMED_IDENTIFIER = re.compile(r'\d+ "([^<>]{1,300})"(?: \(\d+\))?')  # as Webex writes it
_NOT_A_CUE = re.compile(r"(?:NOTE|STYLE|REGION)(?:\s|$)")
_BROKEN_TIMING = re.compile(r"\d+:\d[\d:.,]*\s*(?:->|--+>?)[\s\d:.,]*")


class Cue(NamedTuple):
    start: float | None
    end: float | None
    rows: list[str]


def caption_script(text: str, name: str, removed: Removed, pattern: re.Pattern[str] | None) -> Script:
    cues = _unrolled(_cues(text, name), removed)
    if any(_VOICE.search(row) for cue in cues for row in cue.rows):
        return Script(mark_unattributed([line for cue in cues for line in _voiced_lines(cue)]), "voice tags", "exact")
    if _names_stand_alone(cues):
        lines = [Line(cue.rows[0], " ".join(cue.rows[1:]), cue.start, cue.end) for cue in cues]
        return Script(lines, "a name above each cue", "exact")
    script = read_cues(
        [Row(plain, cue.start, cue.end) for cue in cues for row in cue.rows if (plain := _plain(row))], pattern
    )
    lines = []
    for line in script.lines:
        if lines and not line.label and line[2:4] == lines[-1][2:4]:  # the same cue
            lines[-1] = lines[-1]._replace(text=f"{lines[-1].text} {line.text}")
        else:
            lines.append(line)
    return script._replace(lines=mark_unattributed(lines))


def mark_unattributed(lines: list[Line]) -> list[Line]:
    """Where a source labels every cue, and not just changes, an unlabelled cue is nobody's that we know.

    That is unless it finishes the sentence before.
    """
    repeats = sum(bool(first.label) and first.label == second.label for first, second in pairwise(lines))
    unlabelled = sum(not line.label for line in lines)
    if repeats <= unlabelled or not unlabelled:
        return lines
    punctuated = sum(ends_sentence(line.text) for line in lines) > len(lines) / 2
    return [
        line
        if line.label or (punctuated and before and not ends_sentence(before.text))
        else line._replace(label=UNKNOWN_SPEAKER)
        for before, line in zip([None, *lines], lines, strict=False)
    ]


def _cues(text: str, name: str) -> list[Cue]:
    rows = [row.strip() for row in text.split("\n")]
    timings = [TIMING.match(row) for row in rows]
    cues: list[Cue] = []
    in_note, voice = False, ""
    for index, (row, timing) in enumerate(zip(rows, timings, strict=True)):
        after_blank = index > 0 and not rows[index - 1]
        before_timing = index + 1 < len(rows) and timings[index + 1]
        in_note = bool(row) and not timing and (in_note or (after_blank and bool(_NOT_A_CUE.match(row))))
        if timing:
            named = _NAMED_IDENTIFIER.fullmatch(rows[index - 1]) if index else None
            voice = f"<v {named[1]}>" if named else ""
            cues.append(Cue(_cue_time(timing[1]), _cue_time(timing[2]), []))
        elif _BROKEN_TIMING.fullmatch(row):
            raise InputError(f"{name}, line {index + 1}: the cue's times are broken. The file may be truncated.")
        elif before_timing and (row.isdigit() or (after_blank and (" " not in row or bool(cues and cues[-1].rows)))):
            continue  # the next cue's identifier
        elif row and cues and not in_note:
            cues[-1].rows.append(row if cues[-1].rows else voice + row)
    return [cue for cue in cues if cue.rows]


def _unrolled(cues: list[Cue], removed: Removed) -> list[Cue]:
    """Rolling captions open each cue with the rows that closed the one before."""

    def overlap(before: Cue, cue: Cue) -> int:
        if len(before.rows) + len(cue.rows) > 12:
            return 0
        shown, rows = [_MARKUP.sub("", row) for row in before.rows], [_MARKUP.sub("", row) for row in cue.rows]
        return next((count for count in range(len(rows), 0, -1) if rows[:count] == shown[-count:]), 0)

    overlaps = [0, *(overlap(before, cue) for before, cue in pairwise(cues))]
    if sum(map(bool, overlaps)) < max(3, len(cues) / 2) or all(len(cue.rows) == 1 for cue in cues):
        return cues
    removed.add("repeated lines of rolling captions", _plain(cues[0].rows[0]), sum(overlaps))
    return [cue._replace(rows=cue.rows[count:]) for cue, count in zip(cues, overlaps, strict=True) if cue.rows[count:]]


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
