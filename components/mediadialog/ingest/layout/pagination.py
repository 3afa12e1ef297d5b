"""What printing adds to a transcript: page numbers, line numbers, and running headers and footers."""

import re
from collections import Counter
from itertools import pairwise

from mediadialog.ingest.transcript import Removed

RUNNING = "running headers and footers"

_PAGE_NUMBER = re.compile(r"(?:page )?\d{1,3}(?: ?(?:of|/) ?\d{1,3})?|[-–\[] ?(?:page )?\d{1,3} ?[-–\]]", re.I)
_LINE_NUMBER = re.compile(r"(\d{1,5})[.)]?(?:\s+|$)")
_COUNTER = re.compile(r"(?<![:\d])\d+(?![:\d])")
_EDGE_ROWS = 3

Page = list[str]


def printed_rows(text: str, removed: Removed) -> list[str]:
    """The rows of `text` that are not blank and do not belong to the page. A form feed ends a page."""
    pages = [[row for line in page.split("\n") if (row := line.strip())] for page in text.split("\f")]
    numbered = _has_line_numbers([row for page in pages for row in page])
    pages = _without_page_numbers(pages, removed, numbered=numbered)
    running = _running_rows(pages)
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
        could_be_speech = row.endswith((".", "?", "!", ":", "-"))
        needed = max(4, 0.8 * len(pages)) if could_be_speech else max(2, 0.4 * len(pages))
        return count >= needed and count >= 0.9 * anywhere[row]

    return {row for row, count in at_edge.items() if is_running(row, count)}
