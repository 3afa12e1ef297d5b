"""What a story's address tells: its id and its date."""

import datetime
import re
from contextlib import suppress

_ID = r"(?:\d{5,}|(?:nx|g)-s1-\d+(?:-e\d+)?)"
_STORY = re.compile(rf"(?:/\d{{4}}/\d\d/\d\d/|/transcripts/|[?&]s(?:tory)?Id=|text\.npr\.org/)({_ID})(?![\w-])")
_DATE = re.compile(r"/(\d{4})/(\d\d)/(\d\d)/")


def story_id(url: str | None) -> str | None:
    match = _STORY.search(url or "")
    return match[1] if match else None


def date_in_url(url: str) -> datetime.date | None:
    if match := _DATE.search(url):
        with suppress(ValueError):
            return datetime.date(int(match[1]), int(match[2]), int(match[3]))
    return None


def story_key(url: str | None) -> str | None:
    """Equal for two addresses of one story, such as its page and its transcript."""
    if not url:
        return None
    return story_id(url) or re.sub(r"^\w+://(?:www\.)?|/?(?:#.*)?$", "", url.strip().lower())
