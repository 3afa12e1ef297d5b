"""The passage of a document that best matches a query."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, count

import numpy as np

PASSAGE_WORDS = 60

_SENTENCE_END = re.compile(r"(?<=[.?!”\"])\s+(?=[A-Z“\"])|\n+")
_WORD = re.compile(r"\w{4,}")


def split_passages(body: str) -> list[str]:
    """Runs of whole sentences, each of at most PASSAGE_WORDS words."""
    passages: list[list[str]] = [[]]
    for sentence in _SENTENCE_END.split(body):
        words = sentence.split()
        if passages[-1] and len(passages[-1]) + len(words) > PASSAGE_WORDS:
            passages.append([])
        passages[-1] += words
    return [" ".join(words[:PASSAGE_WORDS]) for words in passages]


def _words(text: str) -> set[str]:
    return set(_WORD.findall(text.lower()))


class PassageChooser:
    """A passage scores the letters of the words that it shares with the query, since longer words are rarer."""

    def __init__(self, queries: Sequence[str]) -> None:
        self._numbers: dict[str, int] = defaultdict(count().__next__)
        self._asked = [np.fromiter(map(self._numbers.__getitem__, _words(query)), np.int32) for query in queries]
        self._letters = np.fromiter(map(len, self._numbers), float)
        self._worth = np.zeros_like(self._letters)  # zero between queries

    def best(self, body: str, queries: Sequence[int]) -> list[str]:
        """One passage for each of the numbered `queries`."""
        passages = split_passages(body)
        known = [self._numbers.keys() & _words(passage) for passage in passages]
        words = np.fromiter(map(self._numbers.__getitem__, chain.from_iterable(known)), np.intp)
        owners = np.arange(len(passages)).repeat(list(map(len, known)))
        chosen = []
        for query in queries:
            asked = self._asked[query]
            self._worth[asked] = self._letters[asked]
            chosen.append(passages[np.bincount(owners, self._worth[words], len(passages)).argmax()])
            self._worth[asked] = 0
        return chosen
