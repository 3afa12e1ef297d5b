"""Faults in a corpus's speaker column: prose taken for a label, and a label left in the prose."""

from collections.abc import Iterator

from mediadialog.ingest.layout.inline import choose_label, inline_candidates
from mediadialog.ingest.layout.names import KnownLabels, is_field
from mediadialog.ingest.ledger import MISSED_LABEL, Finding, Ledger
from mediadialog.ingest.speakers.labels import could_be_broadcast_label, is_in_capitals, read_label
from mediadialog.ingest.speakers.vocabulary import word_set
from mediadialog.ingest.transcript import Line

_LONGEST_LABEL = 200
_NOT_IN_NAMES = word_set("the of and this is to in from for a on its i we")


def repaired(lines: list[Line], episode: str, ledger: Ledger) -> Iterator[Line]:
    labels = {line.label for line in lines if line.label}
    prose = {label for label in labels if not could_be_broadcast_label(label)}
    broadcast_style = not prose or sum(line.label in prose for line in lines) * 2 < len(lines)
    prose = {label for label in prose if broadcast_style and _reads_as_prose(label)}
    known, previous = None, None
    for line in lines:
        label = line.label
        if label in prose:
            ledger.notes["phrases mistaken for speakers, put back in the text"] += label != previous
            line = line._replace(label=None, text=line.text if label == previous else f"{label}: {line.text}")
        previous = label
        if ":" not in line.text:
            yield line
            continue
        known = known or KnownLabels(sorted(labels - prose))
        for index, part in enumerate(_split_at_labels(line, known, broadcast_style)):
            if index:
                ledger.findings.append(
                    Finding("turns", episode, MISSED_LABEL, f"{part.label}: {part.text}", "repaired")
                )
            if index or part.text:
                yield part


def _reads_as_prose(label: str) -> bool:
    return len(label) > _LONGEST_LABEL or any(word.islower() for word in read_label(label).name.split()[1:])


def _split_at_labels(line: Line, known: KnownLabels, broadcast_style: bool) -> Iterator[Line]:
    text, position = line.text, 0
    for candidates in inline_candidates(text):
        found, is_known = choose_label(candidates, known)
        runs_on = bool(found and not is_known and text[found.end : found.end + 1].islower())
        if found and not runs_on and _is_missed_label(found.label, is_known, broadcast_style):
            yield line._replace(text=text[position : found.start].strip(), end=None)
            line, position = Line(found.label, "", end=line.end), found.end
    yield line._replace(text=text[position:]) if position else line


def _is_missed_label(text: str, is_known: bool, broadcast_style: bool) -> bool:
    label = read_label(text)
    if not is_in_capitals(text):
        # "Ann: what do you say?" addresses Ann unless the label is written as labels are.
        return is_known and len(label.words) > 1 and not broadcast_style
    is_new_name = len(label.words) > 1 and not _NOT_IN_NAMES & set(label.words[1:]) and not is_field(text)
    return is_known or is_new_name or bool(label.role or label.titles)
