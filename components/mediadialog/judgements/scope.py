"""What a workspace's parameters put up for judging."""

from collections.abc import Sequence
from typing import NamedTuple

from mediadialog.workspace.paths import Workspace


class Scope(NamedTuple):
    """The results of a deleted row stay on disk, so only the rows named here count."""

    workspace: Workspace
    generators: Sequence[str]
    linkers: Sequence[str]
    labels_folder: str
