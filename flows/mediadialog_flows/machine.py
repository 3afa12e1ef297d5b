"""Sharing the machine's cores and GPUs between stages that could run side by side."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from mediadialog.workspace.processes import core_count
from mediadialog.workspace.stages import WITH_A_MODEL


class Machine:
    def __init__(self, *, slots: int | None = None, gpus: Sequence[str] = (), gpus_a_stage: int = 1) -> None:
        self._slots = self._free_slots = slots or core_count()
        self._free_gpus, self._gpus_a_stage = list(gpus), min(gpus_a_stage, len(gpus))
        self._changed = threading.Condition()

    @contextmanager
    def room_for(self, stage: str) -> Iterator[dict[str, str]]:
        """Waits its turn, and yields the stage's additions to the environment.

        With no GPU a model takes every core: two that share them are many times slower than one after the other.
        """
        is_model = stage.partition("@")[0] in WITH_A_MODEL
        gpu_count = self._gpus_a_stage if is_model else 0
        slots = self._slots if is_model and not gpu_count else 1
        with self._changed:
            self._changed.wait_for(lambda: self._free_slots >= slots and len(self._free_gpus) >= gpu_count)
            self._free_slots -= slots
            gpus, self._free_gpus = self._free_gpus[:gpu_count], self._free_gpus[gpu_count:]
        try:
            yield {"CUDA_VISIBLE_DEVICES": ",".join(gpus)} if gpus else {}
        finally:
            with self._changed:
                self._free_slots += slots
                self._free_gpus += gpus
                self._changed.notify_all()
