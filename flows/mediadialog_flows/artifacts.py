"""A stage's figures, as an artifact in Prefect's UI."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from prefect.artifacts import create_table_artifact

from mediadialog.workspace.outputs import read_json

_MOST_ROWS = 150
_NOT_FIGURES = {"config", "evaluation", "intervals", "quotations", "labeller", "interview"}


def publish_figures(stage: str, outputs: Iterable[Path]) -> None:
    files = [
        path
        for output in outputs
        for path in (output, *(output / f"{name}.json" for name in ("summary", "training", "notes")))
    ]
    found = [read_json(path) for path in files if path.suffix == ".json" and path.is_file()]
    rows = [{"figure": name, "value": value} for content in found[:1] for name, value in _flattened(content, "")]
    if rows:
        create_table_artifact(
            rows[:_MOST_ROWS], key=re.sub(r"[^a-z0-9]+", "-", stage.lower()), description=f"Figures of `{stage}`"
        )


def _flattened(value: Any, name: str) -> Iterator[tuple[str, Any]]:
    if isinstance(value, dict):
        for key, inner in value.items():
            if key not in _NOT_FIGURES:
                yield from _flattened(inner, f"{name}.{key}".lstrip("."))
    elif isinstance(value, list):
        if len(value) == 3 and isinstance(value[0], float):  # a value and its interval
            yield name, round(value[0], 4)
    elif value is not None:
        yield name, round(value, 4) if isinstance(value, float) else value
