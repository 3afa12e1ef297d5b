"""All that `link` reads of an episode: its turns and its day. Its id, title and address play no part."""

from collections.abc import Sequence
from typing import NamedTuple

from mediadialog.corpus.records import Episode
from mediadialog.retrieval.days import day_of
from mediadialog.retrieval.terms import term_lists

_OPENING_WORDS = 100
_PASSAGE_WORDS, _PASSAGES = 80, 6


class Speech(NamedTuple):
    words: list[str]
    opening: list[str]
    speakers: list[str]
    passages: list[str]
    day: int


def speeches_of(episodes: Sequence[Episode]) -> list[Speech]:
    spoken = [[word for turn in episode.turns for word in turn.text.split()] for episode in episodes]
    words = term_lists([" ".join(said) for said in spoken]).to_list()
    openings = term_lists([" ".join(said[:_OPENING_WORDS]) for said in spoken]).to_list()
    speakers = term_lists([" ".join(turn.speaker for turn in episode.turns) for episode in episodes]).to_list()
    days = [day_of(episode.date) for episode in episodes]
    return list(map(Speech, words, openings, speakers, map(_passages, spoken), days))


def _passages(said: Sequence[str]) -> list[str]:
    """The first two, where a host says what it is about, and others spread over the rest."""
    step = max(_PASSAGE_WORDS, (len(said) - _PASSAGE_WORDS) // (_PASSAGES - 1))
    starts = [0, *range(_PASSAGE_WORDS, len(said) - _PASSAGE_WORDS // 2, step)]
    return [" ".join(said[start : start + _PASSAGE_WORDS]) for start in starts[:_PASSAGES]]
