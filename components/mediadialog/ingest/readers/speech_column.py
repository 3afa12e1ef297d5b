"""Which column holds the speech. One called `Line` or `Words` may hold numbers instead."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain, groupby, islice

from mediadialog.ingest.readers.rows import SHEET, Row, cell_text
from mediadialog.workspace.errors import InputError

_NUMBER = re.compile(r"[A-Z]{0,3}[-#(\[ ]?\d[\W\d]*")  # or a time, or an id such as L104
_FEWEST_ROWS = 3
_ROWS_JUDGED = 100


def with_speech(rows: Iterable[Row], taken: Collection[str], source: str) -> Iterator[Row]:
    """Each sheet's rows, with the column that holds the speech as their text."""
    for _, sheet in groupby(rows, lambda row: row.cells.get(SHEET)):
        opening = list(islice(sheet, _ROWS_JUDGED))
        key = _speech_column(opening, taken, source)
        headers = {**opening[0].headers, "text": opening[0].headers[key]}
        for row in chain(opening, sheet):
            if key != "text":
                row.cells["text"] = row.cells.pop(key, None)
            yield row if key == "text" else row._replace(headers=headers)


def _speech_column(rows: Sequence[Row], taken: Collection[str], source: str) -> str:
    """The key of the speech in these opening rows: `text`, or else the only column not `taken` that holds sentences."""
    texts = _filled(rows, "text")
    if not texts or sum(bool(_NUMBER.fullmatch(text)) for text in texts) < 0.9 * len(texts):
        return "text"
    headers = rows[0].headers
    worded = [key for key in headers if key not in taken and _holds_sentences(_filled(rows, key))]
    if len(worded) == 1 and len(_filled(rows, worded[0])) > len(texts) / 2:
        return worded[0]
    if not worded and len(texts) < _FEWEST_ROWS:
        return "text"
    raise InputError(
        f"{source}: the column '{headers['text']}' holds numbers, such as '{texts[0][:30]}', and not speech. "
        f"Name the right one with --text-column. Found: {', '.join(name[:30] for name in [*headers.values()][:12])}."
    )


def _filled(rows: Sequence[Row], key: str) -> list[str]:
    return [text for row in rows if (text := cell_text(row.cells.get(key)))]


def _holds_sentences(texts: Sequence[str]) -> bool:
    """Codes and topics may be phrases too, but they repeat."""
    return len({text for text in texts if text.count(" ") >= 2 and not _NUMBER.fullmatch(text)}) > len(texts) / 4
