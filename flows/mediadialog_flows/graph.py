"""The pipeline as DVC sees it."""

import json
import subprocess
import sys
from collections.abc import Collection
from graphlib import TopologicalSorter
from pathlib import Path
from typing import Any, NamedTuple

from dvc.exceptions import DvcException
from dvc.repo import Repo

from mediadialog.workspace.errors import ParameterError
from mediadialog.workspace.paths import Workspace

DVC = [sys.executable, "-m", "dvc"]


class Stage(NamedTuple):
    needs: list[str]
    outputs: list[Path]
    crawls: bool


Graph = dict[str, Stage]


def read_graph(workspace: Workspace) -> Graph:
    """Every stage, after those that it needs."""
    try:
        with Repo(str(workspace.root)) as repo:
            graph = repo.index.graph
            stages = {
                stage.name: Stage(
                    sorted(other.name for other in graph.successors(stage) if not other.is_data_source),
                    [Path(output.fs_path) for output in stage.outs],
                    _crawls(stage),
                )
                for stage in graph
                if not stage.is_data_source
            }
    except DvcException as error:
        raise ParameterError(f"DVC cannot read the pipeline in {workspace.root}: {error}") from None
    order = TopologicalSorter({name: stage.needs for name, stage in stages.items()}).static_order()
    return {name: stages[name] for name in order}


def _crawls(stage: Any) -> bool:
    sources = (source for file in stage.params for source in file.read_params().values())
    return stage.name.startswith("scrape@") and any(source.get("npr") for source in sources)


def leading_to(graph: Graph, target: str | None) -> Graph:
    """`target` and all that it needs. `train` names every `train@ROW`, and None every stage."""
    wanted = {name for name in graph if target in (None, name, name.partition("@")[0])}
    if not wanted:
        raise ParameterError(f"There is no stage '{target}'. The stages are: {', '.join(graph)}.")
    for name in reversed(graph):
        if name in wanted:
            wanted.update(graph[name].needs)
    return {name: stage for name, stage in graph.items() if name in wanted}


def stale_stages(workspace: Workspace, stages: Collection[str]) -> set[str]:
    """One question to DVC spares a process for each stage that is up to date."""
    status = subprocess.run([*DVC, "status", "--json"], cwd=workspace.root, capture_output=True, check=False)
    return set(stages) if status.returncode else set(json.loads(status.stdout))
