"""Running one stage by name, as dvc.yaml does."""

import os
from importlib import import_module
from inspect import signature

from mediadialog.parameters import load_parameters
from mediadialog.training.launch import launch, needs_launcher
from mediadialog.workspace.errors import ParameterError
from mediadialog.workspace.paths import Workspace
from mediadialog.workspace.releases import is_outdated
from mediadialog.workspace.stages import STAGES, WITH_A_MODEL, module_of


def run_stage(workspace: Workspace, stage: str, row: str | None = None) -> None:
    if is_outdated(workspace):
        raise ParameterError("This workspace's pipeline is from another release. Run `mediadialog attach`.")
    parameters = load_parameters(workspace)
    if stage not in STAGES:
        raise ParameterError(f"There is no stage '{stage}'. The stages are: {', '.join(STAGES)}.")
    # DVC would paste a row's name into a shell command unquoted, so it comes by the environment.
    rows = [row] if row else os.environ.get("DVC_STAGE", "").rpartition(":")[2].split("@", 1)[1:]
    if stage in WITH_A_MODEL and needs_launcher(parameters.compute):
        launch(["stage", stage, *rows], parameters.compute)
        return
    run = import_module(module_of(stage)).run
    takes_a_row = "name" in signature(run).parameters
    if takes_a_row and not rows:
        raise ParameterError(f"Name the row to run, as in `mediadialog stage {stage} ROW`.")
    run(workspace, parameters, *(rows if takes_a_row else ()))
