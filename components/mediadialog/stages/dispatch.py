"""Running one stage by name, as dvc.yaml does."""

from importlib import import_module

from mediadialog.parameters import load_parameters
from mediadialog.training.launch import launch, needs_launcher
from mediadialog.workspace.errors import ParameterError
from mediadialog.workspace.paths import Workspace

_ON_ONE_PROCESS = (
    "scrape",
    "parse",
    "validate",
    "split",
    "index",
    "retrieve",
    "domain",
    "analyze",
    "drift",
    "assess",
    "report",
)
_ON_EVERY_RANK = ("train-classifier", "label", "role-change", "link", "train", "evaluate", "cross-domain")
STAGES = (*_ON_ONE_PROCESS, *_ON_EVERY_RANK)


def run_stage(workspace: Workspace, stage: str, *rows: str) -> None:
    parameters = load_parameters(workspace)
    if stage not in STAGES:
        raise ParameterError(f"There is no stage '{stage}'. The stages are: {', '.join(STAGES)}.")
    if stage in _ON_EVERY_RANK and needs_launcher(parameters.compute):
        launch(["stage", stage, *rows], parameters.compute)
    else:
        import_module(f"mediadialog.stages.{stage.replace('-', '_')}").run(workspace, parameters, *rows)
