"""The store and its exported files, kept in step."""

from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from mediadialog.judgements.exports import Judged, export_judgements, stored_judgements
from mediadialog.judgements.store import JudgementStore, Task
from mediadialog.workspace.errors import InputError
from mediadialog.workspace.locks import exclusive

FOLDER = "judgements"


class Holdings(NamedTuple):
    """With a `warning`, the file could not be used, and these are the store's alone."""

    judged: list[Judged]
    warning: str | None = None


class Archive:
    """`root` is a workspace or a study's folder. Nothing is written to it until something is shown to a judge."""

    def __init__(self, root: Path, exports: Mapping[Task, Path]) -> None:
        self.exports, self._root, self._path = exports, root, root / FOLDER / "judgements.sqlite"

    @cached_property
    def store(self) -> JudgementStore:
        return JudgementStore(self._path)

    def holdings(self, task: Task) -> Holdings:
        """Brings the task's file up to date first."""
        path = self.exports[task]
        try:
            with exclusive(self._root / ".mediadialog" / "export.lock"):
                return Holdings(export_judgements(path, self.store, task))
        except (InputError, OSError) as error:
            warning = (
                f"{path} cannot be brought up to date. {error} What you save is still stored. "
                "Mend that file, or move it away and it is written afresh from the store."
            )
            return Holdings(stored_judgements(self.store, task), warning)

    def catch_up(self) -> list[str]:
        """For a kill that came between a commit and its export. Returns any warnings."""
        tasks = self.exports if self._path.exists() else ()
        return [warning for task in tasks if (warning := self.holdings(task).warning)]
