"""The study that the app has open. It is read in the background, and follows the files that its user makes."""

import asyncio
import shutil
import tempfile
import threading
import traceback
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from mediadialog.discourse.labeller import Labeller
from mediadialog.discourse.labeller_choice import find_labeller
from mediadialog.findings.kept_corpus import kept_corpus
from mediadialog.findings.kept_labels import KeptLabelling
from mediadialog.findings.open_study import OpenStudy
from mediadialog.findings.people import People
from mediadialog.findings.study import Study
from mediadialog.findings.study_folder import StudyFolder
from mediadialog.ingest.ledger import Ledger
from mediadialog.ingest.reading import Reading
from mediadialog.workspace.errors import InputError, MediaDialogError
from mediadialog.workspace.progress import watched_progress


@dataclass
class Status:
    working: bool
    step: str
    done: int
    total: int | None
    error: str | None


@dataclass
class Loaded:
    """`copy` holds the stored corpus, since a run or a cleared cache may remove the original."""

    opened: OpenStudy
    ledger: Ledger
    copy: tempfile.TemporaryDirectory[str]

    @cached_property
    def people(self) -> People:
        return People.of(self.opened.study)

    @cached_property
    def columns(self) -> dict[str, int]:
        """Those that tell exchanges apart, with their numbers of values."""
        counts = self.opened.whole.exchanges.select(pl.col(self.opened.study.columns).n_unique()).row(0, named=True)
        return {name: count for name, count in counts.items() if count > 1}


class HeldLabelling(KeptLabelling):
    """Keeps the states that it last gave, since each new label of an own attribute asks for them again."""

    _held: tuple[pl.Series, NDArray[np.floating]] | None = None

    def states(self, exchanges: pl.DataFrame) -> NDArray[np.floating]:
        if not ((held := self._held) and held[0].equals(exchanges["id"])):
            held = self._held = (exchanges["id"], super().states(exchanges))
        return held[1]


class _Sampled(NamedTuple):
    loaded: Loaded
    stamp: object
    opened: OpenStudy


class LiveStudy:
    def __init__(self, folder: StudyFolder) -> None:
        self.folder = folder
        self.archive = folder.archive()
        self.loaded: Loaded | None = None
        self.editing, self.closed = threading.Lock(), False
        self._lock, self._working = threading.Lock(), False
        self._error: str | None = None
        self._read_at: object = None
        self._bars: list[Any] = []
        self._sampled: _Sampled | None = None

    def status(self) -> Status:
        """Also starts a reading, if what was last read is out of date."""
        with self._lock:
            if not self._working and (stamp := self._stamp()) != self._read_at:
                self._working, self._error, self._read_at, self._bars = True, None, stamp, []
                threading.Thread(target=self._work, daemon=True).start()
            step, done, total = next(((bar.desc, bar.n, bar.total) for bar in self._bars[-1:]), ("Opening", 0, None))
            return Status(self._working, step, done, total, self._error)

    def read_again(self) -> None:
        self._read_at = None

    async def settled(self, *, stale_will_do: bool = False) -> None:
        """Waits without holding a thread."""
        while (status := self.status()).working and not (stale_will_do and self.loaded):
            await asyncio.sleep(0.05)
        if status.error and not (stale_will_do and self.loaded):
            raise InputError(status.error)

    def opened(self) -> OpenStudy:
        """With the labels that the sample's folder holds now."""
        loaded, sampled, stamp = self.require(), self._sampled, stamp_of(self.folder.sheet_files())
        if not (sampled and sampled.loaded is loaded and sampled.stamp == stamp):
            try:
                opened = loaded.opened.with_sheet(self.folder.sheet())
            except InputError as error:
                caution = f"The labels in {self.folder.sample} cannot be read, so they correct nothing. {error}"
                opened = replace(loaded.opened, cautions=[caution])
            sampled = self._sampled = _Sampled(loaded, stamp, opened)
        return sampled.opened

    def require(self) -> Loaded:
        if not self.loaded:
            raise InputError(self._error or "The transcripts are still being read. Try again in a moment.")
        return self.loaded

    def _stamp(self) -> object:
        return stamp_of([self.folder.speakers]), self.folder.options

    def _work(self) -> None:
        try:
            with watched_progress(self._bars):
                self.loaded = self._load()
        except (MediaDialogError, OSError) as error:
            self._error = str(error)
        except Exception:
            if not self.closed:
                traceback.print_exc()
            self._error = "The transcripts could not be opened. The app's terminal has the details."
        self._working = False
        if self.loaded:
            self.loaded.opened.words.prepare()

    def _load(self) -> Loaded:
        reading = Reading(**self.folder.reading_options)
        with kept_corpus(reading, self.folder.paths) as corpus:
            copy = private_copy(corpus)
        opened = OpenStudy.label(Study.open(Path(copy.name)), HeldLabelling(self._labeller()))
        return Loaded(opened, reading.ledger, copy)

    def _labeller(self) -> Labeller:
        return find_labeller()


def private_copy(corpus: Path) -> tempfile.TemporaryDirectory[str]:
    copy = tempfile.TemporaryDirectory(prefix="mediadialog-")
    for path in corpus.glob("*.parquet"):
        if path.stem != "articles":
            shutil.copyfile(path, Path(copy.name) / path.name)
    return copy


def stamp_of(paths: Iterable[Path]) -> object:
    return [(path, (found := path.stat()).st_mtime_ns, found.st_size, found.st_ino) for path in paths if path.exists()]
