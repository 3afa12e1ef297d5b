"""Saved npr.org pages: a transcript's turns, and a story's text."""

import datetime
import json
import re
from contextlib import suppress
from functools import cached_property

from selectolax.lexbor import LexborHTMLParser, LexborNode

from mediadialog.corpus.records import Article, Heading
from mediadialog.corpus.stories import date_in_url, story_id
from mediadialog.ingest.dates import read_date
from mediadialog.ingest.layout.names import is_name
from mediadialog.ingest.layout.rows import Row
from mediadialog.ingest.layout.styles import COLON, find_marks
from mediadialog.ingest.speakers.labels import could_be_broadcast_label
from mediadialog.ingest.transcript import Line, Transcript

_NOT_STORY_TEXT = ".bucketwrap, .caption, .credit, .credit-caption, .enlarge_measure, aside, figure, script, style"
_FOOTER = re.compile(r"Copyright ©|NPR transcripts are created|Accuracy and availability of NPR")


class NprPage:
    def __init__(self, markup: str, source: str) -> None:
        self._markup, self._source = markup, source
        self._tree = LexborHTMLParser(markup)
        for line_break in self._tree.css("br"):
            line_break.replace_with(" ")

    @cached_property
    def url(self) -> str | None:
        return self._attribute("link[rel=canonical]", "href") or self._attribute("meta[property='og:url']", "content")

    @cached_property
    def title(self) -> str | None:
        heading = self._tree.css_first("h1.transcript") or self._tree.css_first(".storytitle h1, h1.story-title")
        title = _text(heading).lstrip("< ") if heading else self._attribute("meta[property='og:title']", "content")
        return title or None

    @cached_property
    def date(self) -> datetime.date | None:
        # <time> shows the last update, and the first one can be the audio's length.
        shown = self._tree.css_first("span.date")
        written = (
            self._attribute("meta[name=date]", "content"),
            self._attribute(".dateblock time", "datetime"),
            shown and _text(shown),
        )
        dates = (read_date(value, "mdy", place=self._source) for value in written)
        return next(filter(None, dates), None) or date_in_url(self.url or "")

    @cached_property
    def program(self) -> str | None:
        for player in self._tree.css("[data-audio]"):
            with suppress(ValueError, AttributeError):
                audio = json.loads(player.attributes["data-audio"] or "")
                # A story can embed another story's audio.
                if audio.get("program") and story_id(audio.get("storyUrl")) in (None, story_id(self.url)):
                    return str(audio["program"])
        # Which of the two keys holds the name, and which the number, has changed over the years.
        named = re.search(r'"program(?:Id)?"\s*:\s*("[^"\d][^"]*")', self._markup)
        return json.loads(named[1]) if named else self._attribute("meta[name=program]", "content")

    def transcript(self, fallback_id: str) -> Transcript | None:
        body = self._tree.css_first("div.transcript")
        paragraphs = []
        for node in body.css("p") if body else []:
            text = _text(node)
            if "disclaimer" in (node.attributes.get("class") or "") or _FOOTER.match(text):
                break
            paragraphs += [text] * bool(text)
        lines: list[Line] = []
        marks = {mark.row: mark for mark in find_marks(COLON.patterns, [Row(text) for text in paragraphs])}
        for index, paragraph in enumerate(paragraphs):
            if (mark := marks.get(index)) and could_be_broadcast_label(mark.label) and is_name(mark.label):
                lines.append(Line(mark.label, paragraph[mark.end :]))
            elif lines and not lines[-1].text:  # a host's first label stands alone
                lines[-1] = lines[-1]._replace(text=paragraph)
            else:
                lines.append(Line(None, paragraph))
        if not any(line.label for line in lines):
            return None
        heading = Heading(
            id=story_id(self.url) or fallback_id,
            source=self._source,
            date=self.date,
            program=self.program,
            title=self.title,
            url=self.url,
        )
        return Transcript(heading, lines, "an npr.org page")

    def article(self, fallback_id: str) -> Article | None:
        body = self._tree.css_first("#storytext, div.paragraphs-container")
        if body is None:
            return None
        while extra := body.css_first(_NOT_STORY_TEXT):
            extra.decompose()
        text = "\n\n".join(filter(None, map(_text, body.css("p"))))
        if not text:
            return None
        return Article(self.url or fallback_id, self.title or "", text, self.date, self.url, self._source)

    def _attribute(self, selector: str, name: str) -> str | None:
        node = self._tree.css_first(selector)
        return node.attributes.get(name) if node else None


def _text(node: LexborNode) -> str:
    return " ".join(node.text().split())
