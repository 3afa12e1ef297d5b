"""`mediadialog serve`: the browser app."""

import os
import socket
from contextlib import suppress
from pathlib import Path

import uvicorn

from mediadialog.web.app import create_app
from mediadialog.web.guard import is_loopback
from mediadialog.workspace.errors import ParameterError, ServiceError
from mediadialog.workspace.paths import Workspace
from mediadialog.workspace.progress import note

_SHORTEST_TOKEN = 16


def serve(
    *, address: str = "127.0.0.1", port: int = 8000, token: str | None = None, workspace: Path | str | None = None
) -> None:
    """Serves the browser app until interrupted.

    Args:
        address: Where to listen. Anything but loopback needs a token.
        port: The port; 0 takes a free one.
        token: A secret that visitors must give. By default MEDIADIALOG_TOKEN, if it is set.
        workspace: By default, the one around the current folder. Without one, only Analyze works.
    """
    token = token or os.environ.get("MEDIADIALOG_TOKEN") or None
    if (token or not is_loopback(address)) and len(token or "") < _SHORTEST_TOKEN:
        raise ParameterError(
            f"Serving on {address} needs a token. Set MEDIADIALOG_TOKEN to a secret of {_SHORTEST_TOKEN} "
            "characters or more."
        )
    app = create_app(Workspace.find(workspace) if workspace else Workspace.around(), token=token)
    try:
        listener = socket.create_server((address, port), family=socket.AF_INET6 if ":" in address else socket.AF_INET)
    except (OSError, OverflowError) as error:
        raise ServiceError(f"Cannot listen on {address}, port {port}: {error}. Choose another with --port.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    name = f"[{address}]" if ":" in address else address
    note(f"Open http://{name}:{listener.getsockname()[1]}/{'?token=YOUR_TOKEN' if token else ''} (Ctrl-C stops it).")
    with suppress(KeyboardInterrupt):
        uvicorn.Server(uvicorn.Config(app, log_level="warning", proxy_headers=False)).run([listener])
