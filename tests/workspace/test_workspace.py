import os
import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import mediadialog
from mediadialog.parameters import load_parameters
from mediadialog.workspace.outputs import atomic_folder
from mediadialog.workspace.paths import Workspace
from mediadialog.workspace.tables import read_table
from tests.loopback import wait_until
from tests.tiny import ROOT, cli


@pytest.mark.parametrize(
    ("assignment", "message"),
    [
        (
            "generators.plain.learning_rat=1",
            "generators.plain: unknown key 'learning_rat'; did you mean 'learning_rate'",
        ),
        ("generator_defaults.epoch=1", "generator_defaults: unknown key 'epoch'"),
        ("generators.plain.learning_rate=-1", "generators.plain.learning_rate: Input should be greater than 0"),
        ("generators.plain.epochs=true", "generators.plain.epochs: expected a number"),
        ("generators.plain.links=linked/nope", "generators.plain.links: use none"),
        ("generators.new={links: none}", "generators.new needs `labels: none`"),
        ("generators.a;b={links: none, labels: none}", "should match pattern"),
        ("retreival.engine=x", "did you mean 'retrieval'"),
        ("retrieval.engine=elastic", "retrieval.engine: use embedded"),
        ("split.method=date", "needs dev_from"),
        ("labeller=nope", "no classifiers.nope"),
        ("students={quick: {teacher: nope}}", "no classifiers.nope"),
        ("classifiers.small={base: shipped}", "need `model: exchange`"),
        ("cross_domain.untuned={}", "cross_domain.untuned compares corpora"),
        ("oops", "write KEY=VALUE"),
    ],
)
def test_a_bad_parameter_fails_at_once_by_name(assignment, message):
    with pytest.raises(mediadialog.MediaDialogError, match=message):
        mediadialog.init("w", settings=[assignment])
    assert not Path("w").exists()


def test_init_keeps_comments_and_never_overwrites():
    params = mediadialog.init("w", settings=["generators.plain.learning_rate=3e-5"]) / "params.yaml"
    assert "# or tfidf" in params.read_text()
    assert load_parameters(Workspace(params.parent)).generators["plain"].learning_rate == 3e-5
    assert "already has" in cli("init", "w", status=2).stderr


def test_a_new_workspaces_labeller_is_the_shipped_one():
    parameters = load_parameters(Workspace(ROOT))
    assert parameters.classifiers[parameters.labeller].tunes_shipped


def test_run_needs_a_workspace_and_a_real_stage():
    assert "mediadialog init" in cli("run", status=2).stderr
    assert "There is no stage 'tran'" in cli("run", "tran", cwd=mediadialog.init("w"), status=2).stderr


def test_a_failed_write_leaves_the_old_output(tmp_path):
    with atomic_folder(tmp_path / "out") as folder:
        (folder / "a").write_text("old")
    with pytest.raises(ZeroDivisionError), atomic_folder(tmp_path / "out") as folder:
        (folder / "a").write_text(str(1 / 0))
    assert [path.name for path in tmp_path.iterdir()] == ["out"]
    assert (tmp_path / "out" / "a").read_text() == "old"


def test_a_table_from_a_newer_release_is_refused(tmp_path):
    pq.write_table(pa.table({"a": [1]}, metadata={"mediadialog.format": "99"}), tmp_path / "a.parquet")
    with pytest.raises(mediadialog.MediaDialogError, match="newer mediadialog"):
        read_table(tmp_path / "a.parquet")


def test_a_child_dies_with_its_parent_even_after_kill_9():
    script = "from mediadialog.workspace.processes import *\n"
    script += "with child_process(['sleep', '99']) as c: print(c.pid, flush=True); c.wait()"
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as parent:
        child = psutil.Process(int(parent.stdout.readline()))
        os.kill(parent.pid, signal.SIGKILL)
    assert wait_until(lambda: not child.is_running() or child.status() == psutil.STATUS_ZOMBIE, 20)
