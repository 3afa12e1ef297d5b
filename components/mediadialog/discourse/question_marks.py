"""The questions within a host's turn: where each stands, and what kind it is."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import polars as pl

from mediadialog.corpus.questions import holds_question, is_tag
from mediadialog.corpus.sentences import split_sentences
from mediadialog.discourse.labeller import Labeller
from mediadialog.discourse.records import Exchange, exchanges_in

# Read alone, a sentence must have this chance of asking. "How are you?" does not.
_LEAST_CHANCE = 0.5
_REQUEST = re.compile(r"(?i)(?:\w+,? ){0,2}(?:explain|describe|talk|(?:tell|walk|take|give|help|remind) (?:me|us))\b")
_MOST_SENTENCES = 12


class Span(NamedTuple):
    start: int
    end: int


def mark_questions(labeller: Labeller, exchanges: pl.DataFrame) -> pl.DataFrame:
    """A row a question, with its `start` and `end` in the turn. `exchanges` ask, and have ids and kinds."""
    rows, kinds = exchanges_in(exchanges), labeller.card.kinds
    sentences = [_sentences(row.question) for row in rows]
    alone = [
        Exchange(row.history, row.question[start:end])
        for row, spans in zip(rows, sentences, strict=True)
        for start, end in (spans if len(spans) > 1 else ())
    ]
    chances = iter(labeller.probabilities(alone)["asks"].tolist())
    marks, earlier = [], list[Exchange]()
    for number, (row, spans) in enumerate(zip(rows, sentences, strict=True)):
        *others, last = _asking(row.question, spans, [next(chances) for _ in spans]) if len(spans) > 1 else spans
        # The labeller types a turn's last question, so an earlier one is typed by ending the turn there.
        for span in others:
            marks.append((number, *span, len(rows) + len(earlier)))
            earlier.append(Exchange(row.history, row.question[: span.end]))
        marks.append((number, *last, number))
    found = pl.DataFrame(marks, dict.fromkeys(("turn", "start", "end", "typed"), pl.Int64), orient="row")
    typed = pl.concat([exchanges.select(kinds), labeller.label(earlier).select(kinds)])
    return found.select(exchanges["id"][found["turn"]], "start", "end").hstack(typed[found["typed"]])


def _sentences(turn: str) -> list[Span]:
    spans, start = [], 0
    for sentence in split_sentences(turn):
        spans.append(Span(start, start + len(sentence)))
        start += len(sentence) + 1
    return spans[-_MOST_SENTENCES:]


def _asking(turn: str, spans: Sequence[Span], chances: Sequence[float]) -> list[Span]:
    """A statement mostly frames a question, so one is marked only in a turn that has nothing else."""
    found: list[Span] = []
    for span, chance in zip(spans, chances, strict=True):
        text = turn[span.start : span.end]
        if is_tag(text):
            before = next((earlier for earlier in spans if earlier.end + 1 == span.start), span)
            found = [*(earlier for earlier in found if earlier.end != before.end), Span(before.start, span.end)]
        elif chance >= _LEAST_CHANCE and _is_phrased_to_ask(text):
            found.append(span)
    return found or [max(zip(chances, spans, strict=True))[1]]


def _is_phrased_to_ask(sentence: str) -> bool:
    return holds_question(sentence) or holds_question(sentence, punctuated=False) or bool(_REQUEST.match(sentence))
