"""Trains one generator."""

from mediadialog.corpus.store import read_episodes
from mediadialog.generation.dialogs import make_dialogs
from mediadialog.generation.fitting import fit_generator
from mediadialog.generation.kinds import read_question_types
from mediadialog.generation.records import write_training
from mediadialog.parameters import Parameters, row_of
from mediadialog.retrieval.links import read_links
from mediadialog.training.curves import curve_logger
from mediadialog.training.devices import rank
from mediadialog.workspace.outputs import atomic_folder, remove
from mediadialog.workspace.paths import Workspace


def run(workspace: Workspace, parameters: Parameters, name: str) -> None:
    config, data = row_of(parameters.generators, name, "generators"), workspace.data
    links, types = read_links(data / config.links), read_question_types(data / config.labels)
    checkpoints = workspace.state / "checkpoints" / "generators" / name
    generator, fit = fit_generator(
        make_dialogs(read_episodes(data / "split", split="train"), links.by_episode, config, types, training=True),
        make_dialogs(read_episodes(data / "split", split="dev"), links.by_episode, config),
        config,
        parameters.compute,
        checkpoints=checkpoints,
        attributes=types.attributes,
        on_epoch=curve_logger(data / "curves" / name),
    )
    if rank() == 0:
        with atomic_folder(workspace.model("generators", name)) as folder:
            generator.save(folder)
            write_training(
                folder,
                {
                    **fit,
                    "protocol": links.summary["protocol"],
                    "sources": [source.origin for source in parameters.sources.values()],
                    "uses_sample": parameters.uses_sample,
                },
            )
        remove(checkpoints)
