"""What reruns, and what is served, under plain DVC."""

import json
import os
import shutil
import sysconfig
from importlib.metadata import version
from pathlib import Path

import pytest

from mediadialog.suggestion.serving import promoted
from mediadialog.workspace.outputs import remove
from mediadialog.workspace.paths import PACKAGE, Workspace
from mediadialog.workspace.processes import scripts_folder
from tests.tiny import cli, command, git, make_workspace, repro, set_parameters


def stale(workspace, **options):
    return set(json.loads(command("dvc", "status", "--json", cwd=workspace, **options).stdout))


def test_only_what_changed_runs_again(workspace):
    assert repro(workspace) == stale(workspace) == set()
    set_parameters(workspace, "generators.base.seed=1", "compute.checkpoint_minutes=5")
    assert repro(workspace) == {"train@base", "evaluate@base", "report", "promote"}


def test_deleting_the_served_model_promotes_again(workspace):
    remove(Workspace(workspace).served)
    assert repro(workspace) == {"promote"}
    assert promoted(Workspace(workspace))


def test_new_episodes_do_not_retrain_a_classifier(workspace):
    talks = [[f"Is point {n} {turn} settled?" for turn in range(8)] for n in range(30)]
    new = [{"id": f"new{n}", "speaker": ["A, HOST", "B"] * 4, "utt": utt} for n, utt in enumerate(talks)]
    (workspace / "data/sample/transcripts/new.json").write_text(json.dumps(new))
    ran = repro(workspace, "train-classifier")
    assert "split" in ran
    assert not any(stage.startswith("train-classifier") for stage in ran)


def test_dvc_sees_the_code_that_runs_and_a_librarys_new_release(tmp_path, models):
    """The code and one library's record stand ahead of the real ones, as another installation's would."""
    site, record = tmp_path / "site", f"rapidfuzz-{version('rapidfuzz')}.dist-info"
    code = shutil.copytree(PACKAGE, site / "mediadialog", ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copytree(Path(sysconfig.get_path("purelib"), record), site / record)
    workspace, options = make_workspace(tmp_path / "w", models), {"env": os.environ | {"PYTHONPATH": str(site)}}
    (code / "template").mkdir()
    shutil.copy(workspace / "dvc.yaml", code / "template")
    cli("attach", cwd=workspace, **options)
    repro(workspace, "parse", **options)

    for path in code.rglob("*.py"):
        path.write_text(f"{path.read_text()}# A comment.\n")
    assert repro(workspace, "parse", **options) == {"fingerprint"}

    upgraded = (site / record).rename(site / "rapidfuzz-99.0.dist-info") / "METADATA"
    upgraded.write_text("Name: rapidfuzz\nVersion: 99.0\n")
    assert "libraries" in stale(workspace, **options)
    assert repro(workspace, "parse", **options) == {"libraries", "fingerprint", "parse"}


def test_a_rows_name_never_reaches_a_shell(tmp_path, models):
    workspace = make_workspace(tmp_path / "w", models)
    repro(workspace, "fingerprint")
    set_parameters(workspace, "sources.b;touch X={path: data/sample/articles, holds: articles}")
    assert "should match pattern" in command("dvc", "repro", "scrape", cwd=workspace, status=255).stderr
    command("dvc", "repro", "--single-item", "scrape@b;touch X", cwd=workspace, status=255)
    assert not (workspace / "X").exists()


@pytest.mark.slow
def test_experiments_run_apart_or_queued_and_only_a_normal_run_promotes(workspace):
    git("config", "user.name", "Test", cwd=workspace)
    git("config", "user.email", "test@example.org", cwd=workspace)
    git("add", "-A", cwd=workspace)
    git("commit", "-qm", "First run", cwd=workspace)
    served, change = promoted(Workspace(workspace)), "+generators.base.seed={}".format
    # DVC starts the queue's worker as plain `dvc`, and waits for it for ever if there is none.
    activated = os.environ | {"PATH": f"{scripts_folder()}{os.pathsep}{os.environ['PATH']}"}

    for arguments in (["--temp", "-S", change(1)], ["--queue", "-S", change(2)], ["--run-all"], ["-S", change(1)]):
        done = command(
            "dvc", "exp", "run", *arguments, cwd=workspace, env=activated if "--run-all" in arguments else None
        )
        assert "Running stage 'train@plain'" not in done.stdout
    assert "Success" in command("dvc", "queue", "status", cwd=workspace).stdout
    assert promoted(Workspace(workspace)) == served
    assert repro(workspace) == {"promote"}
    assert promoted(Workspace(workspace)) != served
