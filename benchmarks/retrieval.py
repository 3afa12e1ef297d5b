"""Whole-interview queries with the date rule: against bm25s in process, and against plain `match` on OpenSearch."""

from functools import partial

from benchmarks.harness import Comparison, isolated, timed

LIMIT = 50
SERVER_QUERIES = 200


def _prepare(inputs):
    from mediadialog.corpus.store import write_articles
    from mediadialog.retrieval.config import RetrievalConfig
    from mediadialog.retrieval.engines import build_index

    folder = inputs.scratch / "index"
    folder.mkdir(parents=True, exist_ok=True)
    write_articles(folder / "articles.parquet", inputs.dated_articles())
    with timed() as result:
        build_index(folder, folder, folder, RetrievalConfig(), owner=folder)
    return result


def _load(inputs, count=None):
    from mediadialog.retrieval.candidates import make_queries
    from mediadialog.retrieval.documents import Documents
    from mediadialog.retrieval.links import readable_text

    documents, episodes = Documents(inputs.scratch / "index" / "documents.parquet"), inputs.episodes()
    queries = make_queries(episodes, [readable_text(episode, "oracle") for episode in episodes], documents, "oracle")
    queries = [query for query in queries if query.visible >= LIMIT]
    return documents, queries[:: max(1, len(queries) // count)][:count] if count else queries


def ours_embedded(inputs, count=None):
    from mediadialog.retrieval.embedded import EmbeddedIndex

    (_, queries), index = _load(inputs, count), EmbeddedIndex(inputs.scratch / "index")
    index.search(queries[:40], LIMIT)
    with timed(len(queries)) as result:
        result.output = [hits.documents.tolist() for hits in index.search(queries, LIMIT)]
    return result


def rival_embedded(inputs):
    """bm25s takes one mask a call. So it is timed at its best, in one call with no date rule, and checked with one."""
    import bm25s
    import numpy as np

    from mediadialog.retrieval.embedded import K1, B
    from mediadialog.retrieval.terms import term_lists
    from mediadialog.workspace.processes import core_count

    documents, queries = _load(inputs)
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
        search([query], weight_mask=(numbers < query.visible).astype(np.float32))[0].tolist() for query in queries[:300]
    ]
    return result


def on_server(inputs, url, *, ours):
    from mediadialog.retrieval.opensearch import OpenSearchIndex, connect, count_terms
    from mediadialog.retrieval.terms import term_lists

    (documents, queries), folder = _load(inputs, SERVER_QUERIES), inputs.scratch / "server"
    if not folder.exists():
        folder.mkdir()
        count_terms(documents, folder)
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


def embedded(inputs):
    isolated(partial(_prepare, inputs))
    return [
        Comparison(
            "Embedded retrieval",
            "queries",
            partial(ours_embedded, inputs),
            {"bm25s with numba": partial(rival_embedded, inputs)},
            same_ranking,
        )
    ]


def opensearch(inputs):
    from mediadialog.retrieval.server import data_folder, local_server
    from mediadialog.workspace.outputs import remove

    isolated(partial(_prepare, inputs))
    with local_server(inputs.scratch) as url:
        ours, match = (isolated(partial(on_server, inputs, url, ours=side)) for side in (True, False))
    remove(data_folder(inputs.scratch))
    rivals = {"one `match` at a time": match, "our embedded engine": partial(ours_embedded, inputs, SERVER_QUERIES)}
    return [Comparison("OpenSearch retrieval", "queries", ours, rivals, overlap)]
