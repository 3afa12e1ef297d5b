"""Building and opening an index on whichever engine the settings name."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from mediadialog.retrieval.config import RetrievalConfig
from mediadialog.retrieval.documents import Documents, write_documents
from mediadialog.retrieval.search import Index
from mediadialog.workspace.outputs import write_json


def build_index(valid: Path, split: Path, folder: Path, config: RetrievalConfig, *, owner: Path) -> None:
    kind = write_documents(valid, split, folder / "documents.parquet")
    documents = Documents(folder / "documents.parquet")
    write_json(
        folder / "summary.json",
        {"documents": len(documents), "kind": kind, "scoring": config.scoring, "engine": config.engine},
    )
    if config.engine == "embedded":
        from mediadialog.retrieval.embedded import build_embedded

        build_embedded(documents, config.scoring, folder)
    else:
        from mediadialog.retrieval.opensearch import count_terms

        count_terms(documents, folder)
        with open_index(folder, documents, config, owner=owner):
            pass


@contextmanager
def open_index(folder: Path, documents: Documents, config: RetrievalConfig, *, owner: Path) -> Iterator[Index]:
    """DVC cannot see a server, so an index that is missing there is built again here."""
    if config.engine == "embedded":
        from mediadialog.retrieval.embedded import EmbeddedIndex

        yield EmbeddedIndex(folder)
        return
    from mediadialog.retrieval.opensearch import PREFIX, OpenSearchIndex, connect
    from mediadialog.retrieval.server import local_server

    private = config.engine == "opensearch"
    with ExitStack() as stack:
        url = stack.enter_context(local_server(owner)) if private else config.engine
        client = stack.enter_context(connect(url, trusted=private))
        index = OpenSearchIndex(client, documents, config.scoring, folder)
        index.ensure()
        if private:
            for outdated in client.indices.get(index=f"{PREFIX}*").keys() - {index.name}:
                client.indices.delete(index=outdated)
        yield index
