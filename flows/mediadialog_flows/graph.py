"""The pipeline as DVC sees it."""

import sys
from collections.abc import Collection, Iterator
from contextlib import AbstractContextManager, contextmanager
from graphlib import TopologicalSorter
from pathlib import Path
from typing import Any, NamedTuple

from dvc.exceptions import DvcException
from dvc.repo import Repo

from mediadialog.workspace.errors import ParameterError
from mediadialog.workspace.locks import exclusive
from mediadialog.workspace.paths import Workspace

DVC = [sys.executable, "-m", "dvc"]


class Stage(NamedTuple):
    needs: list[str]
    outputs: list[Path]
    crawls: bool


Graph = dict[str, Stage]


@contextmanager
def _opened(workspace: Workspace) -> Iterator[Repo]:
    try:
        with Repo(str(workspace.root)) as repo:
            yield repo
    except DvcException as error:
        raise ParameterError(f"DVC cannot read the pipeline in {workspace.root}: {error}") from None


def read_graph(workspace: Workspace) -> Graph:
    """Every stage, after those that it needs."""
    with _opened(workspace) as repo:
        return _graph_of(repo)


def _graph_of(repo: Repo) -> Graph:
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
    with _opened(workspace) as repo:
        return _stale(repo, stages)


def stages_if_current(workspace: Workspace, target: str | None) -> list[str]:
    """The stages that lead to `target` if none of them is stale, and otherwise none."""
    with _opened(workspace) as repo:
        stages = list(leading_to(_graph_of(repo), target))
        with sole_run(workspace):
            return [] if _stale(repo, stages) else stages


def sole_run(workspace: Workspace) -> AbstractContextManager[None]:
    return exclusive(workspace.state / "run.lock", waiting_for="another run in this workspace")


def _stale(repo: Repo, names: Collection[str]) -> set[str]:
    """As `dvc status` says. Where that fails, `dvc repro` is left to decide, or to say why it cannot."""
    try:
        with repo.lock:
            stages = (stage for stage in repo.index.stages if not stage.is_data_source)
            return {stage.name for stage in stages if stage.name in names and stage.status()}
    except (DvcException, OSError):
        return set(names)
