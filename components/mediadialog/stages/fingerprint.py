"""Writes what each stage depends on in place of source files, so that it reruns only when its own code changes."""

from mediadialog.parameters import Parameters
from mediadialog.workspace.fingerprints import Code
from mediadialog.workspace.outputs import atomic_folder, write_json
from mediadialog.workspace.paths import PACKAGE, Workspace
from mediadialog.workspace.stages import STAGES, module_of


def run(workspace: Workspace, parameters: Parameters) -> None:
    code = Code(PACKAGE)
    with atomic_folder(workspace.data / "fingerprints") as folder:
        for stage in STAGES:
            roots = [f"{module_of(stage)}.run", "mediadialog.parameters.with_defaults"]
            write_json(folder / f"{stage}.json", code.fingerprint(roots))
