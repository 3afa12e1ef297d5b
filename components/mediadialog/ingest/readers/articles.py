"""Dated articles, from tables or saved story pages."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from mediadialog.corpus.records import Article, DateOrder
from mediadialog.ingest.dates import evident_order, read_date
from mediadialog.ingest.ledger import Ledger
from mediadialog.ingest.readers.documents import PAGE_SUFFIXES
from mediadialog.ingest.readers.files import File
from mediadialog.ingest.readers.json_records import table_rows
from mediadialog.ingest.readers.rows import Columns, cell_text
from mediadialog.ingest.readers.walking import Walk
from mediadialog.workspace.errors import InputError

ARTICLE_COLUMNS = Columns(
    aliases={
        "title": ("title", "headline"),
        "date": ("date", "published", "publication date", "publish date", "published at", "pub date"),
        "text": ("text", "body", "content original", "content", "article", "full text"),
        "url": ("url", "link"),
        "byline": ("byline", "author", "authors", "reporter"),
        "id": ("id", "article id"),
    },
    required=("title", "date"),
)
_PERHAPS_UNDATED = replace(ARTICLE_COLUMNS, required=("title",))


def read_articles(
    paths: Sequence[Path], ledger: Ledger, order: DateOrder | None = None, *, needs_dates: bool = True
) -> Iterator[Article]:
    columns = ARTICLE_COLUMNS if needs_dates else _PERHAPS_UNDATED
    return Walk(ledger, lambda file: read_article_file(file, columns, order)).over(paths)


def read_article_file(file: File, columns: Columns, order: DateOrder | None) -> Iterator[Article]:
    if file.suffix in PAGE_SUFFIXES:
        return iter([_story(file)])
    return (article for article, _ in article_rows(file, columns, order))


def article_rows(file: File, columns: Columns, order: DateOrder | None) -> Iterator[tuple[Article, dict[str, Any]]]:
    """Each with the cells that it was made from."""
    checked_whole_column = order is not None
    for number, (place, cells, _) in enumerate(table_rows(file, columns), 1):
        try:
            date = read_date(cells.get("date"), order, place=place)
        except InputError:
            if checked_whole_column:
                raise
            order = evident_order(row.cells.get("date") for row in table_rows(file, columns))
            date, checked_whole_column = read_date(cells.get("date"), order, place=place), True
        url = cell_text(cells.get("url")) or None
        title = " ".join(cell_text(cells.get("title")).split())
        identifier = url or f"{file.stem}#{cell_text(cells.get('id')) or number}"
        text, byline = cell_text(cells.get("text")), cell_text(cells.get("byline"))
        yield Article(identifier, title, text, date, url, file.name, byline), cells


def _story(file: File) -> Article:
    from mediadialog.ingest.readers.npr_pages import NprPage

    article = NprPage(file.text(), file.name).article(file.stem)
    if article is None:
        raise InputError(f"{file.name} holds no NPR story text. Save the story's own page instead.")
    return article
