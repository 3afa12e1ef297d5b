"""Outputs at paths that a user named, which may be anything: an input, a link, a pipe or a private file."""

import shutil
import stat
import sys
import tempfile
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from mediadialog.workspace.errors import InputError
from mediadialog.workspace.outputs import remove

STANDARD_OUTPUT = Path("-")


def check_destinations(
    targets: Iterable[Path | str | None], inputs: Iterable[Path], *, replaceable: Collection[str] | None = None
) -> None:
    """An output may replace an earlier output, but never an input, another output or a folder of other things.

    `replaceable` names the files that a folder written by the same command holds.
    """
    sources, taken = [place for path in inputs for place in _reached_from(path)], list[Path]()
    for target in (Path(target) for target in targets if target):
        place = target.resolve()
        if any(place.is_relative_to(other) or other.is_relative_to(place) for other in taken):
            raise InputError(f"Two outputs would both be written to {target}. Give each its own path.")
        taken.append(place)
        if _is_stream(target):
            continue
        for source in sources:
            if source.is_relative_to(place):
                raise InputError(f"Writing {target} would overwrite an input. Choose another output.")
            if place.is_relative_to(source):
                raise InputError(
                    f"{target} is inside the input folder {source}, where it could replace a transcript or be read "
                    "as one. Write it outside that folder."
                )
        if place.is_dir() and (replaceable is None or any(child.name not in replaceable for child in place.iterdir())):
            raise InputError(f"{target} is a folder that writing would replace. Choose another output.")


def _reached_from(path: Path) -> Iterator[Path]:
    yield path.resolve()
    if path.is_dir():
        yield from (entry.resolve() for entry in path.rglob("*") if entry.is_symlink() and entry.exists())


def _is_stream(target: Path) -> bool:
    return target == STANDARD_OUTPUT or (target.exists() and not (target.is_file() or target.is_dir()))


@contextmanager
def destination(target: Path | str) -> Iterator[Path]:
    """A draft path for a file or folder that reaches `target` only when the block succeeds.

    A link is written through, a pipe or device is written into, and what is replaced keeps its permissions.
    """
    target = Path(target)
    if _is_stream(target):
        with tempfile.TemporaryDirectory() as scratch:
            yield (draft := Path(scratch) / "draft")
            _pour(draft, target)
        return
    place = target.resolve()
    place.parent.mkdir(parents=True, exist_ok=True)
    # The draft's folder is private, so a private file's new content is never open to others.
    with tempfile.TemporaryDirectory(dir=place.parent, prefix=".", suffix=".partial") as scratch:
        yield (draft := Path(scratch) / place.name)
        if place.exists() and place.is_dir() == draft.is_dir():
            draft.chmod(stat.S_IMODE(place.stat().st_mode))
        if draft.is_dir():
            remove(place)
        draft.replace(place)


def _pour(draft: Path, target: Path) -> None:
    if draft.is_dir():
        raise InputError(f"A folder cannot be written to {target}. Name a new folder.")
    with draft.open("rb") as content:
        if target == STANDARD_OUTPUT:
            sys.stdout.flush()
            shutil.copyfileobj(content, sys.stdout.buffer)
        else:
            with target.open("wb") as stream:
                shutil.copyfileobj(content, stream)
