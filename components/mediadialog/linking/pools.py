"""The articles that a finished episode may be about, and each one's chance by its date alone."""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from mediadialog.linking.collection import Collection
from mediadialog.linking.meaning import Meaning
from mediadialog.linking.speech import Speech
from mediadialog.retrieval.days import UNDATED
from mediadialog.retrieval.recency import freshness
from mediadialog.retrieval.search import Query

POOL = 72
_RECENT, _SAME_DAY = 16, 48
_SEARCH_RECENCY, _PRIOR_RECENCY = 0.15, 1.5


def find_pools(speeches: Sequence[Speech], collection: Collection, meaning: Meaning) -> list[list[int]]:
    """The best matches among recent articles, those of the same day, and then the best matches of any age."""
    days, pools = collection.documents.days, []
    queries = [Query(_telling_words(s, meaning), _admitted(s.day, days), day=s.day) for s in speeches]
    recent, ageless = collection.index.search(queries, _RECENT, _SEARCH_RECENCY), collection.index.search(queries, POOL)
    for query, fresh, matching in zip(queries, recent, ageless, strict=True):
        same_day = np.flatnonzero(days == query.day)[:_SAME_DAY]
        by_date = [] if query.day == UNDATED else [*fresh.documents, *same_day]
        newest = range(query.visible)[: -POOL - 1 : -1]  # an article may fit and share no word
        pools.append(list(dict.fromkeys(map(int, chain(by_date, matching.documents, newest))))[:POOL])
    return pools


def date_prior(day: int, days: NDArray[np.int32]) -> NDArray[np.float64]:
    """For each admitted article. They sum to one, so a match counts for more among ten than among thousands."""
    days = days[: _admitted(day, days)]
    weights, dated = np.ones(len(days)), days != UNDATED
    if day != UNDATED and dated.any():
        weights[dated] = freshness(day - days[dated], _PRIOR_RECENCY)
        weights[~dated] = weights[dated].mean()
    return weights / weights.sum()


def _admitted(day: int, days: NDArray[np.int32]) -> int:
    """A story's page can go up the day after its broadcast."""
    return len(days) if day == UNDATED else int(np.searchsorted(days, np.int32(day + 1), "right"))


def _telling_words(speech: Speech, meaning: Meaning) -> str:
    """A query weighs a word by its repeats. Left as spoken, `you know` would outweigh the subject."""
    opening = set(speech.opening)
    return "".join(
        f"{word} " * round(4 * math.sqrt(meaning.rarity(word)) * (math.log1p(count) + (word in opening)))
        for word, count in Counter(speech.words).items()
    )
