"""`mediadialog link`: which articles each episode is about."""

from typing import TypedDict, Unpack

import polars as pl

from mediadialog.ingest.inputs import Paths, Sources, as_paths
from mediadialog.ingest.options import ReadingOptions, documents_options
from mediadialog.ingest.reading import Reading
from mediadialog.linking.collection import open_collection
from mediadialog.linking.meaning import Meaning
from mediadialog.linking.pools import POOL
from mediadialog.linking.stories import probabilities, read_weights, weigh
from mediadialog.workspace.errors import InputError
from mediadialog.workspace.progress import note, progress


class StoryLink(TypedDict):
    episode: str
    rank: int
    title: str
    date: str | None
    url: str | None
    probability: float


@documents_options
def link(paths: Sources, articles: Paths, *, count: int = 5, **options: Unpack[ReadingOptions]) -> list[StoryLink]:
    """Returns each episode's likeliest articles, best first, with the probability that each is its story.

    An episode's probabilities add up to less than 1, since its story may not be among the articles. The whole episode
    is read, and articles are admitted up to the day after it.

    Args:
        paths: Transcripts: files, folders or zip archives, or a pandas or Polars frame with a row a turn.
        articles: Tables or JSON lines, or folders of them, with a `title` and perhaps a `date`, `url`, `text`
            and `byline`.
        count: How many articles to give for each episode.
    """
    if not 1 <= count <= POOL:
        raise InputError(f"The count must be from 1 to {POOL} (got {count}).")
    reading = Reading(**options)
    episodes = list(reading.episodes(paths))
    collection, weights = open_collection(as_paths(articles), options.get("date_order")), read_weights()
    notes, links = reading.ledger.notes, list[StoryLink]()
    notes["episodes with no date, which are much harder to link"] = sum(e.date is None for e in episodes)
    weighed = progress(weigh(episodes, collection, Meaning()), "Linking", unit="episodes", total=len(episodes))
    for episode, (pool, signs) in zip(episodes, weighed, strict=True):
        if pool.is_empty():
            notes["episodes older than every article, left out"] += 1
            continue
        best = pool.with_columns(pl.col("date").cast(pl.String), probability=probabilities(signs, weights))
        best = best.sort("probability", descending=True, maintain_order=True).head(count)
        links += [
            StoryLink(episode=episode.id, rank=rank, title=title, date=date, url=url, probability=round(chance, 4))
            for rank, (title, date, url, chance) in enumerate(best["title", "date", "url", "probability"].rows(), 1)
        ]
    for line in reading.ledger.summary():
        note(line)
    return links
