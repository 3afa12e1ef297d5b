"""Kills, full disks, installs and every model row."""

import os
import pwd
import shutil
import signal
import subprocess
import sys
import sysconfig
import tempfile
import zipfile
from contextlib import suppress
from pathlib import Path

import httpx
import psutil
import pytest

from mediadialog.parameters import load_parameters
from mediadialog.retrieval.server import data_folder, local_server
from mediadialog.workspace.outputs import remove
from mediadialog.workspace.paths import Workspace
from mediadialog.workspace.processes import child_process, scripts_folder
from mediadialog_flows.graph import read_graph
from tests.loopback import wait_until
from tests.tiny import ROOT, SAMPLE, cli, command, git, make_workspace, metrics, repro, set_parameters, tiny_settings

pytestmark = [pytest.mark.slow, pytest.mark.timeout(1800)]
ONE_ROW = ["generators={plain: {links: retrieved, labels: none}}", "linkers={}", "role_change={}"]


def test_a_kill_during_each_stage_ends_with_the_metrics_of_an_unbroken_run(tmp_path, models, finished):
    workspace = make_workspace(tmp_path / "w", models, "compute.checkpoint_minutes=0")
    graph, killed = read_graph(Workspace(workspace)), set()
    for name, stage in graph.items():
        kind, _, row = name.partition("@")
        # Some rows train nothing, and some stages are over before a kill could land.
        if kind in killed or row in ("base", "default") or kind in ("libraries", "fingerprint", "hold-out", "promote"):
            continue
        # A stage dies once it has a checkpoint, or else once it has begun to write an output.
        drafts = [output.with_name(f".{output.name}.partial") for output in stage.outputs]
        trains = kind in ("train", "train-classifier", "role-change", "link")
        repro(workspace, *stage.needs) if stage.needs else None
        with child_process([scripts_folder() / "dvc", "repro", name], cwd=workspace) as dvc:
            signs = (
                (lambda: (workspace / ".mediadialog/checkpoints").rglob("newest.json"))
                if trains
                else (lambda d=drafts + stage.outputs: d)
            )
            wait_until(lambda signs=signs: any(path.exists() for path in signs()), pause=0.001)
            os.killpg(dvc.pid, signal.SIGKILL)
            assert dvc.wait() == -signal.SIGKILL
        resumed = command("dvc", "repro", name, cwd=workspace).stderr
        assert "Resuming" in resumed or not trains
        killed.add(kind)
    repro(workspace)
    assert len(killed) == 15
    assert metrics(workspace) == metrics(finished)
    assert not list(workspace.rglob(".*.partial"))


def test_a_full_disk_gives_a_clear_error_and_no_output(workspace):
    small = workspace / "data/models/generators"
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=64k", "tmpfs", small], capture_output=True).returncode:
        pytest.skip("Filling a disk needs the right to mount one.")
    try:
        assert "The disk is full" in cli("stage", "train", "plain", cwd=workspace, status=3).stderr
        assert not list(small.iterdir())
    finally:
        subprocess.run(["umount", small], check=True)


def test_an_opensearch_that_dies_mid_index_gives_a_clear_error_and_no_output(workspace):
    rows = "".join(f"Story {n},2015-01-01,{'some words here ' * 20}\n" for n in range(60_000))
    (workspace / "data/sample/articles/many.csv").write_text(f"title,date,text\n{rows}")
    repro(workspace, "split")
    with local_server(workspace) as url:
        set_parameters(workspace, f"retrieval.engine={url}")
        with child_process(
            [scripts_folder() / "dvc", "repro", "index"], cwd=workspace, stderr=subprocess.PIPE, text=True
        ) as dvc:
            wait_until(lambda: "mediadialog-" in httpx.get(f"{url}/_cat/indices").text)
            for process in psutil.Process().children(recursive=True):
                with suppress(psutil.NoSuchProcess):
                    process.kill() if process.name() == "java" else None
            errors = dvc.communicate()[1]
    remove(data_folder(workspace))
    assert f"OpenSearch at {url} failed" in errors
    assert "Traceback" not in errors
    assert not list((workspace / "data").glob("*index*"))


def test_push_pull_experiments_diffs_and_plots(workspace, tmp_path):
    command("dvc", "remote", "add", "--default", "store", tmp_path / "remote", cwd=workspace)
    git("add", "-A", cwd=workspace)
    git("commit", "-qm", "First run", cwd=workspace)
    command("dvc", "push", cwd=workspace)
    git("clone", "-q", workspace, clone := tmp_path / "clone", cwd=tmp_path)
    cli("attach", cwd=clone)
    command("dvc", "pull", cwd=clone)
    assert repro(clone) == {"promote"}
    (tmp_path / "talk.txt").write_text("Host: Why?\nGuest: Money.")
    assert "Model: " in cli("suggest", tmp_path / "talk.txt", "--model", "served", cwd=clone).stdout

    identity = {
        f"GIT_{who}_{what}": "test@example.org" for who in ("AUTHOR", "COMMITTER") for what in ("NAME", "EMAIL")
    }
    command("dvc", "exp", "run", "-S", "generators.plain.learning_rate=0.02", cwd=clone, env=os.environ | identity)
    assert "generators.plain.perplexity" in command("dvc", "metrics", "diff", cwd=clone).stdout
    command("dvc", "plots", "show", cwd=clone)
    assert "dev_loss" in (clone / "dvc_plots/index.html").read_text()


def test_two_processes_give_the_figures_of_one(tmp_path, models):
    exact = [
        f"{rows}_defaults.{setting}"
        for rows in ("generator", "linker", "classifier")
        for setting in ("dropout=0", "precision=fp32")
    ]
    rows = [
        "generators={one: {links: linked/causal, labels: labelled, types_weight: 1}}",
        "role_change={}",
        "linker_defaults.rounds=1",
    ]
    figures = []
    for count in (1, 2):
        workspace = make_workspace(
            tmp_path / str(count),
            models,
            *exact,
            *rows,
            f"compute.processes={count}",
            f"compute.zero_stage={2 * count - 2}",
        )
        repro(workspace)
        found = metrics(workspace)
        figures.append(
            [
                found["generators"]["one"]["perplexity"],
                found["linkers"]["causal"]["test_perplexity"],
                found["questions"]["polar"],
            ]
        )
    assert figures[1] == pytest.approx(figures[0], rel=0.01)


def test_every_row_of_the_interview_preset(tmp_path, models):
    calls = "".join(f"{n}|{'AB'[turn % 2]}|Call {n}, turn {turn}.|sd\n" for n in range(60) for turn in range(4))
    (tmp_path / "calls.psv").write_text(calls)
    # With tiny models, each of these would run nothing that another row does not.
    repeats = [
        *(f"generators.{row}" for row in ("plain-dialogpt", "speaker-dialogpt", "ours-smollm", "kgg-types-oracle")),
        *(f"generators.{row}" for row in ("memnet-linked", "ours-retrieved", "kgg-tfidf-oracle")),
        *(f"classifiers.{row}" for row in ("mlp", "cnn", "lstm")),
    ]
    workspace = make_workspace(
        tmp_path / "w",
        models,
        *(f"{row}=null" for row in repeats),
        *(
            f"{rows}_defaults.{key}"
            for rows in ("generator", "cross_domain")
            for key in ("epochs=1", "rate_factors=[]")
        ),
        "generators.ours.rate_factors=[0.3, 1]",
        *(f"generators.memnet-tfidf.{size}" for size in ("layers=1", "width=32", "epochs=1")),
        *(f"classifiers.{row}-history.epochs=1" for row in ("mlp", "cnn", "lstm")),
        f"cross_domain.dialogpt.base={models.gpt2}",
        "retrieval.engine=embedded",
        f"domains.callhome.path={tmp_path / 'calls.psv'}",
        *("split.limit=30", "split.test=0.2", "split.dev=0.2"),
        preset="interview",
        transcripts=[SAMPLE / "transcripts"],
    )
    preset = load_parameters(Workspace(workspace))
    sizes = ("layers=1", "width=32", "epochs=1", "rounds=1", "sample=2")
    set_parameters(
        workspace,
        *(f"linkers.{row}.{size}" for row in preset.linkers for size in sizes),
        "linkers.every-epoch.rounds=2",
    )
    repro(workspace)
    figures, page = metrics(workspace), (workspace / "reports/index.html").read_text()
    for rows in ("classifiers", "role_change", "linkers", "generators", "cross_domain"):
        assert figures[rows].keys() == getattr(preset, rows).keys()
    controlled = {name for name, row in figures["generators"].items() if "control_perplexity" in row}
    assert controlled == {"kgg-linked-oracle", "ours-own"}
    assert figures["cross_domain"]["callhome"].keys() == {"interviews", "callhome"}
    for notice in ("grounded on earlier episodes", "kgg-linked-oracle (control)", "Table 4", "no path was supplied"):
        assert notice in page


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_install_reaches_the_report_unactivated_and_unprivileged(source, models):
    """The new environment borrows this one's dependencies, but not its mediadialog."""
    with tempfile.TemporaryDirectory() as scratch:
        home, checkout = Path(scratch), Path(scratch) / "checkout"
        shutil.copytree(ROOT, checkout, ignore=lambda folder, names: _not_source(Path(folder), names))
        subprocess.run([sys.executable, "-m", "venv", "--without-pip", home / "env"], check=True)
        pip = [sys.executable, "-m", "pip", "--quiet"]
        if source == "wheel":
            subprocess.run([*pip, "wheel", "--no-deps", "--wheel-dir", home, checkout], check=True)
            (package,) = home.glob("*.whl")
            assert {name.split("/")[0].split("-")[0] for name in zipfile.ZipFile(package).namelist()} == {
                "mediadialog",
                "mediadialog_flows",
            }
        else:
            for arguments in (["init", "-q"], ["add", "-A"], ["commit", "-qm", "Release"]):
                git(*arguments, cwd=checkout)
            package = f"git+file://{checkout}"
        subprocess.run([*pip, "--python", home / "env/bin/python", "install", "--no-deps", package], check=True)
        remove(checkout)
        next(home.glob("env/lib/*/site-packages")).joinpath("dependencies.pth").write_text(
            sysconfig.get_path("purelib")
        )
        tiny = models._make(shutil.copytree(path, home / Path(path).name) for path in models)
        (folder := home / "empty folder").mkdir()
        environment = {
            key: value
            for key, value in os.environ.items()
            if not key.startswith(("PREFECT", "PYTHON", "VIRTUAL", "XDG"))
        }
        options = {"cwd": folder, "env": environment | {"HOME": scratch, "PATH": os.defpath}, "check": True}
        prefix = _as_nobody(home)
        subprocess.run(
            [
                *prefix,
                home / "env/bin/mediadialog",
                "init",
                ".",
                *(f"--set={s}" for s in (*tiny_settings(tiny), *ONE_ROW)),
            ],
            **options,
        )
        subprocess.run([*prefix, home / "env/bin/mediadialog", "run"], **options)
        assert (folder / ".installed/code").resolve().is_relative_to(home / "env")
        assert (folder / "reports/index.html").stat().st_uid != 0 or not prefix


def _not_source(folder, names):
    ignored = subprocess.run(["git", "check-ignore", *names], cwd=folder, capture_output=True, text=True).stdout.split(
        "\n"
    )
    return {".git", ".venv", "reports", *ignored}


def _as_nobody(home):
    """As root, drops to `nobody`, keeping only the right to read, since Python itself may live in root's home."""
    if os.geteuid() != 0 or not shutil.which("setpriv"):
        return []
    nobody = pwd.getpwnam("nobody")
    subprocess.run(["chown", "-R", f"{nobody.pw_uid}:{nobody.pw_gid}", home], check=True)
    rights = ["--inh-caps=+dac_read_search", "--ambient-caps=+dac_read_search"]
    return [shutil.which("setpriv"), f"--reuid={nobody.pw_uid}", f"--regid={nobody.pw_gid}", "--clear-groups", *rights]
