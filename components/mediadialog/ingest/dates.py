"""Dates and clock times, however they were typed."""

import datetime
import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress

from dateutil import parser

from mediadialog.corpus.records import DateOrder
from mediadialog.workspace.errors import InputError

_NUMERIC = re.compile(r"(\d{1,2})([-/. ])\s?(\d{1,2})\2\s?(\d{4}|\d{2})(?!\d)")
_CLOCK = re.compile(r"(?:(?:(\d{1,3}):)?(\d{1,4}):)?(\d{1,7}(?:[.,]\d+)?(?:[eE][-+]?0?\d)?)(?:[:;]\d\d)??")
_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|"
    r"nov(?:ember)?|dec(?:ember)?)\.?"
)
_DAY, _YEAR = r"\d\d?(?:st|nd|rd|th)?", r"(?:1[89]|20)\d\d"
_DATE_IN_TEXT = re.compile(
    rf"(?<![a-z\d])(?:{_MONTH} {_DAY},? {_YEAR}|{_DAY} (?:of )?{_MONTH},? {_YEAR}|{_YEAR}-\d\d-\d\d|"
    rf"(?<!/){_YEAR}/\d\d/\d\d|\d\d?([/.-])\d\d?\1{_YEAR})(?!\d)",
    re.IGNORECASE,
)
_DIGITS_IN_NAME = re.compile(rf"(?<!\d)(?:({_YEAR})( ?)(\d\d)\2(\d\d)|(\d\d?) (\d\d?) ({_YEAR}))(?!\d)")
_SPREADSHEET_EPOCH = datetime.date(1899, 12, 30)
_NO_DATE = {"", "-", "n/a", "na", "nan", "nat", "none", "null", "unknown"}


def is_blank_date(value: object) -> bool:
    return value is None or str(value).strip().lower() in _NO_DATE


def evident_order(values: Iterable[object]) -> DateOrder | None:
    """The order of day and month that a column's own dates prove, such as by a 31/01/2020."""
    orders: set[DateOrder] = set()
    for value in values:
        if match := _NUMERIC.match(str(value).strip()):
            first, second = int(match[1]), int(match[3])
            if (first > 12) != (second > 12):
                orders.add("dmy" if first > 12 else "mdy")
    return orders.pop() if len(orders) == 1 else None


def is_ambiguous(value: object) -> bool:
    match = isinstance(value, str) and _NUMERIC.match(value.strip())
    # Nobody writes month.day.year.
    return bool(match and match[2] != "." and 0 < min(pair := (int(match[1]), int(match[3]))) < max(pair) <= 12)


def ambiguous_date(text: str, place: str) -> InputError:
    return InputError(
        f"{place}: the date '{text}' could be day/month or month/day. Write it as YYYY-MM-DD, "
        "or give --date-order dmy or mdy (corpus.date_order in params.yaml)."
    )


def find_dates(text: str) -> list[str]:
    """The whole dates written in `text`, as they were written."""
    return [match[0] for match in _DATE_IN_TEXT.finditer(text)]


def dates_in_name(path: str) -> list[str]:
    """The dates in a file's name, and then in its folders' names."""
    dates = []
    for name in reversed(re.sub(r"[-_. ]+", " ", path).split("/")):
        for year, _, month, day, *parts in _DIGITS_IN_NAME.findall(name):
            dates.append(f"{year}-{month}-{day}" if year else "/".join(parts))
        dates += find_dates(name)
    return dates


def read_date(value: object, order: DateOrder | None, *, place: str) -> datetime.date | None:
    """None when `value` is not a whole, possible date. An ambiguous one is an error."""
    if isinstance(value, datetime.date):
        return value.date() if isinstance(value, datetime.datetime) else value
    if is_blank_date(value):
        return None
    text = str(value).strip()
    with suppress(ValueError):
        return datetime.date.fromisoformat(text)
    if re.fullmatch(r"\d{5}(\.\d+)?", text):
        return _SPREADSHEET_EPOCH + datetime.timedelta(days=int(float(text)))
    if order is None and is_ambiguous(text):
        raise ambiguous_date(text, place)
    match = _NUMERIC.match(text)
    order = order or ("dmy" if match and match[2] == "." else None)
    return _parse_whole_date(text, day_first=bool(match) and order == "dmy")


def _parse_whole_date(text: str, *, day_first: bool) -> datetime.date | None:
    if re.match(r"\d{4}\D(1[3-9]|[2-9]\d)\D", text):  # dateutil would swap month and day
        return None
    try:
        # A part that the text lacks is filled from the default, and so differs between the two.
        readings = {
            parser.parse(text, default=default, dayfirst=day_first, ignoretz=True).date()
            for default in (datetime.datetime(2000, 1, 1), datetime.datetime(2004, 3, 3))
        }
    except (ValueError, OverflowError):
        return None
    return readings.pop() if len(readings) == 1 else None


def read_seconds(value: object) -> float | None:
    """Seconds from `1:02:10.5`, `02:10`, `130.5`, a timecode (without its frames) or a spreadsheet's time cell."""
    if isinstance(value, datetime.timedelta):
        return value.total_seconds()
    if value is None:
        return None
    match = _CLOCK.fullmatch(unicodedata.normalize("NFKC", str(value).strip()))
    if not match:
        return None
    hours, minutes, seconds = match.groups("0")
    return round(int(hours) * 3600 + int(minutes) * 60 + float(seconds.replace(",", ".")), 3)
