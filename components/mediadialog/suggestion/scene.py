"""The end of a conversation, which is all that a model reads. So a long interview costs no more than a short one."""

import math
from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import NamedTuple

from mediadialog.corpus.records import Turn
from mediadialog.corpus.sentences import split_sentences

_LONGEST_STATEMENT = 40
_ANSWER_START, _ANSWER_END, _EARLIER_TURN, _ENOUGH = 60, 120, 50, 110


class Line(NamedTuple):
    by_host: bool
    statements: list[str]

    def __str__(self) -> str:
        return f"{'Host' if self.by_host else 'Guest'}: {' '.join(self.statements)}"


def statements_in(text: str) -> list[str]:
    """Sentences, with long ones cut evenly: recognised speech may have no full stops at all."""
    statements = []
    for words in filter(None, map(str.split, split_sentences(" ".join(text.split())))):
        size = math.ceil(len(words) / math.ceil(len(words) / _LONGEST_STATEMENT))
        statements += [" ".join(words[start : start + size]) for start in range(0, len(words), size)]
    return statements


def scene_of(turns: Sequence[Turn]) -> list[Line]:
    """The last answer, less the middle of a long one, and the ends of the turns that led to it."""
    lines: list[Line] = []
    for turn in reversed(turns):
        if not (statements := statements_in(turn.text)):
            continue
        by_host, answered = turn.role == "host", any(not line.by_host for line in lines)
        if by_host or answered:
            lines.append(Line(by_host, _end(statements, _EARLIER_TURN)))
        else:
            start = _start(statements, _ANSWER_START)
            lines.append(Line(by_host, start + _end(statements[len(start) :], _ANSWER_END)))
        words = sum(len(str(line).split()) for line in lines)
        if words >= (_ENOUGH if by_host and answered else _ENOUGH + _ANSWER_END):
            break
    return lines[::-1]


def spoken_in(scene: Sequence[Line]) -> str:
    return " ".join(statement for line in scene for statement in line.statements)


def _start(statements: Iterable[str], words: int) -> list[str]:
    statements = list(statements)
    totals = accumulate(len(statement.split()) for statement in statements)
    return [statement for statement, total in zip(statements, totals, strict=True) if total <= words]


def _end(statements: Sequence[str], words: int) -> list[str]:
    return _start(reversed(statements), words)[::-1]
