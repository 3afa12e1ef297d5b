"""Checkpoints to resume from. They live outside stage outputs, and only the newest is kept."""

import hashlib
import shutil
import time
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from safetensors.torch import save_file
from torch import Tensor, nn

from mediadialog.training.devices import gathered, rank
from mediadialog.training.weights import read_weights
from mediadialog.workspace.errors import ServiceError
from mediadialog.workspace.outputs import read_json, remove, write_json
from mediadialog.workspace.progress import note

# Weights, two optimizer moments and the best weights; twice while one checkpoint replaces another; the result.
_BYTES_A_PARAMETER = 4 * (4 * 2 + 1)


@dataclass
class Progress:
    """Where training stands. `curve` has one point for each finished epoch."""

    step: int = 0
    epoch_loss: float = 0.0
    epoch_items: int = 0
    best_epoch: int = 0
    curve: list[dict[str, float]] = field(default_factory=list)


class Checkpoints:
    def __init__(self, folder: Path, identity: str, *, minutes: float) -> None:
        """A checkpoint resumes only under the same `identity`: its data, settings and ranks."""
        self._folder = folder
        self._identity = hashlib.sha256(identity.encode()).hexdigest()
        self._seconds, self._saved_at = minutes * 60, time.monotonic()

    def check_space(self, model: nn.Module) -> None:
        self._folder.mkdir(parents=True, exist_ok=True)
        needed = _BYTES_A_PARAMETER * sum(parameter.numel() for parameter in model.parameters())
        held = sum(path.stat().st_size for path in self._folder.rglob("*") if path.is_file())
        if (free := shutil.disk_usage(self._folder).free + held) < needed:
            raise ServiceError(
                f"Training needs {needed / 1e6:,.0f} MB at {self._folder}, and {free / 1e6:,.0f} MB is free. "
                "Free some space; `dvc gc --workspace` drops old models."
            )

    def resume(self, engine: Any) -> tuple[Progress, dict[str, Tensor] | None]:
        pointer = self._folder / "newest.json"
        stored = read_json(pointer) if pointer.exists() else {}
        if stored.get("identity") != self._identity:
            return Progress(), None
        progress, tag = Progress(**stored["progress"]), stored["tag"]
        engine.load_checkpoint(str(self._folder), tag)
        note(f"Resuming from step {progress.step}.")
        best = self._folder / tag / "best.safetensors"
        return progress, read_weights(best) if best.exists() else None

    def save_if_due(self, engine: Any, progress: Progress, best: dict[str, Tensor] | None) -> None:
        if not gathered(time.monotonic() - self._saved_at >= self._seconds)[0]:
            return
        tag = f"{self._identity[:12]}-{progress.step}"
        try:
            engine.save_checkpoint(str(self._folder), tag, save_latest=False)
        except RuntimeError as error:  # how torch.save reports a full disk
            raise ServiceError(f"Could not write a checkpoint in {self._folder}; is the disk full? {error}") from None
        if rank() == 0:
            if best is not None:
                save_file(best, self._folder / tag / "best.safetensors")
            write_json(
                self._folder / "newest.json", {"identity": self._identity, "tag": tag, "progress": asdict(progress)}
            )
            for older in self._folder.iterdir():
                if older.is_dir() and older.name != tag:
                    remove(older)
        self._saved_at = time.monotonic()
