"""The lines above a transcript's first speaker: a title, a cover sheet or front matter."""

import re
from collections import Counter
from collections.abc import Sequence

from mediadialog.ingest.readers.headings import HEADING_ALIASES
from mediadialog.ingest.readers.typed_labels import Labelled

_FIELDS = {alias: field for field, aliases in HEADING_ALIASES.items() for alias in aliases}
_OTHER_FIELDS = frozenset(
    """attendees audio chapter duration episode file guests interview keywords language length location meeting
    participants place project re report speakers subject time topic transcriber venue""".split()  # noqa: SIM905
)
_ENTRY = re.compile(r"[*_]*([\w ]{1,30})[*_]*:[*_]*\s*(.*)")
_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.?"
_DATE_LINE = re.compile(
    rf"(?:\w+day,? |\w{{3}}, )?({_MONTH} \d\d?,? \d{{4}}|\d\d? {_MONTH} \d{{4}}|\d{{4}}-\d\d-\d\d)\b"
)


def read_header(paragraphs: Sequence[str], parts: Sequence[Labelled]) -> tuple[dict[str, str], int]:
    """The episode's fields, and how many paragraphs the header takes."""
    uses, fields = Counter(part.label.casefold() for part in parts if part.label), dict[str, str]()
    on_cover_sheet = False
    for index, (paragraph, part) in enumerate(zip(paragraphs, parts, strict=True)):
        entry = _ENTRY.fullmatch(paragraph)
        if entry and (key := entry[1].strip().casefold()) in _FIELDS:
            fields[_FIELDS[key]] = entry[2].strip("\"'")
        elif date := _DATE_LINE.match(paragraph):
            fields.setdefault("date", date[1])
        elif part.label and not _is_entry(part, uses, on_cover_sheet):
            return fields, index
        on_cover_sheet |= bool(entry)
    return fields, len(parts)


def _is_entry(part: Labelled, uses: Counter[str], on_cover_sheet: bool) -> bool:
    key = (part.label or "").casefold()
    if uses[key] > 1:
        return False
    words = key.split()
    is_bare_value = bool(re.fullmatch(r"(?:[A-Z\d][\w'’-]*,? ?){1,4}", part.text))
    # `Host: Ann Lee` above lines labelled `Ann Lee` introduces her.
    return (
        words[0] in _OTHER_FIELDS
        or words[-1] == "id"
        or part.text.casefold() in uses
        or (on_cover_sheet and is_bare_value)
    )
