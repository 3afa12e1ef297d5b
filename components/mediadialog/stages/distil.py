"""Trains and measures one student, on the labels and on its teacher's reading of the corpus."""

from mediadialog.corpus.store import episodes_in
from mediadialog.discourse.distillation import lessons, unlabelled_exchanges
from mediadialog.discourse.label_files import label_files_in, read_labels
from mediadialog.discourse.label_splits import split_labels
from mediadialog.discourse.labeller import Labeller
from mediadialog.discourse.labeller_training import train_labeller
from mediadialog.discourse.ranks import load_on_ranks
from mediadialog.parameters import Parameters, row_of
from mediadialog.workspace.paths import Workspace


def run(workspace: Workspace, parameters: Parameters, name: str) -> None:
    config, labels, compute = row_of(parameters.students, name, "students"), parameters.labels, parameters.compute
    held_out = episodes_in(workspace.data / "split", "test")
    parts = split_labels(read_labels(label_files_in(workspace.root / labels.folder)), labels, held_out)
    teacher = Labeller(workspace.model("classifiers", config.teacher), load_on_ranks)
    unlabelled = unlabelled_exchanges(workspace.data / "valid", config.unlabelled, labels, held_out)
    train_labeller(
        parts,
        config,
        compute,
        workspace.model("classifiers", name),
        checkpoints=workspace.state / "checkpoints" / "classifiers" / name,
        results=workspace.result("classifiers", name),
        examples=lessons(parts, teacher, unlabelled, config, compute),
    )
