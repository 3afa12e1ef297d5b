"""Trains and measures one role-change detector."""

from mediadialog.corpus.records import SPLITS
from mediadialog.corpus.store import read_episodes
from mediadialog.discourse.role_change import detect_role_change
from mediadialog.parameters import Parameters, row_of
from mediadialog.training.devices import rank
from mediadialog.workspace.outputs import atomic_folder, remove, write_json
from mediadialog.workspace.paths import Workspace


def run(workspace: Workspace, parameters: Parameters, name: str) -> None:
    config = row_of(parameters.role_change, name, "role_change")
    episodes = {split: read_episodes(workspace.data / "split", split=split) for split in SPLITS}
    checkpoints = workspace.state / "checkpoints" / "role-change" / name
    summary = detect_role_change(episodes, config, parameters.compute, checkpoints=checkpoints)
    if rank() == 0:
        with atomic_folder(workspace.result("role-change", name)) as folder:
            write_json(folder / "summary.json", summary)
        remove(checkpoints)
