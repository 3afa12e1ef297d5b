"""Progress goes to standard error, which leaves standard output to results."""

import sys
from collections.abc import Iterable
from typing import Any


def note(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def progress(items: Iterable[Any] | None, description: str, *, unit: str, **options: Any) -> Any:
    """A bar that appears only once the work proves slow, and redraws rarely in a log."""
    from tqdm import tqdm

    interval = 0.2 if sys.stderr.isatty() else 15
    return tqdm(items, description, unit=f" {unit}", delay=2, mininterval=interval, **options)
