"""Scores one generator on held-out dialogs."""

from mediadialog.corpus.records import SPLITS
from mediadialog.corpus.store import read_episodes
from mediadialog.evaluation.records import EvaluationSummary
from mediadialog.evaluation.replies import write_reply_counts
from mediadialog.evaluation.suite import evaluate_generator
from mediadialog.generation.dialogs import make_dialogs
from mediadialog.generation.generator import Generator
from mediadialog.generation.kinds import read_question_types
from mediadialog.generation.records import read_training
from mediadialog.parameters import Parameters, row_of
from mediadialog.retrieval.links import read_links
from mediadialog.training.devices import rank
from mediadialog.workspace.outputs import atomic_folder, atomic_path, write_json
from mediadialog.workspace.paths import Workspace
from mediadialog.workspace.tables import write_table


def run(workspace: Workspace, parameters: Parameters, name: str) -> None:
    row_of(parameters.generators, name, "generators")
    data, model = workspace.data, workspace.model("generators", name)
    generator = Generator.load(model)
    config = generator.config
    links, types = read_links(data / config.links), read_question_types(data / config.labels)
    dialogs = {
        split: make_dialogs(read_episodes(data / "split", split=split), links.by_episode, config, types)
        for split in SPLITS
    }
    oracle = links.summary["protocol"] == "oracle"
    control = read_links(path).by_episode if (path := data / config.links / "control").is_dir() else {}
    tables, measured = evaluate_generator(
        generator, dialogs, parameters.evaluation, parameters.compute, oracle=oracle, control_links=control
    )
    if rank() == 0:
        with atomic_folder(workspace.result("generators", name)) as folder:
            for table_name, table in tables.items():
                write_table(folder / f"{table_name}.parquet", table)
            write_reply_counts(
                folder, tables["replies"], (turn.text for dialog in dialogs["train"] for turn in dialog.turns)
            )
            summary: EvaluationSummary = {**measured, "training": read_training(model)}
            write_json(folder / "summary.json", summary)
        # Promotion waits for this copy and not for the results, so a new metric does not rerun it.
        with atomic_path(data / "dev-scores" / f"{name}.parquet") as draft:
            write_table(draft, tables["dev_scores"])
