"""Broadcast captions, where >> marks a change of speaker and a name is given once or never."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from mediadialog.ingest.layout.rows import Row
from mediadialog.ingest.layout.styles import Mark
from mediadialog.ingest.speakers.vocabulary import UNKNOWN_SPEAKER
from mediadialog.ingest.transcript import Line

_CHEVRONS = re.compile(r"(?<!\S)>>+\s*(?=[^\s>])")


def with_chevrons(marks: list[Mark], rows: Sequence[Row]) -> list[Mark] | None:
    """Adds a mark for each bare >>, or gives None in a file that does not use them.

    Two people take turns. Among more, nothing says whose turn it is.
    """
    named = {(mark.row, place) for mark in marks for place in range(mark.start - 4, mark.start + 4)}
    bare = [
        Mark(index, found.start(), found.end(), "")
        for index, row in enumerate(rows)
        if ">>" in row.text
        for found in _CHEVRONS.finditer(row.text)
        if (index, found.start()) not in named
    ]
    if len(bare) < 2 or len(bare) < len(marks) / 10:
        return None
    names = list(dict.fromkeys(mark.label for mark in marks))
    pair = [*names, *(f"Speaker {number + 1}" for number in range(len(names), 2))]
    merged = sorted([*marks, *bare])
    if merged[0][:2] != (0, 0) and not names:  # whoever opens has no mark
        merged.insert(0, Mark(0, 0, 0, ""))
    previous = pair[0] if names else pair[1]
    for index, mark in enumerate(merged):
        other = UNKNOWN_SPEAKER if len(pair) > 2 else pair[previous == pair[0]]
        previous = mark.label or other
        merged[index] = mark._replace(label=previous)
    return merged


def doubt_alternation(lines: Sequence[Line]) -> str | None:
    """A third voice, or one lost mark, swaps the two speakers from there on, and both then seem to ask."""
    asked: Counter[str | None] = Counter()
    label = None
    for line, following in pairwise(lines):
        label = line.label or label
        asked[label] += bool(following.label) and line.text.endswith("?")
    if asked.total() >= 8 and max(asked.values()) < 0.75 * asked.total():
        return "its >> marks name nobody, and do not fit two people who take turns"
    return None
