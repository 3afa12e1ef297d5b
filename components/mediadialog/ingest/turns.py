"""From a transcript's lines to turns: notes out, missed labels repaired, runs merged."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from mediadialog.corpus.records import Line, Transcript
from mediadialog.ingest.ledger import DUPLICATE_TURN, EMPTY_TURN, MISSED_LABEL, NO_SPEAKER, Finding, Ledger
from mediadialog.ingest.notes import announces_tape, strip_notes
from mediadialog.ingest.speakers.labels import could_be_broadcast_label, is_in_capitals, read_label
from mediadialog.ingest.speakers.people import Cast, Person

# People do repeat "Yeah." They do not repeat a whole sentence to the letter.
_SHORTEST_DUPLICATE = 25
_LONGEST_LABEL = 200
_WORD = r"[^\W\d_][\w'’.-]*"
_LABEL_IN_TEXT = re.compile(
    rf"(?:^|(?<=[.?!\"”)…-]) )((?:{_WORD} ){{0,5}}{_WORD}(?: #?\d+)?(?:, \w+| \([^()]{{1,120}}\))?):(?: |$)"
)
_NOT_IN_NAMES = {"the", "of", "and", "this", "is", "to", "in", "from", "for", "a", "on", "it's", "i", "we"}

Run = tuple[Person, str, float | None, float | None, int, float | None]


class Draft(NamedTuple):
    """Turns (person, text, start, end, lines) whose people still lack final names and roles."""

    people: list[Person]
    runs: list[Run]


def merge_lines(transcript: Transcript, ledger: Ledger) -> Draft:
    episode = transcript.heading.id
    lines = list(_repaired(transcript, ledger))
    cast = Cast(line.label for line in lines if line.label)
    runs: list[tuple[Person, list[Line]]] = []
    person: Person | None = None
    label = None
    on_tape = False
    for line in lines:
        if line.label and line.label != label:
            label, person = line.label, cast.speaker_of(line.label)
        if person and line.role and line.label and (line.kind or person.role is None):
            person.role, person.kind = line.role, line.kind
        speech, tape_follows = line.text, False
        if "(" in speech or "[" in speech:
            tape_follows = announces_tape(speech)
            speech, notes = strip_notes(speech)
            ledger.notes["sound notes removed"] += notes
        if speech and person is None:
            ledger.findings.append(Finding("turns", episode, NO_SPEAKER, speech))
        elif speech and person:
            if not runs or runs[-1][0] is not person:
                runs.append((person, []))
                on_tape = on_tape and not (person.heard_live or person.role == "host" or person.kind)
                person.heard_live |= not on_tape
            run = runs[-1][1]
            if run and run[-1].text == speech and run[-1].start == line.start and len(speech) >= _SHORTEST_DUPLICATE:
                ledger.findings.append(Finding("turns", episode, DUPLICATE_TURN, f"{person.name}: {speech}"))
            else:
                run.append(line if speech is line.text else line._replace(text=speech))
        on_tape |= tape_follows
    ledger.notes["lines whose surname fits two speakers"] += cast.ambiguous_lines
    people = list(dict.fromkeys(person for person, _ in runs))
    _mark_clips(people)
    return Draft(
        people,
        [
            (who, " ".join([line.text for line in run]), run[0].start, run[-1].end, len(run), _spoken(run))
            for who, run in runs
        ],
    )


def _spoken(run: list[Line]) -> float | None:
    spans = [line.end - line.start for line in run if line.start is not None and line.end is not None]
    return round(sum(spans), 3) if spans else None


def _mark_clips(people: list[Person]) -> None:
    for person in people:
        nameless = person.words[0] == "unidentified" and len(people) > 2
        if person.role is None and (nameless or not person.heard_live):
            person.role, person.kind = "other", "clip"


def _repaired(transcript: Transcript, ledger: Ledger) -> Iterator[Line]:
    """Lines with tidy spacing, with prose taken out of labels and labels taken out of prose."""
    episode = transcript.heading.id
    labels = {line.label for line in transcript.lines if line.label}
    prose = {label for label in labels if not could_be_broadcast_label(label)}
    broadcast_style = sum(line.label in prose for line in transcript.lines) * 2 < len(transcript.lines)
    prose = {label for label in prose if broadcast_style and _reads_as_prose(label)}
    known = {read_label(label).words for label in labels - prose}
    previous = None
    for line in transcript.lines:
        text, label = line.text, line.label
        if not text.isprintable() or "  " in text or text[:1] == " " or text[-1:] == " ":
            text = " ".join(text.replace("\0", " ").replace("\ufeff", "").split())
        if label in prose:
            ledger.notes["phrases mistaken for speakers, put back in the text"] += label != previous
            text, label = (text if label == previous else f"{label}: {text}"), None
        previous = line.label
        if text is not line.text or label is not line.label:
            line = line._replace(label=label, text=text)
        if not text:
            ledger.findings.append(Finding("turns", episode, EMPTY_TURN, label or ""))
            yield line
        elif ":" in text:
            for index, part in enumerate(_split_at_labels(line, known, broadcast_style)):
                if index:
                    detail = f"{part.label}: {part.text}"
                    ledger.findings.append(Finding("turns", episode, MISSED_LABEL, detail, "repaired"))
                yield part
        else:
            yield line


def _reads_as_prose(label: str) -> bool:
    return len(label) > _LONGEST_LABEL or any(word.islower() for word in read_label(label).name.split()[1:])


def _split_at_labels(line: Line, known: set[tuple[str, ...]], broadcast_style: bool) -> Iterator[Line]:
    text, position, search_from = line.text, 0, 0
    while match := _LABEL_IN_TEXT.search(text, search_from):
        if _is_missed_label(match[1], known, broadcast_style):
            yield line._replace(text=text[position : match.start()].strip(), end=None)
            line, position = Line(match[1], "", end=line.end), match.end()
            search_from = match.end() - 1
        else:
            search_from = match.start(1) + 1
    yield line._replace(text=text[position:]) if position else line


def _is_missed_label(text: str, known: set[tuple[str, ...]], broadcast_style: bool) -> bool:
    label = read_label(text)
    if re.search(r"\w{3}\. ", label.name):  # the match began in the sentence before
        return False
    if label.words in known:
        # "Ann: what do you say?" addresses Ann unless the label is written as labels are.
        return is_in_capitals(text) or (len(label.words) > 1 and not broadcast_style)
    if not is_in_capitals(text) or not text[0].isupper() or _NOT_IN_NAMES & set(label.words[1:]):
        return False
    bare = text.split(" (")[0].split(",")[0].split()
    if len(bare) > len(label.name.split()) and not could_be_broadcast_label(bare[0] + " x"):
        return False
    return len(label.words) > 1 or bool(label.role) or any(words[-1:] == label.words for words in known)
