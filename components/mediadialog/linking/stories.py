"""Which of a collection's articles a finished episode is about, and how likely each is."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.special import softmax

from mediadialog.corpus.records import Episode
from mediadialog.linking import evidence
from mediadialog.linking.collection import Collection
from mediadialog.linking.meaning import Meaning
from mediadialog.linking.pools import find_pools
from mediadialog.linking.speech import speeches_of
from mediadialog.retrieval.terms import term_lists
from mediadialog.workspace.outputs import read_stamped_json

WEIGHTS = Path(__file__).with_name("story_weights.json")
_EPISODES_AT_ONCE = 32


class Weighed(NamedTuple):
    """An episode's pool of articles, with a row of signs for each. Both are empty if no article is admitted."""

    articles: pl.DataFrame
    signs: pl.DataFrame


def weigh(episodes: Sequence[Episode], collection: Collection, meaning: Meaning) -> Iterator[Weighed]:
    speeches = speeches_of(episodes)
    pools = find_pools(speeches, collection, meaning)
    for first in range(0, len(episodes), _EPISODES_AT_ONCE):
        group = [(speeches[n], pools[n]) for n in range(len(episodes))[first : first + _EPISODES_AT_ONCE]]
        vectors = meaning.vectors(
            text for speech, pool in group for text in (*speech.passages, *collection.articles["title"].gather(pool))
        )
        for speech, pool in group:
            articles = collection.articles[pool]
            if not pool:
                yield Weighed(articles, pl.DataFrame())
                continue
            texts = articles["title"].to_list()
            titles, leads, bylines = (term_lists(articles[name]).to_list() for name in ("title", "text", "byline"))
            passages, headlines = (np.array([vectors[text] for text in some]) for some in (speech.passages, texts))
            signs = [
                evidence.of_dates(speech.day, collection.documents.days, pool),
                evidence.of_meaning(passages, headlines, texts),
                evidence.of_words(speech, titles, leads, meaning),
                evidence.of_bylines(speech, bylines),
            ]
            yield Weighed(articles, pl.concat(signs, how="horizontal").with_columns(constant=1).cast(pl.Float64))


def read_weights() -> Mapping[str, float]:
    return read_stamped_json(WEIGHTS)["weights"]


def probabilities(signs: pl.DataFrame, weights: Mapping[str, float]) -> NDArray[np.float64]:
    """What they leave of 1 is the chance that the story is none of them."""
    return softmax([*signs.to_numpy() @ [weights[name] for name in signs.columns], 0])[:-1]
