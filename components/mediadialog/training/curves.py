"""Learning curves for DVCLive, which `dvc plots show` draws."""

from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path

from mediadialog.training.devices import rank
from mediadialog.training.patches import live_without_git


def curve_logger(folder: Path) -> Callable[[dict[str, float]], None]:
    """Logs nothing on other ranks, or in an image without DVC; a model's summary holds its curve too."""
    if rank() or not find_spec("dvclive"):
        return lambda point: None
    live = live_without_git(folder)

    def log(point: dict[str, float]) -> None:
        live.step = int(point["step"])
        for name, value in point.items():
            if name not in ("step", "epoch"):
                live.log_metric(name, value)

    return log
