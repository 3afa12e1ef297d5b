"""Compares the newest episodes with the older training corpus."""

from mediadialog.corpus.splits import assign_split
from mediadialog.discourse.stored_labels import StoredLabels
from mediadialog.drift.comparison import episode_features, measure_drift
from mediadialog.parameters import Parameters
from mediadialog.workspace.frames import read_frame
from mediadialog.workspace.outputs import atomic_folder, write_json
from mediadialog.workspace.paths import Workspace


def run(workspace: Workspace, parameters: Parameters) -> None:
    valid, labels = workspace.data / "valid", StoredLabels(workspace.data / "labelled")
    episodes = read_frame(valid / "episodes.parquet").sort("date", maintain_order=True)
    cut = round(len(episodes) * (1 - parameters.drift.recent))
    older = episodes[:cut].select("episode", "date", "split").iter_rows()
    training = [name for name, date, split in older if assign_split(name, date, split, parameters.split) == "train"]
    reference = episode_features(valid, training, labels)
    current = episode_features(valid, episodes[cut:]["episode"].to_list(), labels)
    with atomic_folder(workspace.reports / "drift") as folder:
        write_json(folder / "summary.json", measure_drift(reference, current, parameters.drift, folder / "index.html"))
