"""Each dialog's candidate documents, under the causal or the oracle protocol."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa

from mediadialog.corpus.records import Episode
from mediadialog.retrieval.config import LinkProtocol, RetrievalConfig
from mediadialog.retrieval.days import day_of
from mediadialog.retrieval.documents import Documents
from mediadialog.retrieval.links import LinksSummary, make_links, readable_text, write_links
from mediadialog.retrieval.own_story import write_own_stories
from mediadialog.retrieval.recency import Pool, estimate_recency, freshness, log_odds, spread
from mediadialog.retrieval.search import Index, Query
from mediadialog.workspace.tables import write_table

_MOST_ROUNDS = 4


class RetrievalSummary(LinksSummary):
    undated_dialogs: int
    recency: float
    median_age: float | None  # of the links, in days


def make_queries(
    dialogs: Sequence[Episode], texts: Sequence[str], documents: Documents, protocol: LinkProtocol
) -> list[Query]:
    """Causal: an earlier day, and never the dialog's own story. Oracle, as in the paper: no later day.

    An undated dialog gets nothing, since any article might be a later report of it.
    """
    repeats = documents.repeating(texts) if protocol == "causal" else {}
    queries = []
    for row, (dialog, text) in enumerate(zip(dialogs, texts, strict=True)):
        visible = documents.published_by(dialog.date, same_day=protocol == "oracle") if dialog.date else 0
        own = documents.of_story(dialog.id, dialog.url if protocol == "causal" else None)
        queries.append(Query(text, visible, [*own, *repeats.get(row, [])], day_of(dialog.date)))
    return queries


def learn_recency(queries: Sequence[Query], index: Index, documents: Documents, limit: int) -> float:
    """A coordinate ascent: link with the prior, estimate the prior from the links, and stop when it stays."""
    scores: list[dict[int, float]] = [{} for _ in queries]  # of all that was ever found, without the prior
    tried, recency = set[float](), 0.0
    while recency not in tried and len(tried) < _MOST_ROUNDS:
        tried.add(recency)
        pools = []
        for query, hits, known in zip(queries, index.search(queries, limit, recency), scores, strict=True):
            plain = hits.scores / freshness(query.day - documents.days[hits.documents], recency)
            known.update(zip(hits.documents.tolist(), plain.tolist(), strict=True))
            ages = query.day - documents.days[list(known)]
            pools.append(Pool(log_odds(np.array(list(known.values()))), ages, query.day, query.visible))
        recency = estimate_recency(pools, documents.days)
    return recency


def retrieve(
    dialogs: Sequence[Episode],
    index: Index,
    documents: Documents,
    folder: Path,
    *,
    protocol: LinkProtocol,
    config: RetrievalConfig,
) -> None:
    texts = [readable_text(dialog, protocol) for dialog in dialogs]
    queries, recency = make_queries(dialogs, texts, documents, protocol), config.recency
    if recency == "auto":
        training = [query for dialog, query in zip(dialogs, queries, strict=True) if dialog.split == "train"]
        recency = learn_recency(spread(training), index, documents, config.candidates)
    found = index.search(queries, config.candidates, recency)
    owners = np.repeat(np.arange(len(dialogs)), [len(hits.documents) for hits in found])
    numbers = np.concatenate([hits.documents for hits in found])
    ages = [query.day - documents.days[hits.documents] for query, hits in zip(queries, found, strict=True)]
    candidates = {
        "episode": pa.array([dialog.id for dialog in dialogs]).take(owners),
        "document": numbers,
        "id": documents.catalog["id"].gather(numbers).to_arrow(),
        "score": np.concatenate([hits.scores for hits in found]),
        "age": np.concatenate(ages),
    }
    write_table(folder / "candidates.parquet", candidates)
    # A story that the protocol excludes is no right answer, so under the causal one there is none.
    own = {
        dialog.id: [number for number in documents.of_story(dialog.id, dialog.url) if number not in query.excluded]
        for dialog, query in zip(dialogs, queries, strict=True)
    }
    write_own_stories(folder, own)
    links = make_links(documents.path, [hits.documents[: config.documents].tolist() for hits in found], texts)
    linked_ages = np.concatenate([of_one[: config.documents] for of_one in ages])
    summary = RetrievalSummary(
        protocol=protocol,
        undated_dialogs=sum(dialog.date is None for dialog in dialogs),
        recency=recency,
        median_age=float(np.median(linked_ages)) if len(linked_ages) else None,
    )
    write_links(folder, {dialog.id: linked for dialog, linked in zip(dialogs, links, strict=True)}, summary)
