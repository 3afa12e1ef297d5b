"""Each dialog's candidate documents, under the causal or the oracle protocol."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa

from mediadialog.corpus.records import Episode
from mediadialog.retrieval.config import LinkProtocol, RetrievalConfig
from mediadialog.retrieval.documents import Documents
from mediadialog.retrieval.links import LinksSummary, make_links, readable_text, write_links
from mediadialog.retrieval.search import Index, Query
from mediadialog.workspace.tables import write_table


class RetrievalSummary(LinksSummary):
    undated_dialogs: int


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
        queries.append(Query(text, visible, [*own, *repeats.get(row, [])]))
    return queries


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
    found = index.search(make_queries(dialogs, texts, documents, protocol), config.candidates)
    counts = [len(hits.documents) for hits in found]
    numbers = np.concatenate([hits.documents for hits in found])
    candidates = {
        "episode": pa.array([dialog.id for dialog in dialogs]).take(np.repeat(np.arange(len(dialogs)), counts)),
        "document": numbers,
        "id": documents.catalog["id"].gather(numbers).to_arrow(),
        "score": np.concatenate([hits.scores for hits in found]),
    }
    write_table(folder / "candidates.parquet", candidates)
    links = make_links(documents.path, [hits.documents[: config.documents].tolist() for hits in found], texts)
    summary = RetrievalSummary(protocol=protocol, undated_dialogs=sum(dialog.date is None for dialog in dialogs))
    write_links(folder, {dialog.id: linked for dialog, linked in zip(dialogs, links, strict=True)}, summary)
