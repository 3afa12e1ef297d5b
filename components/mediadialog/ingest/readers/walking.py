"""Visiting files, folders and archives, where one bad file does not stop the rest."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

from mediadialog.ingest.ledger import UNREADABLE_FILE, Finding, Ledger
from mediadialog.ingest.readers.files import MEDIA_SUFFIXES, File, opened
from mediadialog.workspace.errors import InputError

T = TypeVar("T")


@dataclass(frozen=True)
class Walk(Generic[T]):
    """`read_together` may take, out of a folder's files, those that form one corpus."""

    ledger: Ledger
    read_file: Callable[[File], Iterable[T]]
    read_together: Callable[[dict[str, File]], Iterable[T]] = lambda files: ()

    def over(self, paths: Sequence[Path]) -> Iterator[T]:
        for file in [File.at(path) for path in paths]:
            yield from self._visit(file)

    def _visit(self, file: File) -> Iterator[T]:
        with opened(file):
            if file.entry.is_dir():
                yield from self._visit_folder(file)
            elif file.suffix == ".zip":
                with file.as_folder() as folder:
                    yield from self._visit_folder(folder)
            else:
                yield from self.read_file(file)
                self.ledger.files_read += 1

    def _visit_folder(self, folder: File) -> Iterator[T]:
        everything = folder.children()
        # Recordings lie beside their transcripts, and are no fault of the data.
        children = [child for child in everything if child.suffix not in MEDIA_SUFFIXES]
        self.ledger.notes["recordings and pictures passed over"] += len(everything) - len(children)
        named = {child.plain_name: child for child in children}
        count = len(named)
        yield from self.read_together(named)
        self.ledger.files_read += count - len(named)
        for child in children:
            try:
                yield from self._visit(child) if child.plain_name in named else ()
            except InputError as error:
                self.ledger.findings.append(Finding("files", child.name, UNREADABLE_FILE, str(error)))
