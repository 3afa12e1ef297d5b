import os

import httpx
import pytest

import mediadialog
from mediadialog.workspace.paths import Workspace
from mediadialog_flows.graph import stages_if_current, stale_stages
from mediadialog_flows.server import prefect_api
from tests.tiny import cli, repro

PIPELINE = """
stages:
  first: {cmd: cp in.txt middle.txt, deps: [in.txt], outs: [middle.txt]}
  second: {cmd: cat middle.txt more.txt > out.txt, deps: [middle.txt, more.txt], outs: [out.txt]}
"""


@pytest.fixture
def current(tmp_path):
    folder = mediadialog.init(tmp_path / "w")
    for name, text in {"dvc.yaml": PIPELINE, "in.txt": "a", "more.txt": "b"}.items():
        (folder / name).write_text(text)
    assert repro(folder) == {"first", "second"}
    return Workspace(folder)


def test_no_server_starts_until_dvc_finds_a_stage_stale(current):
    assert mediadialog.run(workspace=current.root) == {"first": "cached", "second": "cached"}
    assert not (current.state / "prefect-run.log").exists()
    (current.root / "more.txt").write_text("changed")
    assert (stages_if_current(current, "first"), stages_if_current(current, None)) == (["first"], [])
    assert stale_stages(current, ["first", "second"]) == {"second"}


def test_a_users_own_server_is_told_of_a_run_with_nothing_to_do(current):
    with prefect_api(current) as api:
        done = cli("run", cwd=current.root, env=os.environ | {"PREFECT_API_URL": api})
        runs = httpx.post(f"{api}/flow_runs/filter", json={}, timeout=60, trust_env=False).json()
    assert "0 stages ran; 2 were up to date" in done.stderr
    assert [run["state_type"] for run in runs if run["parameters"]["workspace"] == str(current.root)] == ["COMPLETED"]
