"""Progress goes to standard error, which leaves standard output to results."""

import io
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

_WATCHED: ContextVar[list[Any] | None] = ContextVar("watched", default=None)


def note(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def progress(items: Iterable[Any] | None, description: str, *, unit: str, **options: Any) -> Any:
    """A bar that appears only once the work proves slow, and redraws rarely in a log."""
    from tqdm import tqdm

    if (bars := _WATCHED.get()) is not None:
        bars.append(tqdm(items, description, file=io.StringIO(), mininterval=0.2, **options))
        return bars[-1]
    interval = 0.2 if sys.stderr.isatty() else 15
    return tqdm(items, description, unit=f" {unit}", delay=2, mininterval=interval, **options)


@contextmanager
def watched_progress(bars: list[Any]) -> Iterator[None]:
    """This thread's bars are added to `bars` and not drawn, so that a page can show them."""
    token = _WATCHED.set(bars)
    try:
        yield
    finally:
        _WATCHED.reset(token)
