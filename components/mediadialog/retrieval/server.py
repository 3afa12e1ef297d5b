"""A private OpenSearch on loopback, installed from conda-forge and stopped after use."""

import hashlib
import json
import os
import pwd
import shutil
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import httpx

from mediadialog.workspace.conda import install_once
from mediadialog.workspace.errors import ServiceError
from mediadialog.workspace.locks import exclusive
from mediadialog.workspace.paths import cache_folder
from mediadialog.workspace.processes import child_process, free_port
from mediadialog.workspace.progress import note

VERSION = "3.5.0"
_START_SECONDS = 240
_HEAP = "1g"
_UNWANTED_JVM_OPTIONS = ("logs/", "HeapDump", "-Xms", "-Xmx")


def _home() -> Path:
    # OpenSearch refuses to run as root, and the user that it runs as instead cannot enter root's home.
    return Path("/var/cache/mediadialog") if os.geteuid() == 0 else cache_folder()


def data_folder(owner: Path) -> Path:
    return _home() / "opensearch-data" / hashlib.sha256(bytes(owner.resolve())).hexdigest()[:16]


@contextmanager
def local_server(owner: Path) -> Iterator[str]:
    """Yields the server's URL. Its indexes are kept for the next start by the same `owner` folder."""
    prefix = install_once([f"opensearch =={VERSION}", "openjdk 21.*"], _home() / f"opensearch-{VERSION}")
    program, folder, port = prefix / "libexec" / "opensearch", data_folder(owner), free_port()
    (program / "plugins").mkdir(exist_ok=True)  # the package lacks it, and the server will not start without
    with exclusive(folder.with_suffix(".lock"), waiting_for="another user of the local OpenSearch"):
        _configure(program, folder, port)
        environment = {
            "PATH": os.defpath,
            "OPENSEARCH_JAVA_HOME": str(prefix / "lib" / "jvm"),
            "OPENSEARCH_PATH_CONF": str(folder / "config"),
            "OPENSEARCH_TMPDIR": str(folder / "tmp"),
        }
        log, url = folder / "server.log", f"http://127.0.0.1:{port}"
        note("Starting OpenSearch.")
        with (
            log.open("wb") as output,
            child_process(
                [program / "bin" / "opensearch"],
                env=environment,
                cwd=folder,
                stdout=output,
                stderr=subprocess.STDOUT,
                **_unprivileged(folder),
            ) as server,
        ):
            _wait_until_ready(server, url, log)
            yield url


def _configure(program: Path, folder: Path, port: int) -> None:
    for name in ("config", "data", "logs", "tmp"):
        (folder / name).mkdir(parents=True, exist_ok=True)
    config = folder / "config"
    shutil.copyfile(program / "config" / "log4j2.properties", config / "log4j2.properties")
    options = (program / "config" / "jvm.options").read_text().splitlines()
    options = [line for line in options if not any(unwanted in line for unwanted in _UNWANTED_JVM_OPTIONS)]
    (config / "jvm.options").write_text("\n".join([*options, f"-Xms{_HEAP}", f"-Xmx{_HEAP}"]))
    settings = {
        "discovery.type": "single-node",
        "network.host": "127.0.0.1",
        "http.port": port,
        "transport.port": free_port(),
        "path.data": str(folder / "data"),
        "path.logs": str(folder / "logs"),
        "cluster.routing.allocation.disk.threshold_enabled": False,
    }
    (config / "opensearch.yml").write_text("".join(f"{key}: {json.dumps(value)}\n" for key, value in settings.items()))


def _unprivileged(folder: Path) -> dict[str, Any]:
    if os.geteuid() != 0:
        return {}
    nobody = pwd.getpwnam("nobody")
    for name in ("config", "data", "logs", "tmp"):
        os.chown(folder / name, nobody.pw_uid, nobody.pw_gid)
    return {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}


def _wait_until_ready(server: "subprocess.Popen[Any]", url: str, log: Path) -> None:
    deadline = time.monotonic() + _START_SECONDS
    with httpx.Client(trust_env=False, timeout=10) as client:
        while server.poll() is None and time.monotonic() < deadline:
            with suppress(httpx.TransportError):
                if client.get(f"{url}/_cluster/health?wait_for_status=yellow&timeout=5s").is_success:
                    return
            time.sleep(0.2)
    last_lines = "\n".join(log.read_text(errors="replace").splitlines()[-8:])
    raise ServiceError(
        f"OpenSearch did not start. Set retrieval.engine to embedded or a URL. {log} ends:\n{last_lines}"
    )
