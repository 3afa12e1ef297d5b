"""Finding stories: in sitemaps, feeds, rundown pages and the user's own lists."""

import datetime
import gzip
import io
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urljoin
from xml.etree import ElementTree

from selectolax.lexbor import LexborHTMLParser

from mediadialog.corpus.stories import date_in_url
from mediadialog.ingest.dates import read_date
from mediadialog.ingest.readers.files import LARGEST_DOCUMENT, File, opened
from mediadialog.ingest.readers.rows import TABLE_SUFFIXES, Columns, cell_text, read_rows
from mediadialog.ingest.scraper.client import Skipped

_STORY_LINKS = "#storylist article.story h1 > a, .rundown-segment__title > a, article.item .title > a, a.topic-title"
_RUNDOWN_LINKS = ".program-show__title > a"
_HALF_YEAR = re.compile(r"01-(Jan|Jul)-(\d\d)\.xml")
_LIST_COLUMNS = Columns(aliases={"url": ("url", "link"), "program": ("program", "programme")}, required=("url",))


class Entry(NamedTuple):
    """A story, or else another listing, with what is known before fetching it."""

    url: str
    program: str | None = None
    date: datetime.date | None = None


def program_key(name: str) -> str:
    """Equal for `News & Notes` and `news-and-notes`."""
    return "".join(re.findall(r"[a-z0-9]+", name.lower().replace("&", "and")))


def entry_at(url: str, program: str | None = None, date: datetime.date | None = None) -> Entry:
    named = re.search(r"/programs/([\w-]+)", url)
    return Entry(url, program or (named[1] if named else None), date_in_url(url) or date)


def period_of_sitemap(url: str) -> tuple[datetime.date, datetime.date] | None:
    """NPR names each sitemap after a half-year. Which end the date marks is not documented, so both are allowed."""
    match = _HALF_YEAR.search(url)
    if not match:
        return None
    day = datetime.datetime.strptime(f"{match[1]} {match[2]}", "%b %y").date()
    return day - datetime.timedelta(days=185), day + datetime.timedelta(days=185)


def entries_in_page(listing: Entry, content: bytes) -> list[Entry]:
    if content.startswith(b"\x1f\x8b"):
        content = gzip.GzipFile(fileobj=io.BytesIO(content)).read(LARGEST_DOCUMENT)
    if not re.search(rb"<(?:urlset|sitemapindex|rss|feed)\b", content[:2048]):
        links = LexborHTMLParser(content).css(f"{_STORY_LINKS}, {_RUNDOWN_LINKS}")
        return [entry_at(urljoin(listing.url, link.attributes.get("href") or ""), listing.program) for link in links]
    try:
        root = ElementTree.fromstring(content.lstrip())
    except ElementTree.ParseError:
        raise Skipped("not well-formed XML") from None
    entries = [entry_at((loc.text or "").strip()) for loc in root.iterfind("./*/{*}loc")]
    for item in (*root.iterfind(".//item"), *root.iterfind("{*}entry")):
        if (link := item.find("{*}link")) is not None:
            date = read_date(item.findtext("pubDate"), "mdy", place=listing.url)
            entries.append(entry_at(link.get("href") or (link.text or "").strip(), date=date))
    return entries


def entries_in_file(path: Path) -> Iterator[Entry]:
    """A table with a url column and perhaps a program column, or text with an address on each line."""
    file = File.at(path)
    with opened(file):
        if file.suffix in TABLE_SUFFIXES:
            for _, cells, _ in read_rows(file, _LIST_COLUMNS):
                if url := cell_text(cells.get("url")):
                    yield entry_at(url, cell_text(cells.get("program")) or None)
        else:
            yield from map(entry_at, re.findall(r"(?m)^\s*(https?://\S+)", file.text()))
