"""Studies that begin in the browser: files dropped on the page, and those opened before."""

import hashlib
import os
import shutil
import tempfile
from collections.abc import AsyncIterator
from contextlib import suppress
from pathlib import Path

from mediadialog.findings.study_folder import StudyFolder, default_folder, is_study, studies_folder, study_name
from mediadialog.web.uploads import plain_name
from mediadialog.workspace.errors import InputError

_MOST_RECENT = 8


class Arrivals:
    """Uploads wait here, a folder a batch, until their batch is whole."""

    def __init__(self) -> None:
        self._batches: dict[str, tempfile.TemporaryDirectory[str]] = {}

    async def receive(self, batch: str, name: str, chunks: AsyncIterator[bytes]) -> None:
        folder = self._batches.get(batch) or self._batches.setdefault(batch, tempfile.TemporaryDirectory())
        path = Path(folder.name).joinpath(*map(plain_name, name.split("/")[-8:]))
        try:
            if path.exists():
                raise InputError(f"Two of the files are named {name}. Rename one, or drop a zip of their folders.")
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("wb") as stream:
                async for chunk in chunks:
                    stream.write(chunk)
        except BaseException:
            self._batches.pop(batch, folder).cleanup()
            raise

    def study(self, batch: str) -> StudyFolder:
        """The same files find the same study again, with its labels."""
        if batch not in self._batches:
            raise InputError("None of those files arrived. Drop them again.")
        with self._batches.pop(batch) as scratch:
            files = sorted(path for path in Path(scratch).rglob("*") if path.is_file())
            name = study_name([path.name for path in Path(scratch).iterdir()])
            root = default_folder(name, (os.fsencode(path.relative_to(scratch)) + _digest(path) for path in files))
            if is_study(root):
                return StudyFolder.read(root)
            root.mkdir(mode=0o700, parents=True, exist_ok=True)
            shutil.copytree(scratch, root / "transcripts", dirs_exist_ok=True)
        return StudyFolder.at(root, name, [root / "transcripts"]).saved_with({})


def recent_studies() -> list[StudyFolder]:
    found = []
    for root in sorted(studies_folder().glob("*"), key=lambda path: -path.stat().st_mtime)[:_MOST_RECENT]:
        with suppress(InputError):
            found.append(StudyFolder.read(root))
    return found


def _digest(path: Path) -> bytes:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").digest()
