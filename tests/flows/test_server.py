import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from mediadialog.workspace.paths import Workspace
from mediadialog_flows import server


def test_servers_start_one_at_a_time_and_then_run_together(tmp_path, monkeypatch):
    """Real servers collide on a new database only by chance, so a stand-in records the order."""
    events, both_running = [], threading.Barrier(2, timeout=30)

    @contextmanager
    def start(*_, **__):
        events.append("starting")
        yield

    def is_healthy(*_):
        time.sleep(0.5)
        events.append("ready")
        return True

    def run(name):
        workspace = Workspace(tmp_path / name)
        workspace.state.mkdir(parents=True)
        with server._local_server(workspace, None):
            both_running.wait()

    monkeypatch.setattr(server, "child_process", start)
    monkeypatch.setattr(server, "_is_healthy", is_healthy)
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(run, ["first", "second"]))
    assert events == ["starting", "ready", "starting", "ready"]
