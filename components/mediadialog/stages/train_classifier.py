"""Trains and measures one question-type classifier."""

from mediadialog.discourse.label_files import label_files_in, read_labels
from mediadialog.discourse.label_splits import split_labels
from mediadialog.discourse.labeller_training import train_labeller
from mediadialog.parameters import Parameters, row_of
from mediadialog.workspace.outputs import read_json
from mediadialog.workspace.paths import Workspace


def run(workspace: Workspace, parameters: Parameters, name: str) -> None:
    config, labels = row_of(parameters.classifiers, name, "classifiers"), parameters.labels
    # The seed labels are fiction, and would make a model that reads real exchanges worse.
    seeded = labels.seed_labels and config.model != "exchange"
    folders = [workspace.data / "seed-labels"] * seeded + [workspace.root / labels.folder]
    questions = read_labels(path for folder in folders for path in label_files_in(folder))
    parts = split_labels(questions, labels, set(read_json(workspace.data / "held-out.json")))
    checkpoints = workspace.state / "checkpoints" / "classifiers" / name
    train_labeller(
        parts,
        config,
        parameters.compute,
        workspace.model("classifiers", name),
        checkpoints=checkpoints,
        results=workspace.result("classifiers", name),
    )
