"""A crawl: from listings to stories, and from the kept pages to the pipeline's raw material."""

import datetime
import gzip
import html
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from urllib.parse import urljoin, urlsplit

import httpx

from mediadialog.corpus.stories import story_id
from mediadialog.ingest.config import CrawlConfig
from mediadialog.ingest.readers.npr_pages import NprPage
from mediadialog.ingest.scraper.client import PoliteClient, Skipped, Unavailable
from mediadialog.ingest.scraper.listings import (
    Entry,
    entries_in_file,
    entries_in_page,
    entry_at,
    period_of_sitemap,
    program_key,
)
from mediadialog.ingest.scraper.pages import PageStore, open_pages
from mediadialog.workspace.errors import InputError, ServiceError
from mediadialog.workspace.progress import note, progress

_DEEPEST_LISTING = 3
_MOST_FAILURES_IN_A_ROW = 5
_PAUSE = "paused-until"
# A listing of days this long past no longer changes, so its kept copy serves.
_SETTLED = datetime.timedelta(days=30)


def crawl(config: CrawlConfig, store: Path, folder: Path) -> Counter[str]:
    """Fetches what `store` lacks, then writes every kept page that the settings want into `folder`."""
    with httpx.Client(timeout=60) as http, open_pages(store) as pages:
        client = PoliteClient(http, config, paused_until=float(pages.get(_PAUSE) or 0))
        crawler = _Crawler(config, client, pages)
        try:
            crawler.fetch_all()
        finally:  # a pause that the site asked for binds the next run too
            pages.put(_PAUSE, "", str(client.paused_until).encode())
        crawler.export(folder)
    for outcome, count in sorted(crawler.counts.items()):
        note(f"{outcome}: {count:,}")
    if not any(folder.iterdir()):
        raise InputError("The crawl found no transcript or article. Check its start, programs, since and until.")
    return crawler.counts


class _Crawler:
    def __init__(self, config: CrawlConfig, client: PoliteClient, pages: PageStore) -> None:
        self._config, self._client, self._pages = config, client, pages
        self._programs = {program_key(program) for program in config.programs}
        self._seen: set[str] = set()
        self._failures_in_a_row = 0
        self.counts: Counter[str] = Counter()

    def fetch_all(self) -> None:
        for number, (story, entry) in enumerate(
            progress(self._stories(self._starts(), 0), "Crawling", unit="stories"), 1
        ):
            self._fetch_story(story, entry)
            if number == self._config.limit:
                break

    def _starts(self) -> Iterator[Entry]:
        for start in self._config.start:
            for entry in [entry_at(start)] if "://" in start else entries_in_file(Path(start)):
                self._client.add_site(entry.url)
                yield entry

    def _stories(self, entries: Iterable[Entry], depth: int) -> Iterator[tuple[str, Entry]]:
        for entry in entries:
            story = None if "/programs/" in entry.url else story_id(entry.url)
            period = period_of_sitemap(entry.url) or (entry.date, entry.date)
            if (story or entry.url) in self._seen or not self._wanted(*period, entry.program):
                continue
            self._seen.add(story or entry.url)
            if story:
                yield story, entry
            elif depth < _DEEPEST_LISTING and (not depth or ".xml" in entry.url or "/programs/" in entry.url):
                yield from self._stories(self._listed(entry, last_day=period[1]), depth + 1)
            else:
                self.counts["links that are not stories"] += 1

    def _listed(self, listing: Entry, *, last_day: datetime.date | None) -> list[Entry]:
        key, settled = f"listing/{listing.url}", last_day and last_day < datetime.date.today() - _SETTLED
        if settled and (kept := self._pages.get(key)):
            content: bytes | None = kept
        elif (content := self._fetch(listing.url, "listings")) and settled:
            self._pages.put(key, listing.url, content)
        try:
            return entries_in_page(listing, content) if content else []
        except Skipped as reason:
            self.counts[f"listings {reason}"] += 1
            return []

    def _fetch_story(self, story: str, entry: Entry) -> None:
        if entry.program:
            self._pages.put(f"program/{story}", entry.url, entry.program.encode())
        # A story's own address may have a query, which robots.txt bars; this one never does.
        site = "https://www.npr.org" if urlsplit(entry.url).hostname in ("npr.org", "text.npr.org") else entry.url
        if not self._pages.has(f"transcripts/{story}"):
            url = urljoin(site, f"/transcripts/{story}")
            content = self._fetch(url, "transcripts")
            if content and _page(content).transcript(story):
                self._pages.put(f"transcripts/{story}", url, content)
            elif content:
                self.counts["stories with no transcript yet"] += 1
        wants_article = self._config.articles and not re.search(r"/transcripts?/", entry.url)
        page = entry.url.partition("?")[0] if entry.date else entry.url
        if wants_article and not self._pages.has(f"articles/{story}") and (content := self._fetch(page, "articles")):
            self._pages.put(f"articles/{story}", page, content)

    def _fetch(self, url: str, what: str) -> bytes | None:
        try:
            content = self._client.get(url)
        except (Skipped, httpx.InvalidURL) as reason:
            self.counts[f"{what} {reason}"] += 1
            self._failures_in_a_row += isinstance(reason, Unavailable)
            if self._failures_in_a_row >= _MOST_FAILURES_IN_A_ROW:
                raise ServiceError(
                    f"The site keeps failing: {url} {reason}. Run again later; the crawl resumes.", passing=True
                ) from None
            return None
        self._failures_in_a_row = 0
        self.counts[f"{what} fetched"] += 1
        return content

    def _wanted(self, first: datetime.date | None, last: datetime.date | None, program: str | None) -> bool:
        """False only for what is known to lie outside the settings."""
        since, until = self._config.since, self._config.until
        outside = (since and last and last < since) or (until and first and first > until)
        return not outside and not (self._programs and program and program_key(program) not in self._programs)

    def export(self, folder: Path) -> None:
        """Feeds forget their old stories, so the store, and not the latest listing, says what the corpus is."""
        for key in (*self._pages.keys("transcripts/"), *self._pages.keys("articles/") * self._config.articles):
            kind, story = key.split("/")
            content = self._pages.get(key) or b""
            page = _page(content)
            listed = (self._pages.get(f"program/{story}") or b"").decode()
            program = page.program or listed
            if kind == "articles" and not page.article(story):
                self.counts["story pages with no text"] += 1
            elif kind == "transcripts" and self._programs and not program:
                self.counts["transcripts of an unknown programme, left out"] += 1
            elif self._wanted(page.date, page.date, program if kind == "transcripts" else None):
                if listed and not page.program:  # only the listing knew, so the exported page is told
                    name = listed.replace("-", " ").title() if listed.islower() else listed
                    content += f'<meta name="program" content="{html.escape(name)}">'.encode()
                (folder / kind).mkdir(exist_ok=True)
                (folder / kind / f"{story}.html.gz").write_bytes(gzip.compress(content, 4, mtime=0))
                self.counts[f"{kind} in the corpus"] += 1


def _page(content: bytes) -> NprPage:
    return NprPage(content.decode(errors="replace"), "a crawled page")
