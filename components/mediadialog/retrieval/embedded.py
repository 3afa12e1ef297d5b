"""The in-process index: a matrix of term weights, searched by products with many queries at once."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray
from safetensors.numpy import load_file, save_file
from scipy import sparse
from threadpoolctl import threadpool_limits

from mediadialog.retrieval.config import Scoring
from mediadialog.retrieval.days import read_days
from mediadialog.retrieval.documents import BLOCK, Documents
from mediadialog.retrieval.recency import freshness
from mediadialog.retrieval.search import Hits, Query
from mediadialog.retrieval.terms import term_counts
from mediadialog.workspace.frames import read_frame
from mediadialog.workspace.processes import core_count
from mediadialog.workspace.tables import write_table

K1, B = 1.2, 0.75
# Where a term is in this share of all (query, document) pairs, a dense product beats a sparse one.
_DENSE_SHARE = 0.004
_MOST_DENSE_TERMS = 4096
_QUERY_CHUNK = 256


def build_embedded(documents: Documents, scoring: Scoring, folder: Path) -> None:
    terms = pl.DataFrame(schema={"term": pl.String, "column": pl.UInt32})
    blocks = []
    for _, texts in documents.blocks():
        counts = term_counts(texts)
        new = counts.select("term").unique().join(terms, on="term", how="anti").sort("term")
        terms = pl.concat([terms, new.with_row_index("column", len(terms)).select("term", "column")])
        blocks.append(_count_matrix(counts, terms, len(texts)))
    for block in blocks:
        block.resize((block.shape[0], len(terms)))
    matrix = sparse.vstack(blocks, format="csr") if blocks else sparse.csr_array((0, 0), dtype=np.float32)
    del blocks
    _weigh(matrix, scoring)
    save_file({"data": matrix.data, "indices": matrix.indices, "indptr": matrix.indptr}, folder / "weights.safetensors")
    write_table(folder / "terms.parquet", terms.to_arrow())


def _count_matrix(counts: pl.DataFrame, terms: pl.DataFrame, rows: int) -> sparse.csr_array:
    known = counts.join(terms, on="term")
    row, column = (known[name].to_numpy().astype(np.int32) for name in ("row", "column"))
    return sparse.csr_array((known["count"].to_numpy().astype(np.float32), (row, column)), shape=(rows, len(terms)))


def _weigh(matrix: sparse.csr_array, scoring: Scoring) -> None:
    """Turns counts into Lucene's weights, in place."""
    if not matrix.nnz:
        return
    total, lengths = matrix.shape[0], matrix.sum(axis=1)
    holding = np.bincount(matrix.indices, minlength=matrix.shape[1])
    if scoring == "bm25":
        rarity = np.log1p((total - holding + 0.5) / (holding + 0.5))
        damping = (K1 * (1 - B + B * lengths / lengths.mean())).astype(np.float32)
        matrix.data /= matrix.data + np.repeat(damping, np.diff(matrix.indptr))
    else:
        rarity = np.log((total + 1) / (holding + 1)) + 1
        matrix.data = np.sqrt(matrix.data / np.repeat(lengths, np.diff(matrix.indptr)))
    matrix.data *= rarity.astype(np.float32)[matrix.indices]


@dataclass
class _Chunk:
    """Some queries of nearby dates, and their best documents so far."""

    queries: list[Query]
    common: NDArray[np.float32]
    rare: sparse.csr_array
    documents: NDArray[np.int64]
    scores: NDArray[np.float32]
    days: NDArray[np.int32]
    recency: float

    def scan(self, first: int, common: NDArray[np.float32], rare: sparse.csr_array) -> None:
        start = next(row for row, query in enumerate(self.queries) if query.visible > first)
        width = min(self.queries[-1].visible - first, rare.shape[1])
        scores = (self.rare[start:] @ rare).toarray()[:, :width]
        scores += self.common[start:] @ common[:, :width]
        if self.recency:
            dates, counts = np.unique(self.days[first : first + width], return_counts=True)
            ages = np.array([query.day for query in self.queries[start:]])[:, None] - dates
            scores *= freshness(ages, self.recency).repeat(counts, axis=1)
        for row, query in zip(scores, self.queries[start:], strict=True):
            row[query.visible - first :] = 0
            if query.excluded:
                row[[number - first for number in query.excluded if 0 <= number - first < width]] = 0
        self._keep_best(start, first, scores)

    def _keep_best(self, start: int, first: int, scores: NDArray[np.float32]) -> None:
        limit = self.scores.shape[1]
        # Only what beats a query's worst hit so far can enter, which is little unless the block is first or fresh.
        floor = self.scores[start:, -1:].copy()
        crowded = np.count_nonzero(scores > floor, axis=1) > limit
        if crowded.any():
            floor[crowded] = np.nextafter(np.partition(scores[crowded], -limit)[:, -limit, None], 0)
        rows, columns = np.nonzero(scores > floor)
        held = np.arange(len(scores)).repeat(limit)
        merged_scores = np.concatenate([self.scores[start:].ravel(), scores[rows, columns]])
        merged_documents = np.concatenate([self.documents[start:].ravel(), columns + first])
        merged_rows = np.concatenate([held, rows])
        order = np.lexsort((-merged_scores, merged_rows))  # stable, so ties keep document order
        best = order[np.searchsorted(merged_rows[order], held[::limit])[:, None] + np.arange(limit)]
        self.scores[start:], self.documents[start:] = merged_scores[best], merged_documents[best]


class EmbeddedIndex:
    def __init__(self, folder: Path) -> None:
        self._terms = read_frame(folder / "terms.parquet")
        self._days = read_days(folder / "documents.parquet")
        arrays = load_file(folder / "weights.safetensors")
        shape = (len(arrays["indptr"]) - 1, len(self._terms))
        self._weights = sparse.csr_array((arrays["data"], arrays["indices"], arrays["indptr"]), shape=shape)
        self._share = np.bincount(self._weights.indices, minlength=shape[1]) / max(shape[0], 1)

    def search(self, queries: Sequence[Query], limit: int, recency: float = 0) -> list[Hits]:
        if not queries:
            return []
        order = sorted(range(len(queries)), key=lambda index: queries[index].visible)
        ordered = [queries[index] for index in order]
        counts = _count_matrix(term_counts([query.text for query in ordered]), self._terms, len(ordered))
        asked = np.bincount(counts.indices, minlength=counts.shape[1]) / len(ordered)
        by_work = np.argsort(-asked * self._share, kind="stable")[: np.count_nonzero(asked)]
        dense = min(int(np.count_nonzero(asked * self._share > _DENSE_SHARE)), _MOST_DENSE_TERMS)
        dense = dense if len(ordered) >= 32 else 0
        counts = counts[:, by_work]
        chunks = []
        for start in range(0, len(ordered), _QUERY_CHUNK):
            part = counts[start : start + _QUERY_CHUNK]
            empty = np.zeros((part.shape[0], limit), np.float32)
            chunks.append(
                _Chunk(
                    ordered[start : start + _QUERY_CHUNK],
                    part[:, :dense].toarray(),
                    part[:, dense:],
                    empty.astype(np.int64),
                    empty,
                    self._days,
                    recency,
                )
            )

        def prepare(first: int) -> tuple[int, NDArray[np.float32], sparse.csr_array]:
            block = self._weights[first : first + BLOCK][:, by_work].T.tocsr()
            return first, block[:dense].toarray(), block[dense:]

        cores, firsts = core_count(), range(0, ordered[-1].visible, BLOCK)
        with threadpool_limits(1), ThreadPoolExecutor(cores) as pool:
            for offset in range(0, len(firsts), cores):
                blocks = list(pool.map(prepare, firsts[offset : offset + cores]))

                def scan(
                    chunk: _Chunk, blocks: list[tuple[int, NDArray[np.float32], sparse.csr_array]] = blocks
                ) -> None:
                    for block in blocks:
                        if chunk.queries[-1].visible > block[0]:
                            chunk.scan(*block)

                list(pool.map(scan, reversed(chunks)))
        found = [
            Hits(documents[scores > 0], scores[scores > 0])
            for chunk in chunks
            for documents, scores in zip(chunk.documents, chunk.scores, strict=True)
        ]
        return [found[place] for place in np.argsort(order)]
