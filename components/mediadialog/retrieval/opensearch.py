"""The index on an OpenSearch server."""

import hashlib
import math
import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import numpy as np
import polars as pl
from opensearchpy import OpenSearch, helpers
from opensearchpy.exceptions import OpenSearchException

from mediadialog.retrieval.config import Scoring
from mediadialog.retrieval.documents import Documents
from mediadialog.retrieval.search import Hits, Query
from mediadialog.retrieval.terms import term_counts, term_lists
from mediadialog.workspace.errors import ParameterError, ServiceError
from mediadialog.workspace.processes import core_count
from mediadialog.workspace.progress import note, progress
from mediadialog.workspace.tables import read_table, write_table

PREFIX = "mediadialog-"
QUERY_TERMS = 1000  # its most telling ones, since a query may have 1,024 clauses
_QUERIES_A_REQUEST = 16
_SIMILARITIES = {
    "bm25": {"type": "BM25"},
    "tfidf": {
        "type": "scripted",
        "weight_script": {
            "source": "return query.boost * (Math.log((field.docCount + 1.0) / (term.docFreq + 1.0)) + 1.0);"
        },
        "script": {"source": "return weight * Math.sqrt(doc.freq / doc.length);"},
    },
}


def count_terms(documents: Documents, folder: Path) -> None:
    """Stores how many documents hold each term, by which a long query is cut down."""
    holding = pl.DataFrame(schema={"term": pl.String, "documents": pl.UInt32})
    for _, texts in documents.blocks():
        block = term_counts(texts).group_by("term").len("documents")
        holding = pl.concat([holding, block]).group_by("term").sum()
    write_table(folder / "terms.parquet", holding.sort("term").to_arrow())


@contextmanager
def connect(url: str, *, trusted: bool = False) -> Iterator[OpenSearch]:
    """Credentials come from the environment, since params.yaml gets committed. TLS is always verified."""
    address = urlsplit(url)
    if address.username or address.password:
        raise ParameterError(
            "retrieval.engine holds credentials. Set OPENSEARCH_USERNAME and OPENSEARCH_PASSWORD instead."
        )
    user = None if trusted else os.environ.get("OPENSEARCH_USERNAME")
    if user and address.scheme == "http" and address.hostname not in ("127.0.0.1", "localhost", "::1"):
        raise ParameterError(f"Credentials would reach {url} unencrypted. Use https, or unset OPENSEARCH_USERNAME.")
    client = OpenSearch(
        url,
        http_auth=(user, os.environ.get("OPENSEARCH_PASSWORD", "")) if user else None,
        verify_certs=True,
        ca_certs=os.environ.get("OPENSEARCH_CA_FILE"),
        timeout=300,
        pool_maxsize=core_count() + 1,
    )
    try:
        yield client
    except OpenSearchException as error:
        raise ServiceError(
            f"OpenSearch at {url} failed: {str(error)[:400]}. Check the server, then run again.", passing=True
        ) from None
    finally:
        client.close()


class OpenSearchIndex:
    """Named after its content, so that workspaces and experiments can share a server."""

    def __init__(self, client: OpenSearch, documents: Documents, scoring: Scoring, folder: Path) -> None:
        self._client, self._documents, self._scoring = client, documents, scoring
        terms = pl.DataFrame(read_table(folder / "terms.parquet"))
        self._rarity = terms.select("term", rarity=math.log(len(documents) + 1) - pl.col("documents").log())
        with documents.path.open("rb") as stored:
            digest = hashlib.file_digest(stored, "sha256")
        digest.update((folder / "terms.parquet").read_bytes())
        self.name = f"{PREFIX}{scoring}-{digest.hexdigest()[:20]}"

    def ensure(self) -> None:
        """Builds the index unless the server holds all of it."""
        indices = self._client.indices
        if indices.exists(index=self.name):
            if self._client.count(index=self.name)["count"] == len(self._documents):
                return
            indices.delete(index=self.name)
        note(f"Indexing {len(self._documents):,} documents as {self.name}.")
        settings = {
            "number_of_shards": 1,
            "refresh_interval": -1,
            "similarity": {"default": _SIMILARITIES[self._scoring]},
        }
        fields = {
            "terms": {"type": "text", "analyzer": "whitespace", "index_options": "freqs"},
            "number": {"type": "integer"},
        }
        indices.create(
            index=self.name,
            body={"settings": settings, "mappings": {"_source": {"enabled": False}, "properties": fields}},
        )
        actions = (
            {"_index": self.name, "_id": number, "terms": terms, "number": number}
            for first, texts in self._documents.blocks()
            for number, terms in enumerate(term_lists(texts).list.join(" "), first)
        )
        helpers.bulk(
            self._client, progress(actions, "Indexing", unit="documents", total=len(self._documents)), max_retries=3
        )
        indices.refresh(index=self.name)
        indices.forcemerge(index=self.name, max_num_segments=1)
        indices.refresh(index=self.name)

    def search(self, queries: Sequence[Query], limit: int) -> list[Hits]:
        counts = term_counts([query.text for query in queries]).join(self._rarity, on="term")
        ranked = counts.sort(pl.col("count") * pl.col("rarity"), "term", descending=[True, False])
        telling = ranked.group_by("row").agg(pl.col("term", "count").head(QUERY_TERMS))
        terms = {row: (words, weights) for row, words, weights in telling.iter_rows()}

        def ask(first: int) -> list[Hits]:
            rows = range(first, min(first + _QUERIES_A_REQUEST, len(queries)))
            lines = [line for row in rows for line in ({}, _request(queries[row], *terms.get(row, ((), ())), limit))]
            return [_hits(response) for response in self._client.msearch(index=self.name, body=lines)["responses"]]

        with ThreadPoolExecutor(core_count()) as pool:
            firsts = range(0, len(queries), _QUERIES_A_REQUEST)
            return [
                hits
                for found in progress(pool.map(ask, firsts), "Searching", unit="requests", total=len(firsts))
                for hits in found
            ]


def _request(query: Query, terms: Sequence[str], counts: Sequence[int], limit: int) -> dict[str, Any]:
    """Terms go in as values, so nothing that a speaker said is read as query syntax.

    Lucene sums postings in one tight loop only for a flat query with no filter and no skipping. That is about four
    times as quick, so the date rule comes afterwards and every hit is counted.
    """
    pairs = list(zip(terms, counts, strict=True))
    once = {"match": {"terms": " ".join(term for term, count in pairs if count == 1)}}
    repeated = [{"term": {"terms": {"value": term, "boost": count}}} for term, count in pairs if count > 1]
    allowed = {
        "filter": {"range": {"number": {"lt": query.visible}}},
        "must_not": {"terms": {"number": list(query.excluded)}},
    }
    return {
        "query": {"bool": {"should": [once, *repeated]}},
        "post_filter": {"bool": allowed},
        "track_total_hits": True,
        "size": limit,
        "stored_fields": "_none_",
        "docvalue_fields": ["number"],
    }


def _hits(response: dict[str, Any]) -> Hits:
    if "error" in response or response["timed_out"] or response["_shards"]["failed"]:
        raise OpenSearchException(str(response.get("error", "a search came back incomplete")))
    found = sorted((-hit["_score"], hit["fields"]["number"][0]) for hit in response["hits"]["hits"])
    return Hits(
        np.array([number for _, number in found], np.int64), -np.array([score for score, _ in found], np.float32)
    )
