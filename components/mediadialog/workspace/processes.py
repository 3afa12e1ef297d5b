"""Child processes that never outlive their parent."""

import os
import signal
import socket
import subprocess
import sysconfig
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

_GRACE_SECONDS = 10
# Waits on a pipe that only the parent holds, so it wakes even when the parent is killed outright.
_WATCHDOG = f'read _; kill -TERM "-$0" && sleep {_GRACE_SECONDS} && kill -KILL "-$0"'


@contextmanager
def child_process(command: Sequence[str | Path], **options: Any) -> Iterator["subprocess.Popen[Any]"]:
    """Runs `command` in its own process group, and ends the whole group on the way out."""
    options.setdefault("stdin", subprocess.DEVNULL)
    with subprocess.Popen(command, start_new_session=True, **options) as child:
        watchdog = subprocess.Popen(
            ["sh", "-c", _WATCHDOG, str(child.pid)],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        try:
            yield child
        finally:
            stop_group(child)
            watchdog.kill()
            watchdog.communicate()


def stop_group(child: "subprocess.Popen[Any]") -> None:
    with suppress(ProcessLookupError, PermissionError, subprocess.TimeoutExpired):
        os.killpg(child.pid, signal.SIGTERM)
        child.wait(_GRACE_SECONDS)
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(child.pid, signal.SIGKILL)


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def port_is_free(port: int) -> bool:
    try:
        socket.create_server(("127.0.0.1", port)).close()
    except OSError:
        return False
    return True


def scripts_folder() -> Path:
    """Where this environment keeps `mediadialog`, `dvc` and `prefect`, activated or not."""
    return Path(sysconfig.get_path("scripts"))


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def thread_count() -> int:
    """For a library that does not itself heed OMP_NUM_THREADS."""
    return int(os.environ.get("OMP_NUM_THREADS") or core_count())
