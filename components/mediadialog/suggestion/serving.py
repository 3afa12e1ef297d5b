"""The served model: the one that `suggest` uses, kept where retraining cannot touch it."""

import hashlib
import os
import shutil
from functools import partial
from pathlib import Path
from typing import NamedTuple

import pyarrow.compute as pc

from mediadialog.evaluation.likelihood import best_row, overall
from mediadialog.workspace.compute import ComputeConfig
from mediadialog.workspace.errors import InputError
from mediadialog.workspace.outputs import read_json, remove, write_json
from mediadialog.workspace.paths import Workspace
from mediadialog.workspace.progress import note
from mediadialog.workspace.settings import read_yaml
from mediadialog.workspace.tables import read_records, read_table


class Served(NamedTuple):
    """A generator with everything that is used beside it."""

    name: str
    generator: Path
    results: Path
    split: Path
    labeller: Path
    documents: Path
    corpus: Path

    @property
    def version(self) -> str:
        return _digest(self.generator / "generator.json", self.generator / "training.json")


def _digest(*paths: Path) -> str:
    digest = hashlib.sha256()
    for path in paths:
        digest.update(path.read_bytes())
    return digest.hexdigest()[:12]


def from_pipeline(workspace: Workspace, name: str | None = None) -> Served | None:
    """A row as the pipeline last left it: the one named, or the best causal one by dev bits per byte."""
    parameters = read_yaml(workspace.params)
    rows = {row: workspace.result("generators", row) for row in parameters["generators"]}
    if name is not None and name not in rows:
        raise InputError(f"params.yaml has no generators.{name}. It has: {', '.join(rows)}.")
    ready = {row: path for row, path in rows.items() if path.exists() and workspace.model("generators", row).exists()}
    if name is None:
        causal = {row: path for row, path in ready.items() if read_json(path / "summary.json")["protocol"] == "causal"}
        name = best_row(causal) if causal else None
    if name is None or name not in ready:
        return None
    data, labeller = workspace.data, workspace.model("classifiers", parameters["labeller"])
    return Served(
        name, workspace.model("generators", name), rows[name], data / "split", labeller, data / "index", data / "valid"
    )


def promoted(workspace: Workspace) -> Served | None:
    pointer = workspace.state / "served" / "current.json"
    if not pointer.exists():
        return None
    current = read_json(pointer)
    return Served(current["name"], *(pointer.parent / current["folder"] / part for part in Served._fields[1:]))


def find_served(workspace: Workspace, name: str | None = None) -> Served:
    served = (None if name else promoted(workspace)) or from_pipeline(workspace, name)
    if served is None:
        raise InputError(
            f"{workspace.root} has no trained {f'model {name}' if name else 'causal model'} yet. Run `mediadialog run`."
        )
    return served


def promote(workspace: Workspace, compute: ComputeConfig) -> None:
    """Serves the best causal model, unless the one being served is better on the same dev targets."""
    candidate, incumbent = from_pipeline(workspace), promoted(workspace)
    if candidate is None:
        return
    winner = candidate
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
    _install(workspace.state / "served", winner)


def _compare(
    workspace: Workspace, candidate: Served, incumbent: Served, compute: ComputeConfig
) -> tuple[float, float] | None:
    """On today's dev dialogs, less any that the incumbent was trained on. None when that leaves nothing."""
    bits_per_byte = partial(overall, "bits_per_byte")
    new_scores = read_table(candidate.results / "dev_scores.parquet")
    tables = ("episodes.parquet", "turns.parquet")
    if len({_digest(*(served.split / table for table in tables)) for served in (candidate, incumbent)}) == 1:
        return bits_per_byte(new_scores), bits_per_byte(read_table(incumbent.results / "dev_scores.parquet"))

    from mediadialog.corpus.store import read_episodes
    from mediadialog.evaluation.harness import score_targets
    from mediadialog.generation.dialogs import make_dialogs
    from mediadialog.generation.generator import Generator
    from mediadialog.retrieval.links import read_links

    seen = {row["episode"] for row in read_records(incumbent.split / "episodes.parquet") if row["split"] == "train"}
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
