"""Fits the weights of `link` on the kinds of collection that people bring. `linking_accuracy fit` runs it."""

import datetime
import random
import tempfile
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl
from scipy.optimize import minimize
from scipy.special import logsumexp

from mediadialog.corpus.records import Article
from mediadialog.corpus.splits import stable_fraction
from mediadialog.corpus.stories import story_key
from mediadialog.ingest.ledger import Ledger
from mediadialog.ingest.readers.files import File, opened
from mediadialog.ingest.readers.json_records import json_records
from mediadialog.linking.collection import Collection, index_articles
from mediadialog.linking.meaning import Meaning
from mediadialog.linking.pools import POOL
from mediadialog.linking.stories import WEIGHTS, weigh
from mediadialog.workspace.outputs import write_stamped_json

ABSENT = 0.25  # the share of episodes whose story is taken to be missing
EPISODES = 600
_DECAY = 0.01


def collect(articles):
    with tempfile.TemporaryDirectory() as folder:
        index_articles(articles, Path(folder), Ledger())
        return Collection(Path(folder))


def situations(episodes, headlines, bodies):
    """Each is a name, some episodes and a collection that holds their stories."""
    draw, by_day, stories = random.Random(0), defaultdict(list), {story_key(a.url): a for a in headlines}
    for article in headlines:
        by_day[article.date].append(article)

    def days(most):
        return datetime.timedelta(round(most ** draw.random()))

    def varied(some):
        """A third as they are, a third broadcast up to two months after their story, and a third undated."""
        return [replace(e, date=(e.date, e.date + days(60), None)[n % 3]) for n, e in enumerate(some)]

    whole = collect(headlines)
    yield "all headlines", episodes, whole
    yield "all headlines, dates varied", varied(episodes[:300]), whole
    for episode in varied(episodes[:150]):
        own = stories[story_key(episode.url)]
        rivals = draw.sample([article for article in by_day[own.date] if article != own], 9)
        yield "ten headlines", [episode], collect([own, *(a._replace(date=a.date - days(365)) for a in rivals)])
    yield "articles with bodies", varied(episodes[300:]), collect(bodies)


def teasers(episodes, path):
    """Few episodes have their story's body at hand, so the summary stands in for its opening."""
    with opened(file := File.at(path)):
        summaries = {record.value["id"]: record.value.get("summary", "") for record in json_records(file)}
    return [Article(e.id, e.title or "", summaries[e.id], e.date, e.url) for e in episodes]


def trials(episodes, headlines, bodies):
    """Each is a situation's name, a pool's signs, and which of the pool is right."""
    meaning = Meaning()
    for name, some, collection in situations(episodes, headlines, bodies):
        for episode, (pool, signs) in zip(some, weigh(some, collection, meaning), strict=True):
            right = np.array([story_key(url) == story_key(episode.url) for url in pool["url"]])
            yield name, signs, right
            if (pool["byline"] != "").any():
                yield f"{name}, no bylines", signs.with_columns(author_named=0.0), right


def best_weights(signs, held, right):
    """[trials, POOL, signs] and two masks. A choice among a pool and `none`, made with its story and without."""
    scale = np.sqrt((signs[held] ** 2).mean(axis=0))
    signs, wanted = signs / scale, (1 - ABSENT) * right

    def loss(weights):
        odds = signs @ weights
        total, slope = -(odds * wanted).sum(), -wanted
        for share, offered in ((1 - ABSENT, held), (ABSENT, held & ~right)):
            among = np.where(offered, odds, -np.inf)
            whole = np.logaddexp(0, logsumexp(among, axis=1))
            total, slope = total + share * whole.sum(), slope + share * np.exp(among - whole[:, None])
        return total + _DECAY * weights @ weights, np.tensordot(slope, signs) + 2 * _DECAY * weights

    return minimize(loss, np.zeros(len(scale)), jac=True, method="BFGS", tol=0.01).x / scale


def fit(episodes, path, headlines, articles):
    stories = {story_key(article.url) for article in headlines}
    present = [episode for episode in episodes if story_key(episode.url) in stories]
    present = sorted(present, key=lambda episode: stable_fraction("fit", episode.id))[:EPISODES]
    _, frames, rights = zip(*trials(present, headlines, [*teasers(episodes, path), *articles]), strict=True)
    held = np.arange(POOL) < np.array([len(right) for right in rights])[:, None]
    signs, right = np.zeros((*held.shape, frames[0].width)), np.zeros_like(held)
    signs[held], right[held] = pl.concat(frames).to_numpy(), np.concatenate(rights)
    weights = best_weights(signs, held, right).round(3).tolist()
    write_stamped_json(
        WEIGHTS, {"episodes": len(present), "weights": dict(zip(frames[0].columns, weights, strict=True))}
    )
