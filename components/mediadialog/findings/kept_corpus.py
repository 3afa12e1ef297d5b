"""The reading of a large collection, kept until a file, an option or the code that reads them changes."""

import hashlib
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from mediadialog.corpus.store import is_stored_corpus
from mediadialog.findings.kept_labels import kept_folder
from mediadialog.ingest.inputs import Sources, as_sources
from mediadialog.ingest.parsing import read_ledger, stored_corpus
from mediadialog.ingest.reading import Reading
from mediadialog.workspace.paths import PACKAGE

# Less is read again in about a second, which is not worth a copy of its text.
LEAST_BYTES = 1 << 20
_MOST_KEPT = 3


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
                _keep(folder, kept)
        yield folder


def _key(reading: Reading, sources: Sources) -> str | None:
    """None where the input is small or already stored, or might change unseen: a frame, a pipe, a linked folder."""
    if not all(isinstance(source, Path) and not is_stored_corpus(source) for source in as_sources(sources)):
        return None
    inputs = [entry for path in reading.input_paths(sources) for entry in (path, *sorted(path.rglob("*")))]
    if not all(entry.is_file() or (entry.is_dir() and not entry.is_symlink()) for entry in inputs):
        return None
    if sum(entry.stat().st_size for entry in inputs) < LEAST_BYTES:
        return None
    code = sorted(path for subject in ("ingest", "corpus") for path in (PACKAGE / subject).rglob("*.py"))
    states = [
        (path, path.resolve(), (found := path.stat()).st_size, found.st_mtime_ns, found.st_ctime_ns)
        for path in (*inputs, *code)
    ]
    return hashlib.sha256(ascii((states, sorted(reading.options.items()))).encode()).hexdigest()[:24]


def _keep(folder: Path, kept: Path) -> None:
    kept.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    for old in sorted(kept.parent.iterdir(), key=lambda path: -path.stat().st_mtime)[_MOST_KEPT - 1 :]:
        shutil.rmtree(old)
    with tempfile.TemporaryDirectory(dir=kept.parent) as scratch:
        Path(shutil.copytree(folder, Path(scratch) / "draft")).rename(kept)
