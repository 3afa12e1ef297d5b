"""Visiting files, folders and archives, where one bad file does not stop the rest."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Generic, TypeVar

from mediadialog.ingest.ledger import DOUBTED_FILE, UNREADABLE_FILE, DoubtedFile, Finding, Ledger
from mediadialog.ingest.readers.files import MEDIA_SUFFIXES, File, opened
from mediadialog.workspace.errors import InputError

T = TypeVar("T")


@dataclass(frozen=True)
class Walk(Generic[T]):
    """`read_together` may take, out of a folder's files, those that form one corpus."""

    ledger: Ledger
    read_file: Callable[[File], Iterable[T]]
    read_together: Callable[[dict[str, File]], Iterable[T]] = lambda files: ()
    encoding: str | None = None
    lists_doubts: bool = False
    _seen: set[Path] = field(default_factory=set)

    def pass_over(self, paths: Iterable[Path]) -> None:
        """Leaves these out of any folder that holds them."""
        self._seen.update(path.resolve() for path in paths)

    def over(self, paths: Sequence[Path]) -> Iterator[T]:
        for file in [File.at(path, self.encoding) for path in paths]:
            self._is_new(file)
            try:
                yield from self._visit(file)
            except DoubtedFile as error:
                if not self.lists_doubts:
                    raise
                self._list(file, error)

    def _visit(self, file: File) -> Iterator[T]:
        with opened(file):
            if file.entry.is_dir():
                yield from self._visit_folder(file)
            elif file.suffix == ".zip":
                with file.as_folder() as folder:
                    yield from self._visit_folder(folder)
            elif file.suffix in MEDIA_SUFFIXES:
                raise InputError(f"{file.name} is a recording or a picture. Give its transcript, as text or captions.")
            else:
                yield from self.read_file(file)
                self.ledger.files_read += 1

    def _visit_folder(self, folder: File) -> Iterator[T]:
        # Links go last, so that a transcript is read under its own name.
        everything = sorted(folder.children(), key=_is_link)
        # Recordings lie beside their transcripts, and are no fault of the data.
        children = [child for child in everything if child.suffix not in MEDIA_SUFFIXES]
        self.ledger.notes["recordings and pictures passed over"] += len(everything) - len(children)
        named = {child.plain_name: child for child in children}
        count = len(named)
        yield from self.read_together(named)
        self.ledger.files_read += count - len(named)
        for child in children:
            try:
                yield from self._visit(child) if child.plain_name in named and self._is_new(child) else ()
            except InputError as error:
                self._list(child, error)

    def _is_new(self, file: File) -> bool:
        """Links can lead to a file twice, or round in a circle."""
        if not isinstance(file.entry, Path):
            return True
        real, count = Path(os.path.realpath(file.entry)), len(self._seen)
        self._seen.add(real)
        return len(self._seen) > count

    def _list(self, file: File, error: InputError) -> None:
        reason = DOUBTED_FILE if isinstance(error, DoubtedFile) else UNREADABLE_FILE
        self.ledger.findings.append(Finding("files", file.name, reason, str(error)))


def _is_link(file: File) -> bool:
    return isinstance(file.entry, Path) and file.entry.is_symlink()
