"""How often `link` finds an episode's own story, and the fitting of its weights.

python -m benchmarks.linking_accuracy fit EPISODES HEADLINES ARTICLES
python -m benchmarks.linking_accuracy dev|test EPISODES HEADLINES

EPISODES are in MediaSum's layout, with addresses. The right answer is the headline at an episode's own address.
Episodes are split as the pipeline splits them by default, and only `test` reads those of the test split.
"""

import argparse
import json
import random
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl

import mediadialog
from benchmarks.linking_weights import ABSENT, fit
from mediadialog.corpus.splits import hashed_split, stable_fraction
from mediadialog.corpus.stories import story_key
from mediadialog.ingest.ledger import Ledger
from mediadialog.ingest.readers.articles import read_articles
from mediadialog.ingest.reading import Reading
from mediadialog.linking.collection import open_collection
from mediadialog.retrieval.candidates import make_queries
from mediadialog.retrieval.links import readable_text
from mediadialog.statistics.proportions import exact_interval

BANDS = (0, 0.1, 0.3, 0.5, 0.7, 0.9, 1.01)


def write_blind(episodes, path, *, dated=True):
    """Only the turns and the date, under random ids, which it returns."""
    ids = [f"{number:08x}" for number in random.Random(0).sample(range(16**8), len(episodes))]
    rows = [
        {"id": name, "utt": [turn.text for turn in e.turns], "speaker": [turn.speaker for turn in e.turns]}
        | ({"date": str(e.date)} if dated else {})
        for name, e in zip(ids, episodes, strict=True)
    ]
    path.write_text(json.dumps(rows))
    return ids


def linked(episodes, articles, folder, *, dated=True):
    """For each episode, whether each of its links is right, and the link's probability."""
    table = folder / "articles.csv"
    pl.DataFrame(articles).select("title", "date", "url", "byline").write_csv(table)
    ids = write_blind(episodes, folder / "episodes.json", dated=dated)
    own, found = dict(zip(ids, (story_key(e.url) for e in episodes), strict=True)), {name: [] for name in ids}
    open_collection([table], None)
    start, processor = time.perf_counter(), time.process_time()
    for link in mediadialog.link(folder / "episodes.json", table):
        found[link["episode"]].append((story_key(link["url"]) == own[link["episode"]], link["probability"]))
    print(
        f"{len(ids)} episodes in {time.perf_counter() - start:.0f} s ({time.process_time() - processor:.0f} s of CPU)"
    )
    return list(found.values())


def same_day_bm25(episodes, headlines):
    collection = open_collection([headlines], None)
    documents, texts = collection.documents, [readable_text(episode, "oracle") for episode in episodes]
    queries = make_queries([replace(e, id="") for e in episodes], texts, documents, "oracle")
    found = collection.index.search(queries, 100, recency=20)  # so strong that no other day's comes first
    same_day = [hits.documents[documents.days[hits.documents] == q.day] for q, hits in zip(queries, found, strict=True)]
    return [
        [story_key(url) == story_key(episode.url) for url in documents.catalog["url"].gather(numbers)]
        for episode, numbers in zip(episodes, same_day, strict=True)
    ]


def share(right):
    low, high = exact_interval(np.mean(right), len(right))
    return f"{np.mean(right):.1%} ({low:.1%} to {high:.1%}) of {len(right)}"


def show_ranks(name, rights):
    print(f"{name}: first {share([any(r[:1]) for r in rights])}, in five {share([any(r[:5]) for r in rights])}")


def show_calibration(found):
    right, chance = np.array([link for links in found for link in links]).T
    for band in np.unique(bands := np.digitize(chance, BANDS)):
        here = bands == band
        print(f"  from {BANDS[band - 1]}: mean {chance[here].mean():.2f}, right {share(right[here].astype(int))}")


def score(episodes, articles, headlines):
    stories = {story_key(article.url) for article in articles}
    present = [episode for episode in episodes if story_key(episode.url) in stories]
    absent = [episode for episode in episodes if story_key(episode.url) not in stories]
    removed = {story_key(episode.url) for episode in present if stable_fraction("absent", episode.id) < ABSENT}
    show_ranks("BM25 over the same day's headlines", same_day_bm25(present, headlines))
    unsigned = [article._replace(byline="") for article in articles]
    with tempfile.TemporaryDirectory() as scratch:
        for name, collection in (("link", articles), ("link without bylines", unsigned)):
            found = linked([*present, *absent], collection, Path(scratch))
            show_ranks(name, [[right for right, _ in links] for links in found[: len(present)]])
            print(f"With the {len(absent)} episodes that have no story among the headlines:")
            show_calibration(found)
            print(f"With {len(removed)} of the {len(present)} stories taken out:")
            show_calibration(linked(present, [a for a in collection if story_key(a.url) not in removed], Path(scratch)))
        found = linked(present, articles, Path(scratch), dated=False)
        show_ranks("link without the episodes' dates", [[right for right, _ in links] for links in found])
        show_calibration(found)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("task", choices=["fit", "dev", "test"])
    parser.add_argument("episodes", type=Path)
    parser.add_argument("headlines", type=Path)
    parser.add_argument("articles", type=Path, nargs="*", help="With bodies, as wrong answers for the fit.")
    given = parser.parse_args()
    splits = ("train", "dev") if given.task == "fit" else (given.task,)
    episodes = [
        episode
        for episode in Reading().episodes(given.episodes)
        if episode.url and episode.date and hashed_split(episode.id, dev=0.1, test=0.1, seed=0) in splits
    ]
    headlines = list(read_articles([given.headlines], Ledger()))
    if given.task == "fit":
        fit(episodes, given.episodes, headlines, list(read_articles(given.articles, Ledger())))
    else:
        score(episodes, headlines, given.headlines)


if __name__ == "__main__":
    main()
