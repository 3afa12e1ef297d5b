"""A study's folder: which transcripts it is of, and everything that its user has made."""

import hashlib
import os
import re
import shutil
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self, cast

from platformdirs import user_data_path

from mediadialog.discourse.label_files import LabelledExchange, label_files_in, read_labels
from mediadialog.ingest.inputs import source_names
from mediadialog.ingest.options import ReadingOptions
from mediadialog.ingest.speakers.corrections import adopt_corrections
from mediadialog.judgements.archive import FOLDER, Archive
from mediadialog.judgements.exports import LABELS_FILE
from mediadialog.workspace.errors import InputError
from mediadialog.workspace.outputs import read_stamped_json, write_stamped_json

_DESCRIPTION = "study.json"


@dataclass(frozen=True)
class StudyFolder:
    """`speakers` is the speaker file and `sample` the folder of labels. Neither need exist yet."""

    root: Path
    name: str
    paths: list[Path]
    options: ReadingOptions
    speakers: Path
    sample: Path

    @classmethod
    def at(cls, root: Path, name: str, paths: Sequence[Path]) -> Self:
        return cls(root, name, list(paths), {}, root / "speakers.csv", root / "validation")

    @classmethod
    def read(cls, folder: Path | str) -> Self:
        root = Path(folder).resolve()
        if not is_study(root):
            raise InputError(f"{folder} is not a study's folder. Give the one that `mediadialog serve` names.")
        try:
            stored = read_stamped_json(root / _DESCRIPTION)
            found = cls.at(root, stored["name"], [root / path for path in stored["paths"]])
            return replace(found, options=stored["options"])
        except (ValueError, KeyError, TypeError):
            raise InputError(
                f"{root / _DESCRIPTION} is damaged. Run `mediadialog serve PATH... --study {folder}` to write it anew."
            ) from None

    @classmethod
    def of(cls, paths: Sequence[Path], folder: Path | str | None = None) -> Self:
        """By default the folder depends only on the paths, so that they find it again from anywhere."""
        for path in paths:
            if not path.exists():
                raise InputError(f"{path} does not exist. Check the path.")
            if folder and Path(folder).resolve().is_relative_to(path.resolve()):
                raise InputError(f"The study's folder would be inside {path}, its own transcripts. Put it elsewhere.")
        name, whole = study_name(source_names(paths)), [path.resolve() for path in paths]
        root = Path(folder).resolve() if folder else default_folder(name, map(os.fsencode, sorted(whole)))
        with suppress(InputError):
            return replace(cls.read(root), name=name, paths=whole)
        return cls.at(root, name, whole)

    def saved_with(self, options: ReadingOptions) -> Self:
        """Remembers the paths and options. The rows of a speaker file among them join the study's own."""
        kept = {key: value for key, value in options.items() if value and key != "speakers"}
        if table := options.get("metadata"):
            kept["metadata"] = str(Path(table).resolve())
        if given := options.get("speakers"):
            adopt_corrections(Path(given), self.speakers)
        paths = [str(path.relative_to(self.root) if path.is_relative_to(self.root) else path) for path in self.paths]
        write_stamped_json(self.root / _DESCRIPTION, {"name": self.name, "paths": paths, "options": kept})
        return replace(self, options=cast(ReadingOptions, kept))

    @property
    def reading_options(self) -> ReadingOptions:
        return {**self.options, "speakers": self.speakers} if self.speakers.exists() else self.options

    def archive(self) -> Archive:
        return Archive(self.root, {"validation": self.sample / LABELS_FILE})

    def copy_to(self, root: Path, speakers: Path, sample: Path) -> None:
        """What the user made. The copy of the store knows what was exported, and exports the rest when it is served."""
        self.archive().catch_up()
        for own, target in ((self.root / FOLDER, root / FOLDER), (self.sample, sample)):
            if own.exists():
                shutil.copytree(own, target, dirs_exist_ok=True)
        if self.speakers.exists():
            shutil.copyfile(self.speakers, speakers)

    def sheet_files(self) -> list[Path]:
        return [path for path in label_files_in(self.sample) if path.exists() and path.stat().st_size]

    def sheet(self) -> list[LabelledExchange]:
        return read_labels(self.sheet_files())


def is_study(folder: Path) -> bool:
    return (folder / _DESCRIPTION).is_file()


def studies_folder() -> Path:
    return Path(os.environ.get("MEDIADIALOG_STUDIES") or user_data_path("mediadialog") / "studies").resolve()


def study_name(files: Sequence[str]) -> str:
    return min(files) + (f" and {len(files) - 1:,} more" if len(files) > 1 else "")


def default_folder(name: str, identity: Iterable[bytes]) -> Path:
    stem = re.sub(r"\W+", "-", name.partition(".")[0], flags=re.ASCII).strip("-")[:40] or "study"
    return studies_folder() / f"{stem}-{hashlib.sha256(bytes(1).join(identity)).hexdigest()[:8]}"
