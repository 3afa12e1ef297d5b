"""The signs that an article is an episode's story. docs/linking.md says how they are weighed."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import polars as pl
from numpy.typing import NDArray

from mediadialog.linking.meaning import Meaning
from mediadialog.linking.pools import POOL, date_prior
from mediadialog.linking.speech import Speech
from mediadialog.retrieval.days import UNDATED

_PARTS = 4
_USUAL_LIKENESS = 0.4  # of two passages of one episode
_FITTED_LENGTHS = (150, 3000)  # in words


def of_dates(day: int, days: NDArray[np.int32], pool: Sequence[int]) -> pl.DataFrame:
    dated = (days[pool] != UNDATED) & (day != UNDATED)
    ages = np.abs(day - days[pool]) * dated
    prior = np.log(date_prior(day, days)[pool])
    return pl.DataFrame({"prior": prior, "dated": dated, "same_day": dated & (ages == 0), "age": np.log1p(ages)})


def of_meaning(passages: NDArray[np.float32], titles: NDArray[np.float32], texts: Sequence[str]) -> pl.DataFrame:
    """From the vectors of an episode's passages, and the vectors and texts of its pool's titles."""
    whole, pairs = passages.mean(axis=0), (passages @ passages.T)[np.triu_indices(len(passages), 1)]
    scatter = _USUAL_LIKENESS - pairs.mean() if len(pairs) else 0
    items = np.array([min(2, len(re.findall("[,;]", text))) for text in texts])
    return pl.DataFrame(
        {
            "like_whole": titles @ whole / np.linalg.norm(whole),
            "like_opening": titles @ passages[0],
            # A title that is like all its rivals is like the episode too, and tells little.
            "like_rivals": (titles @ titles.sum(axis=0) - 1) / POOL,
            # A round-up of several subjects has a list for a title.
            "list": items,
            "list_for_round_up": items * scatter,
        }
    )


def of_bylines(speech: Speech, bylines: Sequence[Sequence[str]]) -> pl.DataFrame:
    """An author who speaks or is named counts for less the more of the pool they wrote, as on a host's own blog.

    One who is not counts for nothing either way, since many programmes discuss other people's articles.
    """
    names = {*pairwise(speech.words), *pairwise(speech.speakers)}
    named = np.array([not names.isdisjoint(pairwise(byline)) for byline in bylines])
    return pl.DataFrame({"author_named": named * math.log((1 + len(named)) / (1 + named.sum()))})


def of_words(
    speech: Speech, titles: Sequence[Sequence[str]], leads: Sequence[Sequence[str]], meaning: Meaning
) -> pl.DataFrame:
    said, exactly = [_stem(word) for word in speech.words], set(speech.words)
    first, pairs = {stem: place for place, stem in reversed(list(enumerate(said)))}, set(pairwise(said))
    parts = [Counter(said[n * len(said) // _PARTS : (n + 1) * len(said) // _PARTS]) for n in range(_PARTS)]

    length = math.log(np.clip(len(said), *_FITTED_LENGTHS))

    def signs(title: Sequence[str], lead: Sequence[str]) -> dict[str, float]:
        rarity = {_stem(word): meaning.rarity(word) for word in title}
        heard = [first[stem] for stem in rarity if stem in first]
        return {
            "episode_length": length,
            "title_length": math.log1p(len(title)),
            "title_heard": len(heard) / (len(rarity) + 1),
            "title_heard_early": sum(1 / math.log(place + 8) for place in heard) / (len(rarity) + 1),
            "title_heard_exactly": share_heard(title),
            "title_heard_in_pairs": pairs_heard(title),
            "title_heard_throughout": min(sum(r * math.log1p(part[s]) for s, r in rarity.items()) for part in parts),
            "lead": float(bool(lead)),
            "lead_heard_exactly": share_heard(lead),
            "lead_heard_in_pairs": pairs_heard(lead),
        }

    def share_heard(words: Sequence[str]) -> float:
        rarity = {word: meaning.rarity(word) for word in words}
        return sum(value for word, value in rarity.items() if word in exactly) / (sum(rarity.values()) + 0.5)

    def pairs_heard(words: Sequence[str]) -> float:
        return sum(pair in pairs for pair in pairwise(map(_stem, words))) / (len(words) + 1)

    return pl.DataFrame(list(map(signs, titles, leads)))


def _stem(word: str) -> str:
    return word.removesuffix("s")[:5]
