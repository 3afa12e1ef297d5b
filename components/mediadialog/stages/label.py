"""Labels every host question in the corpus."""

from mediadialog.discourse.labeller import Labeller
from mediadialog.discourse.turn_frame import question_frame, turn_frame
from mediadialog.parameters import Parameters
from mediadialog.training.devices import rank
from mediadialog.workspace.outputs import atomic_folder, write_json
from mediadialog.workspace.paths import Workspace
from mediadialog.workspace.tables import write_table


def run(workspace: Workspace, parameters: Parameters) -> None:
    valid = workspace.data / "valid"
    questions = question_frame(valid, turn_frame(valid))
    labeller = Labeller.load(workspace.model("classifiers", parameters.labeller))
    columns = labeller.columns(questions.select("history", "question").rows(), parameters.compute)
    if rank() == 0:
        with atomic_folder(workspace.data / "labelled") as folder:
            keys = {name: questions[name].to_arrow() for name in ("id", "episode", "turn")}
            write_table(folder / "questions.parquet", keys | columns)
            write_json(folder / "summary.json", labeller.card)
