"""The three flows."""

from prefect import flow

from mediadialog.workspace.flows import Decision, Outcomes
from mediadialog_flows.graph import leading_to, read_graph
from mediadialog_flows.stages import working_in


@flow(name="reproduce", persist_result=False)
def reproduce(workspace: str, stage: str | None = None) -> Outcomes:
    """Runs whatever is stale, up to `stage` if one is given."""
    with working_in(workspace) as run:
        return run.reproduce(leading_to(read_graph(run.workspace), stage))


@flow(name="quality", persist_result=False)
def quality(workspace: str) -> Outcomes:
    """Runs the data-quality gate, and trains nothing."""
    with working_in(workspace) as run:
        return run.reproduce(leading_to(read_graph(run.workspace), "validate"))


@flow(name="refresh", persist_result=False)
def refresh(workspace: str) -> Decision:
    """Gathers what is new, validates it, checks drift, and retrains if enough has changed."""
    with working_in(workspace) as run:
        graph = read_graph(run.workspace)
        gate = leading_to(graph, "validate")
        # DVC sees a local source change. It cannot see a web site change.
        crawls = [name for name, stage in gate.items() if stage.crawls]
        run.reproduce(gate, forced=crawls)
        decision = run.assess()
        if decision["retrain"]:
            rest = {
                name: stage._replace(needs=[n for n in stage.needs if n not in gate])
                for name, stage in graph.items()
                if name not in gate
            }
            run.reproduce(rest)
        return decision
