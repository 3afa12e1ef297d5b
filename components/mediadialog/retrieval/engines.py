"""Building and opening an index on whichever engine the settings name."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypedDict

from mediadialog.retrieval.config import RetrievalConfig, Scoring
from mediadialog.retrieval.documents import Documents, write_documents
from mediadialog.retrieval.embedded import EmbeddedIndex, build_embedded
from mediadialog.retrieval.search import Index
from mediadialog.retrieval.terms import write_term_counts
from mediadialog.workspace.outputs import write_json


class IndexSummary(TypedDict):
    documents: int
    kind: str
    scoring: Scoring
    engine: str


def build_index(valid: Path, split: Path, folder: Path, config: RetrievalConfig, *, owner: Path) -> None:
    kind = write_documents(valid, split, folder / "documents.parquet")
    documents = Documents(folder / "documents.parquet")
    summary = IndexSummary(documents=len(documents), kind=kind, scoring=config.scoring, engine=config.engine)
    write_json(folder / "summary.json", summary)
    if config.engine == "embedded":
        build_embedded(documents, config.scoring, folder)
    else:
        write_term_counts(documents, folder)
        with open_index(folder, documents, config, owner=owner):
            pass


@contextmanager
def open_index(folder: Path, documents: Documents, config: RetrievalConfig, *, owner: Path) -> Iterator[Index]:
    """DVC cannot see a server, so an index that is missing there is built again here."""
    if config.engine == "embedded":
        yield EmbeddedIndex(folder)
        return
    from mediadialog.retrieval.opensearch import served_index  # `suggest` would wait for a client that it seldom uses

    with served_index(folder, documents, config, owner=owner) as index:
        yield index
