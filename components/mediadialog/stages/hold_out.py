"""Lists the labelled episodes on which generators are tested. New episodes without labels leave the list as it is."""

from mediadialog.corpus.store import episodes_in
from mediadialog.discourse.label_files import label_files_in, read_labels
from mediadialog.parameters import Parameters
from mediadialog.workspace.outputs import write_json
from mediadialog.workspace.paths import Workspace


def run(workspace: Workspace, parameters: Parameters) -> None:
    folders = [workspace.data / "seed-labels", workspace.root / parameters.labels.folder]
    labelled = {row.episode for row in read_labels(path for folder in folders for path in label_files_in(folder))}
    tested = episodes_in(workspace.data / "split", "test")
    write_json(workspace.data / "held-out.json", sorted(labelled & tested))
