"""Labels every host turn in the corpus."""

from mediadialog.discourse.labeller import Labeller
from mediadialog.discourse.ranks import load_on_ranks
from mediadialog.discourse.stored_labels import label_corpus, store_labels
from mediadialog.parameters import Parameters
from mediadialog.training.devices import rank
from mediadialog.workspace.outputs import atomic_folder
from mediadialog.workspace.paths import Workspace


def run(workspace: Workspace, parameters: Parameters) -> None:
    labeller = Labeller(workspace.model("classifiers", parameters.labeller), load_on_ranks)
    labelled = label_corpus(workspace.data / "valid", labeller, parameters.compute)
    if rank() == 0:
        with atomic_folder(workspace.data / "labelled") as folder:
            store_labels(folder, labelled, labeller.card)
