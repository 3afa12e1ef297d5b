"""The reading of a large collection, kept until a file, an option or the code that reads them changes."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from mediadialog.corpus.store import is_stored_corpus
from mediadialog.findings.kept_labels import kept_folder
from mediadialog.ingest.inputs import Sources, as_sources
from mediadialog.ingest.parsing import read_ledger, stored_corpus
from mediadialog.ingest.reading import Reading
from mediadialog.workspace.kept import keep, key_of


@contextmanager
def kept_corpus(reading: Reading, sources: Sources) -> Iterator[Path]:
    """As `stored_corpus`, and fills the reading's ledger likewise."""
    key = _key(reading, sources)
    kept = kept_folder() / "corpora" / key if key else None
    if kept and is_stored_corpus(kept):
        with suppress(OSError):
            kept.touch()
        reading.ledger = read_ledger(kept)
        yield kept
        return
    with stored_corpus(reading, sources) as folder:
        if kept:
            with suppress(OSError):  # the analysis needs no copy, and another run may just have made it
                keep(folder, kept)
        yield folder


def _key(reading: Reading, sources: Sources) -> str | None:
    """None where the input is small or already stored, or might change unseen: a frame, a pipe, a linked folder."""
    if not all(isinstance(source, Path) and not is_stored_corpus(source) for source in as_sources(sources)):
        return None
    return key_of(reading.input_paths(sources), ("ingest", "corpus"), sorted(reading.options.items()))
