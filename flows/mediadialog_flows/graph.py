"""The pipeline as DVC sees it."""

import json
import subprocess
import sys
from collections.abc import Collection, Iterable
from graphlib import TopologicalSorter

from mediadialog.workspace.errors import ParameterError
from mediadialog.workspace.paths import Workspace

Graph = dict[str, list[str]]
DVC = [sys.executable, "-m", "dvc"]


def read_graph(workspace: Workspace) -> Graph:
    """Each stage's direct predecessors, with every stage after those that it needs."""
    from dvc.exceptions import DvcException
    from dvc.repo import Repo

    try:
        with Repo(str(workspace.root)) as repo:
            graph = repo.index.graph
            needs = {
                stage.name: sorted(other.name for other in graph.successors(stage) if not other.is_data_source)
                for stage in graph
                if not stage.is_data_source
            }
    except DvcException as error:
        raise ParameterError(f"DVC cannot read the pipeline in {workspace.root}: {error}") from None
    return {name: needs[name] for name in TopologicalSorter(needs).static_order()}


def named(graph: Graph, name: str) -> list[str]:
    """`train` names every `train@ROW`."""
    stages = [stage for stage in graph if name in (stage, stage.partition("@")[0])]
    if not stages:
        raise ParameterError(f"There is no stage '{name}'. The stages are: {', '.join(graph)}.")
    return stages


def leading_to(graph: Graph, targets: Iterable[str]) -> Graph:
    wanted = set(targets)
    for stage in reversed(graph):
        if stage in wanted:
            wanted.update(graph[stage])
    return {stage: needs for stage, needs in graph.items() if stage in wanted}


def stale_stages(workspace: Workspace, stages: Collection[str]) -> set[str]:
    """One question to DVC spares a process for each stage that is up to date."""
    status = subprocess.run([*DVC, "status", "--json"], cwd=workspace.root, capture_output=True, check=False)
    return set(stages) if status.returncode else set(json.loads(status.stdout))
