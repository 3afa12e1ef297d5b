"""The one tokenizer that both engines index and query with."""

from collections.abc import Sequence
from pathlib import Path

import polars as pl

from mediadialog.retrieval.documents import Documents
from mediadialog.workspace.tables import write_table

_STOP_WORDS = frozenset(
    """a an and are as at be but by for if in into is it no not of on or such that the their then there these
    they this to was will with""".split()  # noqa: SIM905 - Lucene's English list
)


def term_lists(texts: Sequence[str] | pl.Series) -> pl.Series:
    """Lower-case words of two or more characters, for each text."""
    words = pl.col("text").str.to_lowercase().str.extract_all(r"\w{2,40}")
    kept = words.list.filter(~pl.element().is_in(sorted(_STOP_WORDS)))
    return (
        pl.DataFrame({"text": pl.Series(texts, dtype=pl.String)})
        .lazy()
        .select(kept)
        .collect(engine="streaming")
        .to_series()
    )


def term_counts(texts: Sequence[str] | pl.Series) -> pl.DataFrame:
    """Rows of (row, term, count), where `row` numbers the texts."""
    terms = pl.DataFrame({"term": term_lists(texts)}).with_row_index("row")
    return terms.lazy().explode("term").drop_nulls().group_by("row", "term").len("count").collect()


def write_term_counts(documents: Documents, folder: Path) -> None:
    """Stores how many documents hold each term, by which a long query is cut down."""
    holding = pl.DataFrame(schema={"term": pl.String, "documents": pl.UInt32})
    for _, texts in documents.blocks():
        block = term_counts(texts).group_by("term").len("documents")
        holding = pl.concat([holding, block]).group_by("term").sum()
    write_table(folder / "terms.parquet", holding.sort("term").to_arrow())
