"""Folders that are costly to make, kept until a file, an option or the code that reads them changes."""

import hashlib
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path

from mediadialog.workspace.paths import PACKAGE

# Less is read again in about a second, which is not worth a copy of its text.
LEAST_BYTES = 1 << 20
_MOST_KEPT = 3


def key_of(paths: Sequence[Path], subjects: Sequence[str], options: object) -> str | None:
    """None where the input is small, or might change unseen: a pipe, a linked folder."""
    inputs = [entry for path in paths for entry in (path, *sorted(path.rglob("*")))]
    if not all(entry.is_file() or (entry.is_dir() and not entry.is_symlink()) for entry in inputs):
        return None
    if sum(entry.stat().st_size for entry in inputs) < LEAST_BYTES:
        return None
    code = sorted(path for subject in subjects for path in (PACKAGE / subject).rglob("*.py"))
    states = [
        (path, path.resolve(), (found := path.stat()).st_size, found.st_mtime_ns, found.st_ctime_ns)
        for path in (*inputs, *code)
    ]
    return hashlib.sha256(ascii((states, options)).encode()).hexdigest()[:24]


def keep(folder: Path, kept: Path) -> None:
    """Copies `folder`, and drops those beside the copy that were touched longest ago."""
    kept.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    for old in sorted(kept.parent.iterdir(), key=lambda path: -path.stat().st_mtime)[_MOST_KEPT - 1 :]:
        shutil.rmtree(old)
    with tempfile.TemporaryDirectory(dir=kept.parent) as scratch:
        Path(shutil.copytree(folder, Path(scratch) / "draft")).rename(kept)
