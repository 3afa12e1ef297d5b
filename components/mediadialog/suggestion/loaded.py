"""What stays in memory between suggestions: one of each thing, until another is asked for or its files change."""

from collections.abc import Callable, Hashable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any, TypeVar

T = TypeVar("T")


class Loaded:
    def __init__(self) -> None:
        self._slots: dict[str, tuple[Hashable, Any, ExitStack]] = {}

    def get(self, slot: str, key: Hashable, load: Callable[[ExitStack], T]) -> T:
        """`load` is given a stack for what must be closed when its result is dropped."""
        if slot in self._slots and self._slots[slot][0] != key:
            self._slots.pop(slot)[2].close()
        if slot not in self._slots:
            with ExitStack() as held:
                self._slots[slot] = (key, load(held), held.pop_all())
        return self._slots[slot][1]

    def close(self) -> None:
        while self._slots:
            self._slots.popitem()[1][2].close()


def state_of(paths: Sequence[Path]) -> Hashable:
    """Changes whenever a file at or under one of `paths` does."""
    files = (entry for path in paths for entry in (path, *sorted(path.rglob("*"))) if entry.is_file())
    return tuple(paths), tuple((file.resolve(), file.stat().st_size, file.stat().st_mtime_ns) for file in files)
