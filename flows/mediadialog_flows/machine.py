"""Sharing the machine between stages that could run side by side."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from mediadialog.workspace.processes import core_count

# These use every core or GPU that they are given, so each takes the whole machine.
_HEAVY = {"train", "train-classifier", "label", "link", "evaluate", "role-change", "cross-domain"}


class Machine:
    def __init__(self, slots: int | None) -> None:
        self._all = slots or core_count()
        self._free = self._all
        self._changed = threading.Condition()

    @contextmanager
    def room_for(self, stage: str) -> Iterator[None]:
        needed = self._all if stage.partition("@")[0] in _HEAVY else 1
        with self._changed:
            self._changed.wait_for(lambda: self._free >= needed)
            self._free -= needed
        try:
            yield
        finally:
            with self._changed:
                self._free += needed
                self._changed.notify_all()
