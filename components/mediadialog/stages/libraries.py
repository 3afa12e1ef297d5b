"""Records the libraries' releases, and links a temporary copy of the workspace to this installation."""

from mediadialog.parameters import Parameters
from mediadialog.workspace.installation import link_installation
from mediadialog.workspace.paths import Workspace


def run(workspace: Workspace, parameters: Parameters) -> None:
    link_installation(workspace)
