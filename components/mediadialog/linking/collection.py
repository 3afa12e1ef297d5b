"""A user's articles, indexed with no workspace. The index of a large collection is kept for the next run."""

import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import polars as pl

from mediadialog.corpus.records import Article, DateOrder
from mediadialog.corpus.store import write_articles
from mediadialog.ingest.ledger import Ledger
from mediadialog.ingest.readers.articles import read_articles
from mediadialog.retrieval.documents import Documents
from mediadialog.retrieval.embedded import EmbeddedIndex, build_embedded
from mediadialog.workspace.errors import InputError
from mediadialog.workspace.frames import read_frame, scan_frame
from mediadialog.workspace.kept import keep, key_of
from mediadialog.workspace.outputs import read_json, write_json
from mediadialog.workspace.paths import cache_folder
from mediadialog.workspace.progress import note, progress
from mediadialog.workspace.tables import write_table

_LEAD_WORDS, _TITLE_WORDS = 50, 15


class Collection:
    """Articles by date, the undated first. Only the lead of a `text` is kept, or long bodies would match everything."""

    def __init__(self, folder: Path) -> None:
        self.documents, self.index = Documents(folder / "documents.parquet"), EmbeddedIndex(folder)
        self.articles = read_frame(self.documents.path, ["title", "text", "byline", "date", "url"])


def index_articles(articles: Iterable[Article], folder: Path, ledger: Ledger) -> None:
    path = folder / "documents.parquet"
    write_articles(path, articles)
    read = scan_frame(path).with_columns(_opening("text", _LEAD_WORDS)).collect(engine="streaming")
    worded = read.filter(pl.concat_str("title", "text").str.contains(r"\w"))
    # Two copies would share one probability.
    kept = worded.unique(["title", "text", "date"], keep="first", maintain_order=True)
    ledger.notes["articles with no words, left out"] = len(read) - len(worded)
    ledger.notes["repeated articles, left out"] = len(worded) - len(kept)
    ledger.notes["articles with no readable date, which any episode may be about"] = kept["date"].null_count()
    title = pl.when(pl.col("title") == "").then(_opening("text", _TITLE_WORDS)).otherwise("title")
    write_table(path, kept.with_columns(title=title).sort("date", maintain_order=True).to_arrow())
    build_embedded(Documents(path), "bm25", folder)
    write_json(folder / "notes.json", ledger.summary())


def _opening(column: str, words: int) -> pl.Expr:
    return pl.col(column).str.slice(0, 20 * words).str.extract_all(r"\S+").list.head(words).list.join(" ")


def open_collection(paths: Sequence[Path], order: DateOrder | None) -> Collection:
    with _indexed(paths, order) as folder:
        collection, notes = Collection(folder), read_json(folder / "notes.json")
    if collection.articles.is_empty():
        names = ", ".join(map(str, paths)) or "an empty list"
        raise InputError(" ".join([f"No article was found in {names}. Give a table with a title column.", *notes[:5]]))
    for line in notes:
        note(line)
    return collection


@contextmanager
def _indexed(paths: Sequence[Path], order: DateOrder | None) -> Iterator[Path]:
    key = key_of(paths, ("ingest", "corpus", "retrieval", "linking"), order)
    kept = cache_folder() / "articles" / key if key else None
    if kept and kept.is_dir():
        with suppress(OSError):
            kept.touch()
        yield kept
        return
    with tempfile.TemporaryDirectory() as scratch:
        ledger = Ledger()
        articles = read_articles(paths, ledger, order, needs_dates=False)
        index_articles(progress(articles, "Indexing", unit="articles"), Path(scratch), ledger)
        if kept:
            with suppress(OSError):  # linking needs no copy, and another run may just have made it
                keep(Path(scratch), kept)
        yield Path(scratch)
