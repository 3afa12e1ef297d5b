import json
import subprocess
import tempfile
from collections import Counter
from itertools import pairwise
from pathlib import Path
from types import SimpleNamespace

import pytest

import mediadialog
from mediadialog.ingest.config import CrawlConfig
from mediadialog.ingest.ledger import Ledger
from mediadialog.ingest.readers.articles import read_articles
from mediadialog.ingest.scraper import client
from mediadialog.ingest.scraper.crawl import crawl
from mediadialog.workspace.processes import scripts_folder
from tests.loopback import serve, wait_until
from tests.tiny import cli

STORIES = {"100001": "2020/01/05", "nx-s1-100002": "2020/02/06", "100003": "2021/03/07"}
TURNS = [("Oda McKay", "The bridge is shut. Why?"), ("Al Roy", "Rust. Lots of it."), ("Oda McKay", "Thanks.")]


def transcript_page(story, program="Morning Ledger"):
    audio = json.dumps({"program": program})
    return f"""<html><head><meta name="date" content="{STORIES[story].replace("/", "-")}">
    <link rel="canonical" href="https://radio.example.org/{STORIES[story]}/{story}/bridge">
    </head><body class="no-transcript">
    <time datetime="P3M,24S">3:24</time><h1 class="transcript"><span class="ltarrow">&lt; </span>Bridge {story}</h1>
    <div data-audio='{audio}'></div>
    <div class="transcript storytext"><b class="icn-story-transcript-wrap">Transcript</b>
    <p>ODA MCKAY, HOST: <p><p>The bridge is shut.<br>Why?<p><p>(SOUNDBITE OF TRAFFIC)
    <p><p>AL ROY, BYLINE: Rust.<p><p>Lots of it.
    <p><p>MCKAY: Thanks.<p class="disclaimer">All rights reserved.</p></div></body></html>"""


STORY_PAGE = """<meta name="date" content="Sun, 05 Jan 2020 09:00:00 -0500">
<div class="storytitle"><h1>Bridge shut</h1></div>
<div id="storytext"><div class="bucketwrap"><p>A photo</p></div>
<p>It is shut.</p><aside><p>Advert</p></aside><p>For now.</p></div>"""


@pytest.fixture
def site():
    with serve() as site:
        paths = [f"/{date}/{story}/bridge" for story, date in STORIES.items()]
        urls = "".join(
            f"<url><loc>{site.url}{path}</loc></url>" for path in [*paths, "/2020/01/05/666666/barred", "/about"]
        )
        site.pages |= {
            "/robots.txt": "User-agent: *\nDisallow: /*?*\nDisallow: /*666666",
            "/index.xml": f'<sitemapindex xmlns="urn:x">'
            f"<sitemap><loc>{site.url}/map.xml</loc></sitemap></sitemapindex>",
            "/map.xml": f'<urlset xmlns="urn:x">{urls}</urlset>',
            "/rss.xml": f"<rss><channel><item><link>{site.url}{paths[0]}?ft=1</link></item></channel></rss>",
            "/programs/night-desk/2020/01/05/900/": '<div id="storylist"><article class="story">'
            f'<h1><a href="{paths[0]}">x</a></h1></article></div>',
            **{f"/transcripts/{story}": transcript_page(story) for story in STORIES},
            **dict.fromkeys(paths, STORY_PAGE),
        }
        yield site
        assert not [path for path in requested(site) if "?" in path or "666666" in path]


def requested(site):
    return Counter(path for path, _, _ in site.requests)


def run(site, start="/index.xml", **settings):
    folder = Path(tempfile.mkdtemp(dir="."))
    start = site.url + start if start.startswith("/") else start
    crawl(CrawlConfig(start=[start], **{"seconds_between_requests": 0.001} | settings), Path("pages.sqlite"), folder)
    return folder


def stories(folder):
    return {turn["episode"] for turn in mediadialog.convert(folder / "transcripts")}


def test_a_crawl_gives_turns_headings_and_articles(site):
    folder = run(site)
    turns = [turn for turn in mediadialog.convert(folder / "transcripts") if turn["episode"] == "100001"]
    assert [(turn["speaker"], turn["text"]) for turn in turns] == TURNS
    assert (turns[0]["title"], turns[0]["date"], turns[0]["program"]) == (
        "Bridge 100001",
        "2020-01-05",
        "Morning Ledger",
    )
    assert stories(folder) == set(STORIES)
    article = next(read_articles([folder / "articles"], Ledger()))
    assert (article.title, article.text, str(article.date)) == ("Bridge shut", "It is shut.\n\nFor now.", "2020-01-05")
    assert all(headers["User-Agent"].startswith("mediadialog/") for _, _, headers in site.requests)


def test_feeds_lists_and_rundowns(site):
    site.pages["/transcripts/100001"] = transcript_page("100001", program="")
    assert stories(run(site, "/rss.xml")) == {"100001"}
    folder = run(site, "/programs/night-desk/2020/01/05/900/", programs=["Night Desk"])
    assert {turn["program"] for turn in mediadialog.convert(folder / "transcripts")} == {"Night Desk"}
    Path("list.txt").write_text(f"# mine\n{site.url}/templates/story/story.php?storyId=100003\n")
    assert stories(run(site, "list.txt")) == {"100001", "100003"}


def test_dates_and_programmes_narrow_a_crawl(site):
    site.pages["/transcripts/100001"] = transcript_page("100001", "Night Desk")
    assert stories(run(site, until="2020-12-31", programs=["morning-ledger"])) == {"nx-s1-100002"}
    assert "/transcripts/100003" not in requested(site)


def test_a_later_crawl_fetches_only_what_had_no_transcript(site):
    site.pages["/transcripts/100003"] = [(200, {}, "<p>Soon</p>"), (200, {}, transcript_page("100003"))]
    assert len(stories(run(site))) == 2
    site.requests.clear()
    assert len(stories(run(site))) == 3
    assert set(requested(site)) == {"/robots.txt", "/index.xml", "/map.xml", "/transcripts/100003"}


def test_it_waits_between_requests_and_retries_as_asked(site):
    site.pages["/transcripts/100001"] = [
        (429, {"Retry-After": "1"}, ""),
        (500, {}, ""),
        (200, {}, transcript_page("100001")),
    ]
    assert stories(run(site, "/rss.xml", seconds_between_requests=0.05)) == {"100001"}
    times = [time for _, time, _ in site.requests]
    gaps = [later - earlier for earlier, later in pairwise(times)]
    assert min(gaps) >= 0.05
    assert gaps[2] >= 1


@pytest.fixture
def clock(monkeypatch):
    """The client's time, which passes only while it sleeps."""

    def sleep(seconds):
        clock.now += seconds

    clock = SimpleNamespace(now=1e9, time=lambda: clock.now, monotonic=lambda: clock.now, sleep=sleep)
    monkeypatch.setattr(client, "time", clock)
    return clock


@pytest.mark.parametrize("wait", ["600", "Sun, 09 Sep 2001 01:56:40 GMT", "Sun Sep  9 01:56:40 2001"])
def test_the_last_retry_after_delays_the_next_page(site, clock, wait):
    site.pages["/transcripts/100001"] = [(429, {"Retry-After": wait}, "")]
    assert len(stories(run(site, attempts=1))) == 2
    assert clock.now - 1e9 == pytest.approx(600, abs=1)


def test_a_long_pause_binds_the_next_run(site, clock):
    site.pages["/transcripts/100001"] = [(503, {"Retry-After": "3600"}, ""), (200, {}, transcript_page("100001"))]
    for _ in range(2):
        with pytest.raises(mediadialog.MediaDialogError, match="pause of 60 minutes"):
            run(site)
    assert requested(site)["/robots.txt"] == 1
    clock.sleep(3600)
    assert stories(run(site)) == set(STORIES)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_byte_order_mark_hides_no_rule(site, encoding):
    site.pages["/robots.txt"] = (site.pages["/robots.txt"] + "\nDisallow: /*100003").encode(encoding)
    assert stories(run(site)) == set(STORIES) - {"100003"}


def test_a_long_crawl_reads_robots_again(site, clock):
    rules = site.pages["/robots.txt"]
    site.pages["/robots.txt"] = [(200, {}, rules), (200, {}, rules + "\nDisallow: /*100003")]
    assert stories(run(site, seconds_between_requests=4 * 3600)) == set(STORIES) - {"100003"}


@pytest.mark.parametrize(
    ("path", "status"),
    [("/transcripts/100001", 402), ("/transcripts/100001", 403), ("/robots.txt", 403), ("/robots.txt", 503)],
)
def test_a_refusal_stops_the_crawl(site, path, status):
    site.pages[path] = [(status, {}, "")]
    with pytest.raises(mediadialog.MediaDialogError, match=str(status)):
        run(site)
    assert site.requests[-1][0] == path


def test_a_redirect_cannot_lead_past_robots_or_off_the_site(site):
    with serve() as other:
        site.pages["/transcripts/100001"] = [(302, {"Location": "/print?id=1"}, "")]
        site.pages["/transcripts/100003"] = [(302, {"Location": f"{other.url}/x"}, "")]
        assert stories(run(site)) == {"nx-s1-100002"}
        assert not other.requests


def test_a_killed_crawl_resumes(site):
    source = {"path": "data/none", "npr": {"start": [f"{site.url}/index.xml"], "seconds_between_requests": 0.2}}
    workspace = mediadialog.init("w", settings=[f"sources.npr={json.dumps(source)}"])
    with subprocess.Popen([scripts_folder() / "mediadialog", "stage", "scrape", "npr"], cwd=workspace) as crawler:
        wait_until(lambda: "/transcripts/nx-s1-100002" in requested(site))
        crawler.kill()
    assert not (workspace / "data/raw/npr").exists()
    cli("stage", "scrape", "npr", cwd=workspace)
    assert stories(workspace / "data/raw/npr") == set(STORIES)
    assert requested(site)["/transcripts/100001"] == 1
