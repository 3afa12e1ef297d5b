"""Retrieval for a set of dialogs, from queries to stored candidates and links."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa

from mediadialog.corpus.records import Episode
from mediadialog.retrieval.candidates import make_queries
from mediadialog.retrieval.config import Protocol, RetrievalConfig
from mediadialog.retrieval.documents import Documents
from mediadialog.retrieval.links import make_links, readable_text, write_links
from mediadialog.retrieval.search import Index
from mediadialog.workspace.tables import write_table


def retrieve(
    dialogs: Sequence[Episode],
    index: Index,
    documents: Documents,
    folder: Path,
    *,
    protocol: Protocol,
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
    summary = {"protocol": protocol, "undated_dialogs": sum(dialog.date is None for dialog in dialogs)}
    write_links(folder, {dialog.id: linked for dialog, linked in zip(dialogs, links, strict=True)}, summary)
