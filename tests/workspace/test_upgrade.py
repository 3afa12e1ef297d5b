"""A workspace that release 0.1.0 made and ran, in format 1."""

import hashlib
import os
import tarfile
from pathlib import Path

import pytest
import yaml

import mediadialog
from mediadialog.generation.generator import Generator
from mediadialog.judgements.store import JudgementStore
from mediadialog.parameters import load_parameters
from mediadialog.suggestion.serving import promoted
from mediadialog.workspace.paths import Workspace
from mediadialog_flows.graph import read_graph
from tests.tiny import ROOT, cli, metrics, repro

PIPELINE_FILES = {"dvc.yaml", "params.yaml"}


@pytest.fixture
def old(tmp_path, models):
    with tarfile.open(ROOT / "tests/released/format-1.tar.xz") as archive:
        archive.extractall(tmp_path / "old", filter="tar")
    (tmp_path / "old/models").symlink_to(Path(models.gpt2).parent)
    return tmp_path / "old"


def stored(root):
    paths = (Path(folder, name) for folder, _, names in os.walk(root) for name in names if name not in PIPELINE_FILES)
    return {path: hashlib.sha256(path.read_bytes()).digest() for path in paths if not path.is_symlink()}


def read(path):
    return yaml.safe_load(path.read_text())


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))


def test_an_upgrade_says_what_it_changed_and_keeps_all_that_the_user_made(old):
    edit(old / "dvc.yaml", "  split:\n", "  split:\n    frozen: true\n")
    edit(old / "dvc.yaml", "      - data/raw\n", "      - data/raw\n      - data/none\n")
    edit(
        old / "dvc.yaml", "\nstages:\n", "\nplots: [own.csv]\nstages:\n  promote: {cmd: echo mine, deps: [size.txt]}\n"
    )
    files, parameters, pipeline = stored(old), read(old / "params.yaml"), read(old / "dvc.yaml")

    said = "\n".join(mediadialog.attach(workspace=old))

    assert all(words in said for words in ("fingerprint", "kept your own measure, promote-own", "renamed your stage"))
    assert files.items() <= stored(old).items()
    for section, values in parameters.items():
        kept = read(old / "params.yaml")[section]
        assert values.items() <= kept.items() if isinstance(values, dict) else values == kept
    stages = read(old / "dvc.yaml")["stages"]
    assert (stages["measure"], stages["promote-own"]) == (pipeline["stages"]["measure"], pipeline["stages"]["promote"])
    assert stages["split"]["frozen"]
    assert stages["parse"]["deps"][-1] == "data/none"
    assert stages["train"] == read(ROOT / "dvc.yaml")["stages"]["train"]
    assert read(old / "dvc.yaml")["plots"] == ["own.csv"]
    assert "train@mine" in read_graph(Workspace(old))
    assert mediadialog.attach(workspace=old) == []


def test_a_stage_of_an_old_pipeline_names_the_remedy(old):
    assert "mediadialog attach" in cli("stage", "parse", cwd=old, status=2).stderr


def test_all_that_it_stored_opens(old, monkeypatch):
    monkeypatch.chdir(old)
    mediadialog.attach()
    served = promoted(Workspace(old))
    assert Generator.load(served.generator).config == load_parameters(Workspace(old)).generators["mine"]
    Path("talk.txt").write_text("Host: Why?\nGuest: Money.")
    assert mediadialog.suggest("talk.txt", kinds=["evasive"], count=1, model="served")["version"] == served.version
    assert "perplexity" in (mediadialog.export(old.parent / "exported") / "README.md").read_text()
    assert "evasive" in mediadialog.label([{"question": "Is point 3 settled?"}])[0]
    assert "Noor H." in mediadialog.analyze("data/valid", by=["host_desk"]).tables()["questions"]["host"]
    store = JudgementStore(old / "judgements/judgements.sqlite")
    assert [len(store.changes(task)) for task in ("training", "validation", "pair", "link")] == [1] * 4


@pytest.mark.slow
def test_one_command_upgrades_and_runs_it(old):
    assert "brought the stages up to date" in cli("run", cwd=old).stderr
    assert list(metrics(old)["generators"]) == ["mine"]
    assert "evasive" in metrics(old)["classifiers"]["default"]
    assert "irrelevant" in (old / "reports/index.html").read_text().lower()
    assert promoted(Workspace(old)).name == "mine"
    assert repro(old) == set()
