"""From a transcript's lines to turns: notes out, clips marked, runs merged."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from mediadialog.ingest.ledger import DUPLICATE_TURN, EMPTY_TURN, NO_SPEAKER, Finding, Ledger
from mediadialog.ingest.missed_labels import repaired
from mediadialog.ingest.notes import announces_tape, strip_notes, strip_times, with_clips_marked
from mediadialog.ingest.speakers.labels import Words
from mediadialog.ingest.speakers.people import Cast, Person
from mediadialog.ingest.transcript import Line, Transcript

# People do repeat "Yeah." They do not repeat a whole sentence to the letter.
_SHORTEST_DUPLICATE = 25

# A plain tuple, since a corpus has millions: person, is a clip, text, start, end, lines, seconds.
Run = tuple[Person, bool, str, float | None, float | None, int, float | None]


class Draft(NamedTuple):
    """Turns whose people still lack final names and roles."""

    people: list[Person]
    runs: list[Run]
    notes_removed: int


def merge_lines(transcript: Transcript, ledger: Ledger, apart: Collection[Words] = ()) -> Draft:
    episode = transcript.heading.id
    lines = list(_tidied(transcript.lines, episode, ledger))
    if transcript.labels == "stated":
        lines = list(repaired(lines, episode, ledger))
    lines = with_clips_marked(lines)
    cast = Cast((line.label for line in lines if line.label), exact=transcript.labels == "exact", apart=apart)
    runs: list[tuple[Person, bool, list[Line]]] = []
    person: Person | None = None
    label, on_tape, notes = None, False, 0
    for line in lines:
        if line.label and line.label != label:
            label, person = line.label, cast.speaker_of(line.label)
        is_clip = line.kind == "clip"
        if person and line.role and line.label and not is_clip and (line.kind or person.role is None):
            person.role, person.kind = line.role, line.kind
        speech, tape_follows = line.text, False
        if "(" in speech or "[" in speech or "#" in speech:
            tape_follows = announces_tape(speech)
            speech, count = strip_notes(strip_times(speech))
            notes += count
        if speech and person is None:
            ledger.findings.append(Finding("turns", episode, NO_SPEAKER, speech))
        elif speech and person:
            if not runs or runs[-1][0] is not person or runs[-1][1] != is_clip:
                runs.append((person, is_clip, []))
                on_tape = on_tape and not (person.heard_live or person.role == "host" or person.kind or is_clip)
                person.heard_live |= not (on_tape or is_clip)
            run = runs[-1][2]
            if run and run[-1].text == speech and run[-1].start == line.start and len(speech) >= _SHORTEST_DUPLICATE:
                ledger.findings.append(Finding("turns", episode, DUPLICATE_TURN, f"{person.name}: {speech}"))
            else:
                run.append(line if speech is line.text else line._replace(text=speech))
        on_tape |= tape_follows
    ledger.notes["sound notes removed"] += notes
    ledger.notes["lines whose surname fits two speakers"] += cast.ambiguous_lines
    people = list(dict.fromkeys(run[0] for run in runs))
    _mark_clips(people, runs)
    if is_timed := any(line.start is not None for line in lines):
        _share_cues([run for _, _, run in runs])
    merged = [
        (
            who,
            is_clip,
            " ".join([line.text for line in run]),
            run[0].start,
            run[-1].end,
            len(run),
            _spoken(run) if is_timed else None,
        )
        for who, is_clip, run in runs
    ]
    return Draft(people, merged, notes)


def _tidied(lines: Iterable[Line], episode: str, ledger: Ledger) -> Iterator[Line]:
    for line in lines:
        text = line.text
        if not text.isprintable() or "  " in text or text[:1] == " " or text[-1:] == " ":
            line = line._replace(text=" ".join(text.replace("\0", " ").replace("\ufeff", "").split()))
        if not line.text:
            ledger.findings.append(Finding("turns", episode, EMPTY_TURN, line.label or ""))
        yield line


def _share_cues(runs: list[list[Line]]) -> None:
    """Two speakers in one cue divide its time by how much each says."""
    lengths: Counter[tuple[float | None, float | None]] = Counter()
    for run in runs:
        for line in run:
            lengths[line.start, line.end] += len(line.text)
    before: Counter[tuple[float | None, float | None]] = Counter()
    for run in runs:
        for index, line in enumerate(run):
            start, end = cue = line.start, line.end
            if start is not None and end is not None and lengths[cue] > len(line.text):
                pace, said = (end - start) / lengths[cue], before[cue]
                before[cue] += len(line.text)
                run[index] = line._replace(
                    start=round(start + pace * said, 3), end=round(start + pace * before[cue], 3)
                )


def _spoken(run: list[Line]) -> float | None:
    """Captions stay on the screen into the next cue, and that time counts once."""
    if len(run) == 1 and run[0].seconds is not None:
        return run[0].seconds
    seconds, reached, timed = 0.0, 0.0, False
    for line in run:
        if line.start is not None and line.end is not None:
            start = max(line.start, reached) if line.end >= reached else line.start
            seconds, reached, timed = seconds + max(0.0, line.end - start), line.end, True
    return round(seconds, 3) if timed else None


def _mark_clips(people: list[Person], runs: list[tuple[Person, bool, list[Line]]]) -> None:
    live = {person for person, is_clip, _ in runs if not is_clip}
    for person in people:
        if person not in live or (person.role is None and not person.heard_live):
            person.role, person.kind, person.reason = "other", "clip", "heard only on tape"
        elif person.role is None and person.words[0] == "unidentified" and len(people) > 2:
            person.role, person.kind, person.reason, person.doubt = "other", "clip", "an unidentified voice", 0.3
