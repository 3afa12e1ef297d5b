"""A workspace's corpus as a study. The workspace is its folder."""

import hashlib
from pathlib import Path
from typing import get_args

import polars as pl

from mediadialog.corpus.store import is_stored_corpus
from mediadialog.discourse.config import SHIPPED
from mediadialog.discourse.labeller import Labeller
from mediadialog.discourse.labeller_choice import find_labeller, trained_labeller
from mediadialog.discourse.stored_labels import StoredLabels
from mediadialog.findings.open_study import OpenStudy
from mediadialog.findings.study import Study
from mediadialog.findings.study_folder import StudyFolder
from mediadialog.ingest.ledger import Finding, Ledger
from mediadialog.judgements.archive import Archive
from mediadialog.judgements.exports import LABELS_FILE, export_path
from mediadialog.judgements.store import Task
from mediadialog.parameters import load_parameters
from mediadialog.web.live_study import HeldLabelling, LiveStudy, Loaded, private_copy, stamp_of
from mediadialog.workspace.errors import InputError
from mediadialog.workspace.paths import Workspace
from mediadialog.workspace.settings import read_yaml
from mediadialog.workspace.tables import read_records


class _RunLabelling(HeldLabelling):
    """What the last run said, if it got as far as labelling this corpus."""

    def __init__(self, labeller: Labeller, folder: Path) -> None:
        super().__init__(labeller)
        self._stored = StoredLabels(folder) if (folder / "exchanges.parquet").exists() else None

    def label(self, exchanges: pl.DataFrame) -> pl.DataFrame:
        labels = self._stored.label(exchanges) if self._stored else None
        return super().label(exchanges) if labels is None or labels["asks"].has_nulls() else labels


class WorkspaceStudy(LiveStudy):
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        super().__init__(self._describe())
        scope, sample = load_parameters(workspace).for_judging(workspace), self.folder.sample
        exports = {task: export_path(scope, task) for task in get_args(Task)}
        self.archive = Archive(
            workspace.root, exports | ({} if sample.suffix else {"validation": sample / LABELS_FILE})
        )

    def _describe(self) -> StudyFolder:
        root, parameters = self.workspace.root, load_parameters(self.workspace)
        held = [
            (self.workspace.data / "raw" / name / "transcripts", root / source.path)
            for name, source in parameters.sources.items()
            if source.holds == "transcripts"
        ]
        paths = [copied if copied.exists() else original for copied, original in held]
        options = parameters.corpus.options(root)
        speakers, sample = root / parameters.corpus.speakers, root / parameters.analysis.sample
        return StudyFolder(root, root.name, paths, options, speakers, sample)

    def _stamp(self) -> object:
        return stamp_of([self.folder.speakers, self.workspace.result("analysis")])

    def _load(self) -> Loaded:
        self.folder, valid = self._describe(), self.workspace.data / "valid"
        if not (is_stored_corpus(valid) and self._run_had_corrections()):
            try:
                loaded = super()._load()
            except InputError as error:
                raise InputError(f"{error} `mediadialog run` fetches a workspace's sources.") from None
            caution = "Read from the sources as they are now. The next run also applies the quality gate."
            loaded.opened.whole.cautions.append(caution)
            return loaded
        copy, labelling = private_copy(valid), _RunLabelling(self._labeller(), self.workspace.data / "labelled")
        ledger = Ledger([Finding(**record) for record in read_records(valid / "quarantine.parquet")])
        return Loaded(OpenStudy.label(Study.open(Path(copy.name)), labelling), ledger, copy)

    def _run_had_corrections(self) -> bool:
        lock, speakers = self.workspace.root / "dvc.lock", self.folder.speakers
        if not (lock.exists() and speakers.is_file()):
            return True
        digest = hashlib.md5(speakers.read_bytes(), usedforsecurity=False).hexdigest()
        return any(each.get("md5") == digest for each in read_yaml(lock)["stages"].get("parse", {}).get("deps", ()))

    def _labeller(self) -> Labeller:
        return find_labeller(trained_labeller(self.workspace) or SHIPPED)
