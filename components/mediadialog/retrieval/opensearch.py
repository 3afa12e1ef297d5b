"""The index on an OpenSearch server."""

import hashlib
import math
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from opensearchpy import OpenSearch, helpers
from opensearchpy.exceptions import OpenSearchException, RequestError, TransportError

from mediadialog.retrieval.config import RetrievalConfig, Scoring
from mediadialog.retrieval.connection import connect
from mediadialog.retrieval.documents import Documents
from mediadialog.retrieval.search import Hits, Index, Query
from mediadialog.retrieval.server import local_server
from mediadialog.retrieval.terms import term_counts, term_lists
from mediadialog.workspace.frames import read_frame
from mediadialog.workspace.processes import core_count
from mediadialog.workspace.progress import note, progress

PREFIX = "mediadialog-"
QUERY_TERMS = 1000  # its most telling ones, since a query may have 1,024 clauses
_QUERIES_A_REQUEST = 16
_FIELDS = {
    "terms": {"type": "text", "analyzer": "whitespace", "index_options": "freqs"},
    "number": {"type": "integer"},
    "day": {"type": "integer"},
}
_FRESHNESS = "_score * Math.pow(1 + Math.abs(params.day - doc['day'].value), -params.recency)"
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


@contextmanager
def served_index(folder: Path, documents: Documents, config: RetrievalConfig, *, owner: Path) -> Iterator[Index]:
    private = config.engine == "opensearch"
    with local_server(owner) if private else nullcontext(config.engine) as url, connect(url, trusted=private) as client:
        index = OpenSearchIndex(client, documents, config.scoring, folder)
        index.ensure()
        if private:  # no one else has this server while we hold it
            for outdated in client.indices.get(index=f"{PREFIX}*").keys() - {index.name}:
                client.indices.delete(index=outdated)
        yield index


class OpenSearchIndex:
    """Named after its content, so that workspaces and experiments can share a server."""

    def __init__(self, client: OpenSearch, documents: Documents, scoring: Scoring, folder: Path) -> None:
        self._client, self._documents, self._scoring = client, documents, scoring
        terms = read_frame(folder / "terms.parquet")
        self._rarity = terms.select("term", rarity=math.log(len(documents) + 1) - pl.col("documents").log())
        with documents.path.open("rb") as stored:
            digest = hashlib.file_digest(stored, "sha256")
        digest.update((folder / "terms.parquet").read_bytes())
        digest.update(repr(_FIELDS).encode())
        self.name = f"{PREFIX}{scoring}-{digest.hexdigest()[:20]}"

    def ensure(self) -> None:
        """Adds what the server lacks. An index with too few documents is kept, since another run may be filling it."""
        indices = self._client.indices
        if indices.exists(index=self.name) and not self._has_our_fields():
            indices.delete(index=self.name, ignore=404)
        if not indices.exists(index=self.name):
            self._create()
        if self._count() != len(self._documents):
            self._fill()
            if self._count() != len(self._documents) or not self._has_our_fields():
                raise OpenSearchException(f"{self.name} was changed or deleted while it was being filled")

    def _has_our_fields(self) -> bool:
        """A write to a deleted index makes the server create another, which would split and score terms otherwise."""
        mappings = self._client.indices.get_mapping(index=self.name)[self.name]["mappings"]
        return mappings.get("properties", {}).get("terms", {}).get("analyzer") == _FIELDS["terms"]["analyzer"]

    def _count(self) -> int:
        return self._client.count(index=self.name)["count"]

    def _create(self) -> None:
        settings = {
            "number_of_shards": 1,
            "refresh_interval": -1,
            "similarity": {"default": _SIMILARITIES[self._scoring]},
        }
        body = {"settings": settings, "mappings": {"_source": {"enabled": False}, "properties": _FIELDS}}
        try:
            self._client.indices.create(index=self.name, body=body)
        except RequestError as error:
            if error.error != "resource_already_exists_exception":
                raise

    def _fill(self) -> None:
        """A document that is there already stays (409). Replaced, it would count twice in the terms' weights."""
        total, indices = len(self._documents), self._client.indices
        note(f"Indexing {total:,} documents as {self.name}.")
        days = self._documents.days.tolist()
        actions = (
            {"_op_type": "create", "_index": self.name, "_id": n, "terms": terms, "number": n, "day": days[n]}
            for first, texts in self._documents.blocks()
            for n, terms in enumerate(term_lists(texts).list.join(" "), first)
        )
        shown = progress(actions, "Indexing", unit="documents", total=total)
        helpers.bulk(self._client, shown, max_retries=3, ignore_status=409, stats_only=True)
        indices.refresh(index=self.name)
        indices.forcemerge(index=self.name, max_num_segments=1)
        indices.refresh(index=self.name)

    def search(self, queries: Sequence[Query], limit: int, recency: float = 0) -> list[Hits]:
        counts = term_counts([query.text for query in queries]).join(self._rarity, on="term")
        ranked = counts.sort(pl.col("count") * pl.col("rarity"), "term", descending=[True, False])
        telling = ranked.group_by("row").agg(pl.col("term", "count").head(QUERY_TERMS))
        terms = {row: (words, weights) for row, words, weights in telling.iter_rows()}

        def ask(first: int) -> list[Hits]:
            rows = range(first, min(first + _QUERIES_A_REQUEST, len(queries)))
            requests = (_request(queries[row], *terms.get(row, ((), ())), limit, recency) for row in rows)
            lines = [line for request in requests for line in ({}, request)]
            return [_hits(response) for response in self._client.msearch(index=self.name, body=lines)["responses"]]

        with ThreadPoolExecutor(core_count()) as pool:
            firsts = range(0, len(queries), _QUERIES_A_REQUEST)
            return [
                hits
                for found in progress(pool.map(ask, firsts), "Searching", unit="requests", total=len(firsts))
                for hits in found
            ]


def _request(query: Query, terms: Sequence[str], counts: Sequence[int], limit: int, recency: float) -> dict[str, Any]:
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
    matching = {"bool": {"should": [once, *repeated]}}
    script = {"source": _FRESHNESS, "params": {"day": query.day, "recency": recency}}
    return {
        "query": {"script_score": {"query": matching, "script": script}} if recency else matching,
        "post_filter": {"bool": allowed},
        "track_total_hits": True,
        "size": limit,
        "stored_fields": "_none_",
        "docvalue_fields": ["number"],
    }


def _hits(response: dict[str, Any]) -> Hits:
    if "error" in response:
        raise TransportError(response["status"], str(response["error"]), None)
    if response["timed_out"] or response["_shards"]["failed"]:
        raise OpenSearchException("a search came back incomplete")
    found = sorted((-hit["_score"], hit["fields"]["number"][0]) for hit in response["hits"]["hits"])
    return Hits(
        np.array([number for _, number in found], np.int64), -np.array([score for score, _ in found], np.float32)
    )
