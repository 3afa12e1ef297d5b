"""Where things are: in a workspace, in the installed package and in the user's cache."""

import os
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_cache_path

from mediadialog.workspace.errors import InputError

PACKAGE = Path(__file__).resolve().parents[1]


@dataclass(frozen=True)
class Workspace:
    """A folder with dvc.yaml, params.yaml and data/."""

    root: Path

    @classmethod
    def around(cls, start: Path | None = None) -> "Workspace | None":
        folder = (start or Path.cwd()).resolve()
        for candidate in (folder, *folder.parents):
            if all((candidate / name).exists() for name in ("dvc.yaml", "params.yaml", "data/none")):
                return cls(candidate)
        return None

    @classmethod
    def find(cls, start: Path | str | None = None) -> "Workspace":
        folder = Path(start or Path.cwd())
        if workspace := cls.around(folder):
            return workspace
        raise InputError(f"{folder} is not in a workspace. Make one with `mediadialog init DIR`.")

    @property
    def params(self) -> Path:
        return self.root / "params.yaml"

    @property
    def data(self) -> Path:
        return self.root / "data"

    @property
    def reports(self) -> Path:
        return self.root / "reports"

    @property
    def state(self) -> Path:
        """What belongs to this machine and must outlive a stage: checkpoints, locks, crawled pages."""
        return self.root / ".mediadialog"

    @property
    def served(self) -> Path:
        return self.state / "served"

    @property
    def watched(self) -> Path:
        """Links to what lies outside DVC's sight and still makes a stage stale."""
        return self.root / ".installed"

    @property
    def given_pipeline(self) -> Path:
        """dvc.yaml as the installation gave it, by which an upgrade tells the user's changes from its own."""
        return self.root / ".dvc" / "given-pipeline.yaml"

    def model(self, family: str, name: str) -> Path:
        return self.data / "models" / family / name

    def result(self, *parts: str) -> Path:
        return self.data.joinpath("results", *parts)


def template_folder() -> Path:
    """The files of a new workspace: inside the package in a wheel, else the checkout itself."""
    packaged = PACKAGE / "template"
    return packaged if packaged.is_dir() else PACKAGE.parents[1]


def cache_folder() -> Path:
    """Downloads and trained defaults that all workspaces share."""
    return Path(os.environ.get("MEDIADIALOG_CACHE") or user_cache_path("mediadialog"))
