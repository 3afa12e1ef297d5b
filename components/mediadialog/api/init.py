"""`mediadialog init`: a new workspace."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from mediadialog.parameters import parse_parameters
from mediadialog.workspace.creation import (
    create_workspace,
    preset_changes,
    template_parameters,
)
from mediadialog.workspace.editing import parse_assignment, set_parameter
from mediadialog.workspace.errors import InputError, ParameterError

if TYPE_CHECKING:
    from mediadialog.findings.study_folder import StudyFolder

Preset = Literal["sample", "interview", "papers", "labeller"]
# The files that each preset applies, in order.
_LAYERS = {"sample": (), "interview": ("interview",), "papers": ("interview", "papers"), "labeller": ("labeller",)}


def init(
    folder: Path | str,
    *,
    preset: Preset = "sample",
    transcripts: Sequence[Path | str] = (),
    articles: Sequence[Path | str] = (),
    study: Path | str | None = None,
    settings: Sequence[str] = (),
) -> Path:
    """Makes a workspace, and returns its path.

    Args:
        folder: Where. It may exist, but must not be a workspace already.
        preset: `sample` runs in minutes on the bundled fiction. `interview` is both papers in full, and `papers` the
            same for a CPU. `labeller` trains a teacher and a student on your labels, as the shipped labeller was.
        transcripts: Files, folders or zip archives that replace the preset's sources.
        articles: Dated articles to ground on, which replace the preset's.
        study: A folder that `serve` keeps. Its transcripts become the sources, and all that you made is copied.
        settings: Changes to params.yaml, each as `KEY=VALUE`.
    """
    root = Path(folder).resolve()
    if preset not in _LAYERS:
        raise ParameterError(f"There is no preset '{preset}'. Choose sample, interview, papers or labeller.")
    parameters = template_parameters()
    for layer in _LAYERS[preset]:
        for key, value in preset_changes(layer).items():
            set_parameter(parameters, key, value)
    taken = _open_study(study) if study else None
    if taken:
        transcripts = transcripts or taken.paths
        for option, setting in taken.options.items():
            set_parameter(parameters, f"corpus.{option}", setting)
    if transcripts or articles:
        kept = {
            name: s for name, s in parameters["sources"].items() if s.get("holds") != "articles" and not transcripts
        }
        parameters["sources"] = kept | _sources("transcripts", transcripts, root) | _sources("articles", articles, root)
    for assignment in settings:
        set_parameter(parameters, *parse_assignment(assignment))
    parsed = parse_parameters(parameters)
    if taken and (root / "judgements").exists():
        raise InputError(f"{root} already has judgements. Choose another folder; nothing was changed.")
    workspace = create_workspace(root, parameters)
    if taken:
        taken.copy_to(workspace.root, root / parsed.corpus.speakers, root / parsed.analysis.sample)
    return workspace.root


def _open_study(folder: Path | str) -> "StudyFolder":
    from mediadialog.findings.study_folder import StudyFolder  # the readers are slow to import

    return StudyFolder.read(folder)


def _sources(holds: str, paths: Sequence[Path | str] | Path | str, root: Path) -> dict[str, Any]:
    sources = {}
    for number, given in enumerate([paths] if isinstance(paths, Path | str) else paths, 1):
        path = Path(given).resolve()
        if not path.exists():
            raise InputError(f"{given} does not exist. Check the path.")
        if root.is_relative_to(path):
            raise InputError(f"The workspace would be inside {given}, one of its own sources. Put it elsewhere.")
        written = os.path.relpath(path, root) if path.is_relative_to(root) else str(path)
        sources[holds if number == 1 else f"{holds}-{number}"] = {"holds": holds, "path": written}
    return sources
