"""Decides which model is served. An experiment leaves that to the next normal run."""

import os

from mediadialog.parameters import Parameters
from mediadialog.suggestion.promotion import promote
from mediadialog.suggestion.serving import from_pipeline
from mediadialog.workspace.installation import postpone_promotion, record_promotion
from mediadialog.workspace.paths import Workspace
from mediadialog.workspace.progress import note


def run(workspace: Workspace, parameters: Parameters) -> None:
    if "DVC_EXP_BASELINE_REV" in os.environ:
        note("This is an experiment, so the served model stays.")
        postpone_promotion(workspace)
        return
    if candidate := from_pipeline(workspace, parameters):
        promote(workspace, candidate, parameters.compute)
    record_promotion(workspace)
