"""Text as a page shows it."""

import re

from markupsafe import Markup

from mediadialog.findings.search import terms_of

CONTROLS = {
    "date_order": "Dates such as 01/02/2020",
    "encoding": "Encoding",
    "speaker_column": "Speaker column",
    "text_column": "Text column",
    "label_pattern": "Label pattern",
    "accept_doubted": "Keep doubtful files",
}
_OPTION = re.compile(
    rf"(give )?--({'|'.join(CONTROLS).replace('_', '-')})(?: dmy or mdy)?(?: \(corpus\.\w+ in params\.yaml\))?"
)


def for_page(message: str) -> str:
    """Names the page's controls in place of the command line's options."""
    return _OPTION.sub(lambda found: f"{'set ' * bool(found[1])}“{CONTROLS[found[2].replace('-', '_')]}”", message)


def equal(column: str, value: object) -> str:
    """A condition for `where`."""
    return f"{column}{'==' if str(value).startswith('=') else '='}{value}"


def marked(text: str, query: str) -> Markup:
    pieces = _pattern(query).split(text)
    return Markup().join(Markup("<mark>{}</mark>").format(p) if at % 2 else p for at, p in enumerate(pieces))


def excerpt(text: str, query: str, length: int, *, from_end: bool = False) -> str:
    """The start or the end of a long turn, or else the place where the query's words are."""
    start = max(0, len(text) - length) if from_end else 0
    if (found := _pattern(query).search(text)) and not _pattern(query).search(text[start : start + length]):
        start = max(0, found.start() - length // 3)
    shown = text[start : start + length]
    shown = f"… {shown.partition(' ')[2] or shown}" if start else shown
    return f"{shown.rpartition(' ')[0] or shown} …" if start + length < len(text) else shown


def _pattern(query: str) -> re.Pattern[str]:
    terms = (r"[\W_]+".join(words) + r"\w*" * is_prefix for words, is_prefix in terms_of(query))
    return re.compile(rf"\b({'|'.join(terms) or '(?!)'})\b", re.IGNORECASE)
