"""`mediadialog serve`: the browser app."""

import os
import socket
from contextlib import suppress
from pathlib import Path
from typing import Unpack

import uvicorn

from mediadialog.findings.study_folder import StudyFolder, is_study
from mediadialog.ingest.inputs import Paths, as_paths
from mediadialog.ingest.options import ReadingOptions, documents_options
from mediadialog.web.app import create_app
from mediadialog.web.guard import is_loopback
from mediadialog.web.live_study import LiveStudy
from mediadialog.web.site import Site
from mediadialog.web.study_routes import open_study
from mediadialog.workspace.errors import InputError, ParameterError, ServiceError
from mediadialog.workspace.paths import Workspace
from mediadialog.workspace.progress import note

_SHORTEST_TOKEN = 16


@documents_options
def serve(
    paths: Paths = (),
    *,
    study: Path | str | None = None,
    address: str = "127.0.0.1",
    port: int = 8000,
    token: str | None = None,
    workspace: Path | str | None = None,
    notes: Paths = (),
    model: str | None = None,
    endpoint: str | None = None,
    **options: Unpack[ReadingOptions],
) -> None:
    """Serves the browser app until interrupted.

    Args:
        paths: Transcripts to open as a study. By default those of `study`, or else the workspace's corpus.
        study: The folder for your labels and corrections. By default one in your data folder, found by the paths.
        address: Where to listen. Anything but loopback needs a token.
        port: The port; 0 takes a free one.
        token: A secret that visitors must give. By default MEDIADIALOG_TOKEN, if it is set.
        workspace: By default, the one around the current folder. Rate needs one.
        notes: Files or folders of your own research, for suggestions.
        model: What writes suggestions, as in `suggest`.
        endpoint: An OpenAI-compatible server that writes them, and so is sent the conversation.
    """
    token = token or os.environ.get("MEDIADIALOG_TOKEN") or None
    if (token or not is_loopback(address)) and len(token or "") < _SHORTEST_TOKEN:
        raise ParameterError(
            f"Serving on {address} needs a token. Set MEDIADIALOG_TOKEN to a secret of {_SHORTEST_TOKEN} "
            "characters or more."
        )
    if missing := [path for path in as_paths(notes) if not path.exists()]:
        raise InputError(f"{missing[0]} does not exist. Give --notes a file or a folder.")
    folder = _study_folder(as_paths(paths), study, options)
    found = Workspace.find(workspace) if workspace else Workspace.around()
    site = Site(found, LiveStudy(folder) if folder else None, as_paths(notes), model, endpoint)
    try:
        listener = socket.create_server((address, port), family=socket.AF_INET6 if ":" in address else socket.AF_INET)
    except (OSError, OverflowError) as error:
        raise ServiceError(f"Cannot listen on {address}, port {port}: {error}. Choose another with --port.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    name = f"[{address}]" if ":" in address else address
    note(f"Open http://{name}:{listener.getsockname()[1]}/{'?token=YOUR_TOKEN' if token else ''} (Ctrl-C stops it).")
    if site.study:
        open_study(site, site.study)
    config = uvicorn.Config(
        create_app(site, token=token),
        log_level="warning",
        proxy_headers=False,
        lifespan="off",
        ws="none",
        timeout_graceful_shutdown=1,
    )
    with suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listener])
    for each in filter(None, (site.study, site.of_workspace)):
        each.closed = True  # so a reading that the exit cuts short is no fault


def _study_folder(paths: list[Path], study: Path | str | None, options: ReadingOptions) -> StudyFolder | None:
    if not (paths or study):
        if any(options.values()):
            raise ParameterError("Reading options need transcripts to read. Name them, or set `corpus` in params.yaml.")
        return None
    if not study and len(paths) == 1 and is_study(paths[0]):
        paths, study = [], paths[0]
    # A study keeps its options until it is given others.
    folder = StudyFolder.of(paths, study) if paths else StudyFolder.read(study or "")
    return folder.saved_with(options if options.keys() - {"speakers"} else folder.options | options)
