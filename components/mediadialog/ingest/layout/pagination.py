"""What printing adds to a transcript: page numbers, line numbers, and running headers and footers."""

import re
from collections import Counter
from itertools import pairwise

from mediadialog.ingest.transcript import Removed

RUNNING = "running headers and footers"

_PAGE_NUMBER = re.compile(r"(?:page )?\d{1,3}(?: ?(?:of|/) ?\d{1,3})?|[-–\[] ?(?:page )?\d{1,3} ?[-–\]]", re.I)
_LINE_NUMBER = re.compile(r"(\d{1,5})[.)]?(?:\s+|$)")
_COUNTER = re.compile(r"(?<![:\d])\d+(?![:\d])")
_PAGE = r"(?:Page|PAGE) \d{1,4}"
_TITLE_AND_PAGE = re.compile(
    rf".{{1,100}}(?:(?<!:) {_PAGE} of \d{{1,4}}|[^\s:](?:\s{{2,100}}|\t| [|•] ){_PAGE}(?: of \d{{1,4}})?)|"
    rf"{_PAGE}(?: of \d{{1,4}})?(?:\s\s|\t| [|•] ).{{1,100}}"
)
_SPEECH_ENDS = (".", "?", "!", ":", "-")
_EDGE_ROWS = 3
_FULL_PAGE = 20  # numbered lines

Page = list[str]


def printed_rows(text: str, removed: Removed) -> list[str]:
    """The rows of `text` that are not blank and do not belong to the page. A form feed ends a page."""
    pages = [[row for line in page.split("\n") if (row := line.strip())] for page in text.split("\f")]
    numbered = _has_line_numbers([row for page in pages for row in page])
    pages = _without_page_numbers(pages, removed, numbered=numbered)
    body = [row for page in pages for row in page]
    running = _running_rows(pages) | _rows_with_page_numbers(body) | (_between_pages(body) if numbered else set())
    rows = []
    for page in pages:
        for row in page:
            if running and _COUNTER.sub("0", row) in running:
                removed.add(RUNNING, row)
            elif numbered and (number := _LINE_NUMBER.match(row)):
                removed.add("page and line numbers", number[1])
                rows.append(row[number.end() :])
            else:
                rows.append(row)
    return [row for row in rows if row]


def _has_line_numbers(rows: list[str]) -> bool:
    worded = [row for row in rows if not row.isdigit()]
    numbers = [int(match[1]) for row in worded if (match := _LINE_NUMBER.match(row))]
    return sum(0 < second - first <= 2 for first, second in pairwise(numbers)) > max(2, 0.3 * len(worded))


def _without_page_numbers(pages: list[Page], removed: Removed, *, numbered: bool) -> list[Page]:
    """In text with no form feeds, a page number shows where the page ends."""
    numbers = {row: int(re.findall(r"\d+", row)[0]) for page in pages for row in page if _PAGE_NUMBER.fullmatch(row)}
    if len(pages) == 1 and not numbered:  # a number can be an answer, so it is a page's only where they count up
        counted = set(numbers.values())
        numbers = {row: n for row, n in numbers.items() if not row.isdigit() or counted & {n - 1, n + 1}}
    kept: list[Page] = []
    for page in pages:
        kept.append([])
        for row in page:
            if row not in numbers:
                kept[-1].append(row)
                continue
            removed.add("page and line numbers", row)
            if len(pages) == 1:
                kept.append([])
    return [page for page in kept if page]


def _rows_with_page_numbers(rows: list[str]) -> set[str]:
    """Such as `River Voices   Page 2 of 9`, where it comes back with another number."""
    uses = Counter(_COUNTER.sub("0", row) for row in set(rows) if _TITLE_AND_PAGE.fullmatch(row))
    return {row for row, count in uses.items() if count > 1}


def _between_pages(rows: list[str]) -> set[str]:
    """Where every line of speech has a number, what has none between a page's last line and the next one's first."""
    numbers = [(index, int(match[1])) for index, row in enumerate(rows) if (match := _LINE_NUMBER.match(row))]
    if len(numbers) < 0.8 * len(rows):
        return set()
    return {
        _COUNTER.sub("0", row)
        for (foot, last), (head, first) in pairwise(numbers)
        if last >= _FULL_PAGE and first == 1 and head - foot <= _EDGE_ROWS + 1
        for row in rows[foot + 1 : head]
        if not row[0].islower() and not row.endswith(_SPEECH_ENDS)
    }


def _running_rows(pages: list[Page]) -> set[str]:
    """Rows that come back at the edge of page after page, and hardly anywhere else."""
    if len(pages) < 2:
        return set()
    masked = [[_COUNTER.sub("0", row) for row in page] for page in pages]
    anywhere = Counter(row for page in masked for row in page)
    # The first page may have a title block above its header.
    at_edge = Counter(
        row for page in masked for row in {*page[: _EDGE_ROWS * (4 if page is masked[0] else 1)], *page[-_EDGE_ROWS:]}
    )

    def is_running(row: str, count: int) -> bool:
        could_be_speech = row.endswith(_SPEECH_ENDS)
        needed = max(4, 0.8 * len(pages)) if could_be_speech else max(2, 0.4 * len(pages))
        return count >= needed and count >= 0.9 * anywhere[row]

    return {row for row, count in at_edge.items() if is_running(row, count)}
