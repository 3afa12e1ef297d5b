"""Scores one generator on held-out dialogs."""

from mediadialog.corpus.store import read_episodes
from mediadialog.evaluation.harness import dialogs_to_generate, generate_replies, score_targets
from mediadialog.evaluation.results import write_replies
from mediadialog.generation.dialogs import make_dialogs
from mediadialog.generation.generator import Generator
from mediadialog.retrieval.links import read_links
from mediadialog.stages.parameters import Parameters, row_of
from mediadialog.training.devices import rank
from mediadialog.workspace.outputs import atomic_folder, read_json, write_json
from mediadialog.workspace.paths import Workspace
from mediadialog.workspace.tables import write_table


def run(workspace: Workspace, parameters: Parameters, name: str) -> None:
    row_of(parameters.generators, name, "generators")
    model, split, compute = workspace.model("generators", name), workspace.data / "split", parameters.compute
    generator = Generator.load(model)
    links = read_links(workspace.data / generator.config.links)
    dev, test = (
        make_dialogs(read_episodes(split, split=part), links.by_episode, generator.config)
        for part in ("dev", "test")
    )
    scores = {"dev": score_targets(generator, dev, compute), "test": score_targets(generator, test, compute)}
    replies = generate_replies(
        generator, dialogs_to_generate(test, parameters.evaluation), parameters.evaluation, compute
    )
    if rank():
        return
    with atomic_folder(workspace.result("generators", name)) as folder:
        for part, table in scores.items():
            write_table(folder / f"{part}_scores.parquet", table)
        write_replies(
            folder,
            replies,
            (turn.text for episode in read_episodes(split, split="train") for turn in episode.turns),
        )
        summary = {
            "config": generator.config.model_dump(),
            "evaluation": parameters.evaluation.model_dump(),
            "protocol": links.summary["protocol"],
            "training": read_json(model / "training.json"),
            "test_targets": len(scores["test"]),
            "test_targets_cut": sum(scores["test"]["cut"].to_pylist()),
            "generated_targets": len(replies),
        }
        write_json(folder / "summary.json", summary)
