"""Whole-interview queries with the date rule: against bm25s in process, and against plain `match` on OpenSearch."""

from functools import partial
from itertools import islice

from benchmarks.harness import Comparison, isolated, timed

LIMIT = 50
EMBEDDED_QUERIES, SERVER_QUERIES = 2500, 200


def _load(workspace, count):
    """An even spread of the workspace's episodes, as queries."""
    from mediadialog.corpus.store import read_episodes
    from mediadialog.retrieval.candidates import make_queries
    from mediadialog.retrieval.documents import Documents
    from mediadialog.retrieval.links import readable_text

    documents = Documents(workspace / "data" / "index" / "documents.parquet")
    episodes = list(islice(read_episodes(workspace / "data" / "valid"), EMBEDDED_QUERIES))
    queries = make_queries(episodes, [readable_text(episode, "oracle") for episode in episodes], documents, "oracle")
    queries = [query for query in queries if query.visible >= LIMIT]
    return documents, queries[:: max(1, len(queries) // count)][:count]


def ours_embedded(workspace, count=EMBEDDED_QUERIES):
    from mediadialog.retrieval.embedded import EmbeddedIndex

    (_, queries), index = _load(workspace, count), EmbeddedIndex(workspace / "data" / "index")
    index.search(queries[:40], LIMIT)
    with timed(len(queries)) as result:
        result.output = [hits.documents.tolist() for hits in index.search(queries, LIMIT)]
    return result


def rival_embedded(workspace):
    """bm25s takes one mask a call. So it is timed at its best, in one call with no date rule, and checked with one."""
    import bm25s
    import numpy as np

    from mediadialog.retrieval.embedded import K1, B
    from mediadialog.retrieval.terms import term_lists
    from mediadialog.workspace.processes import core_count

    documents, queries = _load(workspace, EMBEDDED_QUERIES)
    index = bm25s.BM25(k1=K1, b=B, method="lucene", backend="numba")
    index.index(
        [terms for _, texts in documents.blocks() for terms in term_lists(texts).to_list()], show_progress=False
    )

    def search(some, **options):
        terms = term_lists([query.text for query in some]).to_list()
        return index.retrieve(terms, k=LIMIT, n_threads=core_count(), show_progress=False, **options).documents

    search(queries[:2])
    with timed(len(queries)) as result:
        search(queries)
    numbers = np.arange(len(documents))
    result.output = [
        search([query], weight_mask=(numbers < query.visible).astype(np.float32))[0].tolist() for query in queries[:200]
    ]
    return result


def on_server(workspace, url, *, ours):
    from mediadialog.retrieval.connection import connect
    from mediadialog.retrieval.opensearch import OpenSearchIndex
    from mediadialog.retrieval.terms import term_lists, write_term_counts

    (documents, queries), folder = _load(workspace, SERVER_QUERIES), workspace / "terms"
    if not folder.exists():
        folder.mkdir()
        write_term_counts(documents, folder)
    with connect(url, trusted=True) as client:
        index = OpenSearchIndex(client, documents, "bm25", folder)
        index.ensure()
        client.cluster.put_settings(
            body={"transient": {"indices.query.bool.max_clause_count": 1024 if ours else 65536}}
        )

        def one_at_a_time(some):
            for query, text in zip(some, term_lists([query.text for query in some]).list.join(" "), strict=True):
                clauses = {"must": {"match": {"terms": text}}, "filter": {"range": {"number": {"lt": query.visible}}}}
                yield [
                    int(hit["_id"])
                    for hit in client.search(index=index.name, body={"query": {"bool": clauses}, "size": LIMIT})[
                        "hits"
                    ]["hits"]
                ]

        def search(some):
            return (
                [hits.documents.tolist() for hits in index.search(some, LIMIT)] if ours else list(one_at_a_time(some))
            )

        search(queries)  # until the JVM has compiled the search
        with timed(len(queries)) as result:
            result.output = search(queries)
    return result


def overlap(ours, theirs, top=10):
    pairs = [(set(one[:top]), set(other[:top])) for one, other in zip(ours, theirs, strict=False)]
    shared = sum(len(one & other) for one, other in pairs) / sum(len(one) for one, _ in pairs)
    return f"{shared:.1%} of the top {top} shared"


def same_ranking(ours, theirs):
    same = sum(one[:10] == other[:10] for one, other in zip(ours, theirs, strict=False))
    return f"{same} of {len(theirs)} top tens in the same order"


def _corpora(inputs, scale):
    yield "given articles", inputs.workspace(None, through="index")
    yield f"{scale:.0%} of full size", inputs.workspace(scale, through="index")


def embedded(inputs):
    for size, workspace in _corpora(inputs, max(inputs.scales)):
        ours, rivals = partial(ours_embedded, workspace), {"bm25s with numba": partial(rival_embedded, workspace)}
        yield Comparison(f"Embedded retrieval, {size}", "queries", ours, rivals, same_ranking)


def opensearch(inputs):
    from mediadialog.retrieval.server import data_folder, local_server
    from mediadialog.workspace.outputs import remove

    for size, workspace in _corpora(inputs, min(inputs.scales)):
        with local_server(workspace) as url:
            ours, match = (isolated(partial(on_server, workspace, url, ours=side)) for side in (True, False))
        remove(data_folder(workspace))
        rivals = {
            "one `match` at a time": match,
            "our embedded engine": partial(ours_embedded, workspace, SERVER_QUERIES),
        }
        yield Comparison(f"OpenSearch retrieval, {size}", "queries", ours, rivals, overlap)
