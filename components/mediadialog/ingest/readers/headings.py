"""An episode's date, programme, title and address, from whatever fields a source has."""

import html
import re
from collections.abc import Mapping
from typing import Any

from mediadialog.corpus.records import DateOrder, Heading, Split
from mediadialog.ingest.dates import is_blank_date, read_date
from mediadialog.ingest.readers.rows import cell_text

HEADING_ALIASES = {
    "date": ("date", "episode date", "air date", "interview date", "broadcast date", "recorded", "published"),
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

_TAG = re.compile(r"</?(?:a|b|i|em|strong|span|br|p)\b[^<>]*>")


def make_heading(
    episode: Any, source: str, fields: Mapping[str, Any], order: DateOrder | None, *, place: str = ""
) -> Heading:
    written = fields.get("date")
    date = read_date(written, order, place=place or source)
    return Heading(
        id=cell_text(episode),
        source=source,
        date=date,
        unreadable_date=None if date or is_blank_date(written) else cell_text(written),
        program=_one_line(fields.get("program")),
        title=_one_line(fields.get("title")),
        url=_one_line(fields.get("url")),
        split=SPLIT_NAMES.get(cell_text(fields.get("split")).lower()),
    )


def without_markup(title: Any) -> str:
    """The NPR corpora's titles keep some of their page's markup."""
    return html.unescape(_TAG.sub(" ", cell_text(title)))


def _one_line(value: Any) -> str | None:
    return " ".join(cell_text(value).split()) or None
