"""What a caller may give as transcripts: paths, or data frames."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Protocol, runtime_checkable

from mediadialog.workspace.errors import InputError


@runtime_checkable
class Frame(Protocol):
    """A pandas or Polars frame, or any other table that Arrow can read."""

    def __arrow_c_stream__(self, requested_schema: object = None) -> object: ...


Paths = str | Path | Iterable[str | Path]
Sources = str | Path | Frame | Iterable[str | Path | Frame]

FRAME_NAME = "frame"


def as_paths(paths: Paths) -> list[Path]:
    return [Path(paths)] if isinstance(paths, str | os.PathLike) else [Path(path) for path in paths]


def as_sources(sources: Sources) -> list[Path | Frame]:
    listed = sources if isinstance(sources, Iterable) and not isinstance(sources, str) else [sources]
    if isinstance(sources, Frame) and hasattr(sources, "columns"):  # a column of paths is Arrow's too
        listed = [sources]
    for source in (listed := list(listed)):
        if not isinstance(source, str | os.PathLike | Frame):
            raise InputError(f"Transcripts are paths, or pandas or Polars frames (got {type(source).__name__}).")
    return [source if isinstance(source, Frame) else Path(source) for source in listed]


def source_paths(sources: Sources) -> list[Path]:
    return [source for source in as_sources(sources) if isinstance(source, Path)]


def source_names(sources: Sources) -> list[str]:
    """For a page that others may see, so without folders."""
    return [storable(s.resolve().name) if isinstance(s, Path) else FRAME_NAME for s in as_sources(sources)]


def storable(name: str) -> str:
    """A file's name as text, with any bytes that are not UTF-8 written out, as in `caf\\xe9`."""
    return os.fsencode(name).decode(errors="backslashreplace")
