"""Signs that the labels which we inferred are not the document's own."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from mediadialog.ingest.layout.names import is_damaged
from mediadialog.ingest.speakers.labels import read_label
from mediadialog.ingest.transcript import Line

_LONG_SPEECH = 2_000
_BEFORE_COLON = re.compile(r"(?<!\w)(\w[\w'’-]*+): +[A-Z]")


def find_doubt(lines: Sequence[Line], *, unread: int) -> str | None:
    """Why the reading is not to be trusted, if it is not. `unread` characters stand above the first label."""
    speakers: list[str] = []
    parts: list[list[str]] = []
    for line in lines:
        if line.label:
            speakers.append(read_label(line.label).words[-1])
            parts.append([])
        parts[-1].append(line.text)
    speeches = [" ".join(part) for part in parts]
    uses, length, longest = Counter(speakers), sum(map(len, speeches)), max(speeches, key=len)
    changes = sum(first != second for first, second in pairwise(speakers))
    is_sparse = len(speakers) < len(lines) / 2

    if (
        unread > length
        and changes < 3
        and (unread > _LONG_SPEECH or is_sparse or not changes or "?" not in "".join(speeches))
    ):
        return "most of its text comes before the first speaker's label"
    if len(speakers) == 1 and (len(longest) > _LONG_SPEECH or len(lines) > 3):
        return "all of it is one turn"
    if len(longest) > max(_LONG_SPEECH, 0.75 * length) and longest.count("?") >= max(4, changes):
        return f"one turn holds {len(longest) / length:.0%} of the text, and {longest.count('?')} questions"
    one_offs = sum(count == 1 for count in uses.values())
    if one_offs >= max(4, 0.75 * len(speakers)) and is_sparse:
        return f"{one_offs} of its {len(uses)} speakers speak only once"
    damaged = [line.label for line in lines if line.label and is_damaged(line.label)]
    if len(set(damaged)) >= 3 and lines[0].start is None:
        return f"{len(damaged)} of its labels are garbled, such as '{damaged[0]}'"
    left = [
        name for speech in speeches if ":" in speech for name in _BEFORE_COLON.findall(speech) if name.lower() in uses
    ]
    if len(left) >= max(2, 0.1 * len(speakers)):
        return f"a speaker's label, such as '{left[0]}:', is left inside speech {len(left)} times"
    repeats = len(speakers) - 1 - changes
    if repeats >= max(4, 0.4 * len(speakers)) and _is_wrapped(speeches) and lines[0].start is None:
        return f"{repeats} of its {len(speakers)} labels repeat the one before, so those between them are missing"
    return None


def _is_wrapped(speeches: Sequence[str]) -> bool:
    """Software may label every sentence or paragraph, but then what follows each label is short."""
    return sum(map(len, speeches)) > 700 * len(speeches)
