"""The served model: the one that `suggest --model served` uses, kept where retraining cannot touch it."""

import hashlib
from pathlib import Path
from typing import NamedTuple

from mediadialog.evaluation.likelihood import best_row
from mediadialog.parameters import Parameters, load_parameters
from mediadialog.workspace.errors import InputError
from mediadialog.workspace.outputs import read_json
from mediadialog.workspace.paths import Workspace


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
        return digest_of(self.generator / "generator.json", self.generator / "training.json")


def digest_of(*paths: Path) -> str:
    digest = hashlib.sha256()
    for path in paths:
        digest.update(path.read_bytes())
    return digest.hexdigest()[:12]


def from_pipeline(workspace: Workspace, parameters: Parameters, name: str | None = None) -> Served | None:
    """A row as the pipeline last left it: the one named, or the best causal one by dev bits per byte."""
    rows = {row: workspace.result("generators", row) for row in parameters.generators}
    if name is not None and name not in rows:
        raise InputError(f"params.yaml has no generators.{name}. It has: {', '.join(rows)}.")
    ready = {row: path for row, path in rows.items() if path.exists() and workspace.model("generators", row).exists()}
    if name is None:
        causal = {row: path for row, path in ready.items() if read_json(path / "summary.json")["protocol"] == "causal"}
        name = best_row(causal) if causal else None
    if name is None or name not in ready:
        return None
    data, labeller = workspace.data, workspace.model("classifiers", parameters.labeller)
    return Served(
        name, workspace.model("generators", name), rows[name], data / "split", labeller, data / "index", data / "valid"
    )


def promoted(workspace: Workspace) -> Served | None:
    pointer = workspace.served / "current.json"
    if not pointer.exists():
        return None
    current = read_json(pointer)
    return Served(current["name"], *(pointer.parent / current["folder"] / part for part in Served._fields[1:]))


def find_served(workspace: Workspace, name: str | None = None) -> Served:
    parameters = load_parameters(workspace)
    served = (None if name else promoted(workspace)) or from_pipeline(workspace, parameters, name)
    if served is None:
        raise InputError(
            f"{workspace.root} has no trained {f'model {name}' if name else 'causal model'} yet. Run `mediadialog run`."
        )
    return served
