"""Locks that the operating system releases when their holder dies."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from mediadialog.workspace.progress import note


@contextmanager
def exclusive(path: Path, *, waiting_for: str | None = None) -> Iterator[None]:
    path.parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(path)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        if waiting_for:
            note(f"Waiting for {waiting_for} to finish.")
        lock.acquire()
    try:
        yield
    finally:
        lock.release()
