"""An episode's date, programme, title and address, from whatever fields a source has."""

import html
import re
from collections.abc import Mapping, Sequence

from mediadialog.corpus.records import Heading, Split
from mediadialog.ingest.episode_dates import EpisodeDates
from mediadialog.ingest.readers.columns import plain_name
from mediadialog.ingest.readers.rows import cell_text

HEADING_ALIASES = {
    "date": (
        *("date", "episode date", "air date", "interview date", "date of interview", "broadcast date", "recorded"),
        *("recording date", "date recorded", "release date", "published", "publish date", "publication date"),
        *("published at", "pub date", "pubdate"),
    ),
    "program": ("program", "programme", "show", "podcast", "series"),
    "title": ("title", "episode title", "headline"),
    "url": ("url", "link"),
    "split": ("split",),
}
SPLIT_NAMES: dict[str, Split] = {
    "train": "train",
    "training": "train",
    "dev": "dev",
    "val": "dev",
    "valid": "dev",
    "validation": "dev",
    "test": "test",
}

_FIELDS = {alias: field for field, aliases in HEADING_ALIASES.items() for alias in aliases}
_TAG = re.compile(r"</?(?:a|b|i|em|strong|span|br|p)\b[^<>]*>")


def heading_field(name: str) -> str | None:
    return _FIELDS.get(plain_name(name))


def make_heading(
    episode: object,
    source: str,
    fields: Mapping[str, object],
    dates: EpisodeDates,
    *,
    place: str = "",
    found_dates: Sequence[str] = (),
) -> Heading:
    heading = Heading(
        id=cell_text(episode),
        source=source,
        program=one_line(fields.get("program")),
        title=one_line(fields.get("title")),
        url=one_line(fields.get("url")),
        split=SPLIT_NAMES.get(cell_text(fields.get("split")).lower()),
    )
    dates.date(heading, fields.get("date"), place or source, found_dates)
    return heading


def without_markup(title: object) -> str:
    """The NPR corpora's titles keep some of their page's markup."""
    return html.unescape(_TAG.sub(" ", cell_text(title)))


def one_line(value: object) -> str | None:
    return " ".join(cell_text(value).split()) or None
