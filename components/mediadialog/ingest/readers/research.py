"""A host's notes and cuttings, in any form that we read, dated or not."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from mediadialog.corpus.records import Article
from mediadialog.ingest.containers.markdown import without_markdown
from mediadialog.ingest.context import Context
from mediadialog.ingest.dates import is_blank_date, read_date
from mediadialog.ingest.readers.articles import ARTICLE_COLUMNS, article_rows, read_article_file
from mediadialog.ingest.readers.captions import TIMING
from mediadialog.ingest.readers.documents import PAGE_SUFFIXES, is_from_npr, open_document, read_document
from mediadialog.ingest.readers.files import File
from mediadialog.ingest.readers.json_records import JSON_SUFFIXES
from mediadialog.ingest.readers.rows import TABLE_SUFFIXES
from mediadialog.ingest.readers.walking import Walk
from mediadialog.workspace.errors import InputError

_ALIASES = {
    **ARTICLE_COLUMNS.aliases,
    "title": (*ARTICLE_COLUMNS.aliases["title"], "source", "topic"),
    "text": ("text", "note", "notes", "fact", "quote", "summary", *ARTICLE_COLUMNS.aliases["text"][1:]),
}
_TABLES = [replace(ARTICLE_COLUMNS, aliases=_ALIASES, required=(key,), keep_others=True) for key in ("text", "title")]
_PROSE_WORDS = 5
_HEADING = re.compile(r"^[ \t]*#{1,6} +(.*)$", re.MULTILINE)
_BULLET = re.compile(r"^[ \t]*(?:[-*+•–>]|\d{1,2}[.)])[ \t]+(?:\[[ x]\] )?", re.MULTILINE)


def read_notes(paths: Sequence[Path], context: Context) -> Iterator[Article]:
    """`text` has an item or a paragraph on each line, unless its writer wrapped them."""
    walk = Walk(context.ledger, lambda file: _read_file(file, context), encoding=context.options.get("encoding"))
    return walk.over(paths)


def _read_file(file: File, context: Context) -> list[Article]:
    order = context.options.get("date_order")
    if file.suffix in (*TABLE_SUFFIXES, *JSON_SUFFIXES):
        return _read_records(file, context)
    if file.suffix in PAGE_SUFFIXES and is_from_npr(file):
        with suppress(InputError):  # else it is a transcript's page
            return list(read_article_file(file, ARTICLE_COLUMNS, order))
    document = open_document(file)
    if TIMING.search(document.text[: 1 << 14]):
        return _read_speech(file, context)
    fields = {key.lower(): value for key, value in document.fields.items()}
    title = fields.get("title") or next(iter(_HEADING.findall(document.text)), Path(file.name).name)
    lines = _BULLET.sub("\n ", _HEADING.sub("", document.text)).splitlines()
    text = "\n".join(" " * line.startswith(" ") + without_markdown(line.strip()) for line in lines)
    date = read_date(fields.get("date"), order, place=file.name)
    return [Article(file.id, " ".join(title.split()), text, date, fields.get("url"), file.name)]


def _read_records(file: File, context: Context) -> list[Article]:
    """Notes, or bare headlines, or an earlier interview."""
    errors = []
    for columns in _TABLES:
        try:
            rows = list(article_rows(file, columns, context.options.get("date_order")))
        except InputError as error:
            errors.append(error)
            continue
        context.ledger.notes[f"rows of {file.name} whose date is not a whole day, taken as undated"] += sum(
            not article.date and not is_blank_date(cells.get("date")) for article, cells in rows
        )
        return [_with_all_prose(article, cells, file) for article, cells in rows]
    with suppress(InputError):
        return _read_speech(file, context)
    raise errors[0]


def _with_all_prose(article: Article, cells: Mapping[str, Any], file: File) -> Article:
    """People keep what they know under any heading."""
    others = (cell for key, cell in cells.items() if key not in _ALIASES and isinstance(cell, str))
    text = "\n ".join(filter(None, [article.text, *(cell for cell in others if len(cell.split()) >= _PROSE_WORDS)]))
    url = article.url if article.url and "." in article.url else None  # a linked cell holds only its caption
    return article._replace(title=article.title or Path(file.name).name, text=text or article.title, url=url)


def _read_speech(file: File, context: Context) -> list[Article]:
    return [
        Article(
            heading.id, heading.title or heading.id, " ".join(line.text for line in lines), heading.date, heading.url
        )
        for heading, lines, *_ in read_document(file, context)
    ]
