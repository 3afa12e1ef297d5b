"""Signs that the labels which we inferred are not the document's own."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from mediadialog.ingest.layout.forms import is_form
from mediadialog.ingest.layout.names import is_damaged
from mediadialog.ingest.speakers.people import Cast, Person
from mediadialog.ingest.transcript import Line

_LONG_SPEECH = 2_000
_PARAGRAPH = 700
_BEFORE_COLON = re.compile(r"(?<!\w)(\w[\w'’-]*+): +[A-Z]")
_TALK = re.compile(r"[?？]|\bI[ '’]")
_SYMBOL = re.compile(r"[/\\<>=_`{}|@*#]")


class Split(NamedTuple):
    """A document as split: who each label names, and what follows it. `unread` characters precede the first."""

    labels: list[str]
    speakers: list[Person]
    speeches: list[str]
    returns: Counter[Person]
    lines: int
    unread: int
    timed: bool
    plain_style: bool

    @property
    def length(self) -> int:
        return sum(map(len, self.speeches))

    @property
    def is_dense(self) -> bool:
        """Whether labels come as often as they do in talk."""
        return len(self.labels) >= 0.6 * self.lines or self.length <= _PARAGRAPH * len(self.labels)


def find_doubt(lines: Sequence[Line], *, unread: int, plain_style: bool) -> str | None:
    """Why the reading is not to be trusted, if it is not. A `plain_style` is one that other documents have too."""
    labels = [line.label for line in lines if line.label]
    speakers = list(map(Cast(labels).speaker_of, labels))
    parts: list[list[str]] = []
    for line in lines:
        if line.label:
            parts.append([])
        parts[-1].append(line.text)
    returns = Counter(person for person, _ in groupby(speakers))
    split = Split(
        labels,
        speakers,
        list(map(" ".join, parts)),
        returns,
        len(lines),
        unread,
        lines[0].start is not None,
        plain_style,
    )
    return next(filter(None, (sign(split) for sign in _SIGNS)), None)


def _not_speech(split: Split) -> str | None:
    symbols = sum(len(_SYMBOL.findall(speech)) for speech in split.speeches)
    return "its text is more like code or data than speech" if symbols > max(30, 0.012 * split.length) else None


def _headings(split: Split) -> str | None:
    if split.plain_style and not split.timed and not any(map(_TALK.search, split.speeches)):
        return "what look like labels may be headings, since nobody asks anything"
    return None


def _form(split: Split) -> str | None:
    if not split.timed and is_form(split.labels, split.speeches):
        return f"what look like labels, such as '{split.labels[0]}', may be a form's fields, since nobody asks anything"
    return None


def _mostly_unread(split: Split) -> str | None:
    """A statement may precede the questions, but then they do follow."""
    is_opening = len(split.returns) > 1 and "?" in "".join(split.speeches[:2]) and split.unread < _LONG_SPEECH
    if split.unread > split.length and split.returns.total() < 4 and not is_opening:
        return "most of its text comes before the first speaker's label"
    return None


def _giant_turn(split: Split) -> str | None:
    longest = max(split.speeches, key=len)
    has_unlabelled = bool(split.unread) or split.lines > len(split.labels)
    if len(split.returns) == 1 and (len(longest) > _LONG_SPEECH or (has_unlabelled and not split.timed)):
        return "all of it is one turn"
    if len(longest) > max(_LONG_SPEECH, 0.75 * split.length) and longest.count("?") >= max(4, split.returns.total()):
        return f"one turn holds {len(longest) / split.length:.0%} of the text, and {longest.count('?')} questions"
    return None


def _one_offs(split: Split) -> str | None:
    """An opening and a vox pop have them too, but the one starts with a question and the other is all short turns."""
    once = sum(count == 1 for count in split.returns.values())
    is_vox_pop = split.is_dense and (not split.plain_style or len(split.labels) == split.lines)
    is_opening = len(split.returns) <= 2 and "?" in split.speeches[0]
    if once > max(1, 0.6 * split.returns.total()) and not (is_vox_pop or is_opening or split.timed):
        return f"{once} of its {len(split.returns)} speakers speak only once"
    return None


def _garbled_labels(split: Split) -> str | None:
    damaged = list(filter(is_damaged, dict.fromkeys(split.labels)))
    if len(damaged) >= 3 and not split.timed:
        return f"{len(damaged)} of its labels are garbled, such as '{damaged[0]}'"
    return None


def _no_speech(split: Split) -> str | None:
    silent = sum(not speech.strip() for speech in split.speeches)
    return f"{silent} of its labels have no speech" if silent >= max(5, 0.25 * len(split.labels)) else None


def _labels_left(split: Split) -> str | None:
    surnames = {person.words[-1] for person in split.returns}
    before_colons = Counter(
        name for speech in split.speeches if ":" in speech for name in _BEFORE_COLON.findall(speech)
    )
    left = [
        name
        for name, count in before_colons.most_common()
        for _ in range(count)
        if name.lower() in surnames or (name.isupper() and len(name) > 1 and count > 3)
    ]
    if len(left) >= max(2, 0.1 * len(split.labels)):
        return f"a speaker's label, such as '{left[0]}:', is left inside speech {len(left)} times"
    return None


def _labels_lost(split: Split) -> str | None:
    """Software may label every sentence or paragraph, but then what follows each label is short."""
    repeats = len(split.labels) - split.returns.total()
    if repeats >= max(3, 0.4 * len(split.labels)) and not (split.is_dense or split.timed):
        return f"{repeats} of its {len(split.labels)} labels repeat the one before, so those between them are missing"
    return None


_SIGNS = (
    _not_speech,
    _headings,
    _mostly_unread,
    _giant_turn,
    _one_offs,
    _garbled_labels,
    _no_speech,
    _labels_left,
    _labels_lost,
    _form,
)
