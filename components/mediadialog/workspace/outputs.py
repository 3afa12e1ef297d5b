"""Outputs that appear whole or not at all."""

import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from mediadialog.workspace.errors import InputError

# Of every stored table and model. Raising it takes a migration for what earlier releases wrote.
FORMAT_VERSION = 1


def remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


@contextmanager
def atomic_path(target: Path) -> Iterator[Path]:
    """A draft path that replaces `target` when the block succeeds."""
    # The name is fixed, so that the next attempt clears what a killed one left.
    draft = target.with_name(f".{target.name}.partial")
    target.parent.mkdir(parents=True, exist_ok=True)
    remove(draft)
    try:
        yield draft
        if draft.is_dir():
            remove(target)
        draft.replace(target)
    finally:
        remove(draft)


@contextmanager
def atomic_folder(target: Path) -> Iterator[Path]:
    with atomic_path(target) as draft:
        draft.mkdir()
        yield draft


def write_text(path: Path, text: str) -> None:
    with atomic_path(path) as draft:
        draft.write_text(text, encoding="utf-8")


def to_json(value: Any) -> str:
    return json.dumps(value, indent=2, ensure_ascii=False, allow_nan=False, default=str)


def write_json(path: Path, value: Any) -> None:
    write_text(path, to_json(value) + "\n")


def read_json(path: Path) -> Any:
    return json.loads(path.read_bytes())


def write_stamped_json(path: Path, value: dict[str, Any]) -> None:
    write_json(path, {"format": FORMAT_VERSION, **value})


def read_stamped_json(path: Path) -> dict[str, Any]:
    if not path.exists():
        raise InputError(f"{path} is missing. Run `mediadialog run` or `dvc pull` first.")
    value = read_json(path)
    check_format(value.pop("format"), path)
    return value


def check_format(version: int, path: Path) -> None:
    if version > FORMAT_VERSION:
        raise InputError(f"{path} was written by a newer mediadialog (format {version}). Upgrade to read it.")
