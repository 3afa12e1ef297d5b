"""Replacing the served model with one that is no worse."""

import os
import shutil
from functools import partial
from pathlib import Path

import pyarrow.compute as pc

from mediadialog.corpus.store import episodes_in, read_episodes
from mediadialog.evaluation.likelihood import overall
from mediadialog.generation.dialogs import make_dialogs
from mediadialog.retrieval.links import read_links
from mediadialog.suggestion.serving import Served, digest_of, promoted
from mediadialog.workspace.compute import ComputeConfig
from mediadialog.workspace.outputs import remove, write_json
from mediadialog.workspace.paths import Workspace
from mediadialog.workspace.progress import note
from mediadialog.workspace.tables import read_table


def promote(workspace: Workspace, candidate: Served, compute: ComputeConfig) -> None:
    """Serves `candidate`, unless the model being served is better on the same dev targets."""
    winner, incumbent = candidate, promoted(workspace)
    if (
        incumbent
        and incumbent.version != candidate.version
        and (scores := _compare(workspace, candidate, incumbent, compute))
    ):
        note(
            f"Dev bits per byte: {scores[0]:.4f} for {candidate.name}, "
            f"and {scores[1]:.4f} for the served {incumbent.name}."
        )
        if scores[0] > scores[1]:
            # It keeps its place, and moves on to the newest documents and labeller.
            winner = incumbent._replace(
                labeller=candidate.labeller, documents=candidate.documents, corpus=candidate.corpus
            )
    note(f"Serving {winner.name}, version {winner.version}.")
    _install(workspace.served, winner)


def _compare(
    workspace: Workspace, candidate: Served, incumbent: Served, compute: ComputeConfig
) -> tuple[float, float] | None:
    """On today's dev dialogs, less any that the incumbent was trained on. None when that leaves nothing."""
    bits_per_byte = partial(overall, "bits_per_byte")
    new_scores = read_table(workspace.data / "dev-scores" / f"{candidate.name}.parquet")
    tables = ("episodes.parquet", "turns.parquet")
    if len({digest_of(*(served.split / table for table in tables)) for served in (candidate, incumbent)}) == 1:
        return bits_per_byte(new_scores), bits_per_byte(read_table(incumbent.results / "dev_scores.parquet"))

    # Only a change of data takes a model, and with it the seconds that torch needs to start.
    from mediadialog.evaluation.harness import score_targets
    from mediadialog.generation.generator import Generator

    seen = episodes_in(incumbent.split, "train")
    dev = [episode for episode in read_episodes(candidate.split, split="dev") if episode.id not in seen]
    if not dev:
        return None
    generator = Generator.load(incumbent.generator)
    links = read_links(workspace.data / ("none" if generator.config.links == "none" else "retrieved"))
    old_scores = score_targets(generator, make_dialogs(dev, links.by_episode, generator.config), compute)
    shared = pc.field("episode").isin([episode.id for episode in dev])
    return bits_per_byte(new_scores.filter(shared)), bits_per_byte(old_scores)


def _install(home: Path, served: Served) -> None:
    """Builds a new folder, and then switches one small file over to it, so a kill leaves a whole model either way."""
    number = 1 + max((int(path.name) for path in home.glob("[0-9]*")), default=0)
    for part in Served._fields[1:]:
        shutil.copytree(getattr(served, part), home / str(number) / part, copy_function=_link_or_copy)
    write_json(home / "current.json", {"name": served.name, "folder": str(number)})
    for older in home.glob("[0-9]*"):
        if older.name != str(number):
            remove(older)


def _link_or_copy(source: str, target: str) -> None:
    """Outputs are replaced and never edited, so a hard link is as safe as a copy."""
    try:
        os.link(source, target)
    except OSError:
        shutil.copyfile(source, target)
