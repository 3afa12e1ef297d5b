"""Quarantines faulty records, and stops the run when there are too many."""

from mediadialog.parameters import Parameters
from mediadialog.quality.gate import examine, store_valid
from mediadialog.reporting.data_docs import write_data_docs
from mediadialog.workspace.errors import InputError
from mediadialog.workspace.outputs import atomic_folder, write_json
from mediadialog.workspace.paths import Workspace
from mediadialog.workspace.progress import note


def run(workspace: Workspace, parameters: Parameters) -> None:
    parsed, quality = workspace.data / "parsed", workspace.reports / "quality"
    verdict = examine(parsed, parameters.validation, parameters.split)
    with atomic_folder(quality) as folder:
        write_data_docs(verdict, folder)
        write_json(folder / "verdict.json", verdict.to_dict())
    note(verdict.summary())
    if not verdict.passed:
        raise InputError(
            f"The data failed its quality gate. {quality / 'verdict.json'} lists each faulty record. "
            "Correct them, or raise the limit under 'validation' in params.yaml."
        )
    with atomic_folder(workspace.data / "valid") as folder:
        store_valid(parsed, folder, verdict)
        write_json(folder / "summary.json", verdict.counts())
