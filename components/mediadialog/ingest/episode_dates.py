"""Episodes' dates. Whether 01/02/2020 is in January is settled by the other dates of its file, or of its folder."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from mediadialog.corpus.records import DateOrder, Heading
from mediadialog.ingest.dates import ambiguous_date, evident_order, is_ambiguous, is_blank_date, read_date
from mediadialog.workspace.errors import InputError

_ORDERS: tuple[DateOrder, ...] = ("dmy", "mdy")


class EpisodeDates:
    def __init__(self, order: DateOrder | None = None) -> None:
        self._given = order
        self._proven: defaultdict[tuple[str, bool], set[DateOrder]] = defaultdict(set)
        # An ambiguous date waits in `unreadable_date`. One that a field stated has its place here, for the message.
        self._waiting: dict[tuple[str, str], str | None] = {}

    def date(self, heading: Heading, stated: object, place: str, found: Sequence[str] = ()) -> None:
        """Dates `heading` by what a field `stated`, or else by the first of the dates `found` in its text and name."""
        written = [(stated, True)] * (not is_blank_date(stated)) + [(text, False) for text in found]
        for value, is_stated in written:
            if self._is_open(value):
                plain = [read_date(other, None, place=place) for other, _ in written if not self._is_open(other)]
                matching = [order for order in _ORDERS if read_date(value, order, place=place) in plain]
                if not matching:
                    heading.date, heading.unreadable_date = None, str(value)
                    self._waiting.setdefault((heading.source, str(value)), place if is_stated else None)
                    return
                order: DateOrder | None = matching[0]
            else:
                order = evident_order([value])
            if order:
                for scope in _scopes(heading.source, is_stated):
                    self._proven[scope].add(order)
            if date := read_date(value, self._given or order, place=place):
                heading.date, heading.unreadable_date = date, None
                return
            if is_stated:
                heading.unreadable_date = str(value).strip()

    def unsettled(self) -> Iterator[tuple[str, str, InputError]]:
        """Each source and stated date that stays ambiguous when everything has been read."""
        for (source, text), place in self._waiting.items():
            if place and not self._order(source, True):
                yield source, text, ambiguous_date(text, place)

    def complete(self, heading: Heading) -> bool:
        """Fills in a date that waited. False when it was only in a name or in the text, and is left unknown."""
        key = (heading.source, heading.unreadable_date or "")
        if key not in self._waiting:
            return True
        order, heading.unreadable_date = self._order(heading.source, bool(self._waiting[key])), None
        heading.date = read_date(key[1], order, place=heading.source) if order else None
        return bool(order)

    def _is_open(self, value: object) -> bool:
        return not self._given and is_ambiguous(value)

    def _order(self, source: str, is_stated: bool) -> DateOrder | None:
        orders = next(filter(None, (self._proven.get(scope) for scope in _scopes(source, is_stated))), set())
        return min(orders) if len(orders) == 1 else None


def _scopes(source: str, is_stated: bool) -> list[tuple[str, bool]]:
    """Whoever named the files need not write dates as their publisher does."""
    return [(source, is_stated), (source.rpartition("/")[0], is_stated)]
