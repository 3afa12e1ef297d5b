"""Splitting on the cast: once its labels are known, mistyped and misplaced ones can be found."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from rapidfuzz.distance import OSA

from mediadialog.ingest.layout.inline import choose_label, inline_candidates
from mediadialog.ingest.layout.names import KnownLabels, is_damaged, is_field, letters
from mediadialog.ingest.layout.rows import Row, ends_sentence
from mediadialog.ingest.layout.styles import NEAR_MISS_IN_CAPITALS, NEAR_MISSES, Mark, Style, find_marks
from mediadialog.ingest.speakers.labels import is_in_capitals, is_numbered, is_position, read_label


def complete_marks(marks: list[Mark], rows: Sequence[Row], style: Style, *, exact: bool) -> list[Mark]:
    known = KnownLabels(mark.label for mark in marks)
    marks = [m._replace(label=m.label.partition(" ")[2]) if _has_debris(m.label, known) else m for m in marks]
    known = KnownLabels(mark.label for mark in marks)
    opening = {mark.row: mark for mark in marks if not mark.start}
    if marks and not exact:
        opening = {mark.row: mark for mark in _near_misses(rows, known, begun=marks[0].row)} | opening
    found = list(opening.values())
    sure = {(mark.row, mark.end) for mark in marks}
    for index, row in enumerate(rows if style.inline else ()):
        for candidates in inline_candidates(row.text, opening[index].end if index in opening else 0):
            new, is_known = choose_label(candidates, known)
            if new and ((index, new.end) in sure or _is_likely(new.label, is_known, row.text[new.end : new.end + 1])):
                found.append(Mark(index, new.start, new.end, new.label))
    return sorted(found) if exact else _without_slips(sorted(found))


def _is_likely(label: str, is_known: bool, next_letter: str) -> bool:
    if not is_in_capitals(label):
        return is_known and next_letter.isupper()
    read = read_label(label)
    return is_known or (not is_field(label) and (bool(read.role) or read.words[0] == "unidentified"))


def _has_debris(label: str, known: KnownLabels) -> bool:
    """Scanning leaves a stray letter, or the last word of a sentence, before a label: `S CALLER`, `Perth PM`."""
    debris, _, rest = label.partition(" ")
    if not known.uses[rest] or not (rest.isupper() or is_in_capitals(rest)) or read_label(label).titles:
        return False
    if len(debris) == 1 and (len(rest) <= 2 or is_position(read_label(rest).words)):
        return True
    is_stray = not is_in_capitals(debris) and (len(debris) > 1 or known.uses[label] == 1)
    return is_stray and known.uses[rest] > 2 * known.uses[label]


def _near_misses(rows: Sequence[Row], known: KnownLabels, *, begun: int) -> list[Mark]:
    """A letterhead may give a speaker's title, so labels with no mark count only once the talk has `begun`."""

    def follows_sentence(mark: Mark) -> bool:
        return mark.row > begun and ends_sentence(rows[mark.row - 1].text)

    def is_meant(mark: Mark) -> bool:
        usual = known.spelling(mark.label)
        if not usual or known.uses[usual] < 2:
            return False
        if rows[mark.row].text[: mark.end].rstrip().endswith((";", ":") if mark.row > begun else ";"):
            return not mark.label.islower() or len(mark.label) <= 3
        is_listed = any(" ".join(row.text.split()) in known.uses for row in rows[mark.row + 1 : mark.row + 2])
        stands_out = follows_sentence(mark) or (is_in_capitals(usual) and mark.row > begun)
        return mark.label == usual and len(usual) > 1 and stands_out and not is_listed

    unmarked = [m for m in find_marks(NEAR_MISS_IN_CAPITALS, rows) if known.uses[m.label] > 1 and follows_sentence(m)]
    return [*unmarked, *filter(is_meant, find_marks(NEAR_MISSES, rows))]


def _without_slips(marks: list[Mark]) -> list[Mark]:
    """Nobody answers themselves, so a likely slip that converses with its original is another person."""
    labels = [mark.label for mark in marks]
    known, beside = KnownLabels(labels), Counter(frozenset(pair) for pair in pairwise(labels))
    principals = [label for label, count in known.uses.most_common(3) if count >= 0.15 * len(labels)]
    is_scan = sum(map(is_damaged, known.uses)) >= 2
    if not is_scan and sum(known.uses[label] for label in principals[:2]) < 0.7 * len(labels):
        principals = []
    corrected = {}
    for label in known.uses:
        usual = known.spelling(label) or label
        if usual == label:
            usual = next((other for other in principals if _is_misread(label, other, known, is_scan)), label)
        if letters(usual) == letters(label):
            is_slip = read_label(usual).words != read_label(label).words
        else:
            is_slip = is_damaged(label) or beside[frozenset((label, usual))] < (3 if is_scan or len(usual) > 8 else 1)
        if is_slip:
            corrected[label] = usual
    return [mark._replace(label=corrected.get(mark.label, mark.label)) for mark in marks]


def _is_misread(label: str, usual: str, known: KnownLabels, is_scan: bool) -> bool:
    """Where few people talk, a rare label that is roughly one of theirs is theirs, even if it is only initials."""
    typed, meant = read_label(label).words, read_label(usual).words
    damaged = is_damaged(label)
    if not usual.isupper() or is_numbered(meant) or known.uses[usual] < (2 if damaged else 4) * known.uses[label]:
        return False
    if not (damaged or is_scan) and (len(typed) > 1 or is_position(typed) or read_label(label).titles):
        return False
    length = len(letters(usual))
    allowed = length // 2 if damaged or is_scan else length // 3
    return OSA.distance(letters(label), letters(usual)) <= max(allowed, 1 + label[-1].isdigit())
