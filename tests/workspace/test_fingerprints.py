import ast
import shutil
from importlib import metadata

import pytest
import yaml

from mediadialog.workspace import fingerprints
from mediadialog.workspace.definitions import EFFECTS
from mediadialog.workspace.fingerprints import Code
from mediadialog.workspace.paths import PACKAGE
from mediadialog.workspace.stages import STAGES, module_of
from tests.tiny import ROOT

PIPELINE = yaml.safe_load((ROOT / "dvc.yaml").read_text())["stages"]
WATCHED = PIPELINE.keys() - {"libraries", "fingerprint"}


def prints_of(package):
    code = Code(package)
    return {stage: code.fingerprint([f"{module_of(stage)}.run"]) for stage in WATCHED}


@pytest.fixture(scope="module")
def original():
    return prints_of(PACKAGE)


@pytest.fixture
def copy(tmp_path):
    return shutil.copytree(PACKAGE, tmp_path / "mediadialog", ignore=shutil.ignore_patterns("__pycache__"))


def stale(package, original):
    return {stage for stage, found in prints_of(package).items() if found != original[stage]}


def test_every_stage_depends_on_its_own_fingerprint():
    assert set(STAGES) - {"assess"} == PIPELINE.keys()
    for name in WATCHED:
        assert f"data/fingerprints/{name}.json" in PIPELINE[name].get("do", PIPELINE[name])["deps"]


def test_comments_docstrings_and_layout_rerun_nothing(copy, original):
    for path in copy.rglob("*.py"):
        tree = ast.parse(path.read_text())
        for node in ast.walk(tree):
            if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef):
                node.body.insert(0, ast.Expr(ast.Constant("Another docstring.")))
        path.write_text(f"# A comment.\n{ast.unparse(tree)}\n")
    for path in copy.rglob("*.html"):
        path.write_text(f"{{# A comment. #}}\n{path.read_text()}")
    assert stale(copy, original) == set()


TABLE_WRITERS = {"parse", "validate", "split", "index", "retrieve", "label", "analyze", "link", "evaluate", "domain"}
TABLE_WRITERS |= {"train-classifier", "distil", "cross-domain"}


@pytest.mark.parametrize(
    ("file", "old", "new", "stages"),
    [
        ("evaluation/metrics.py", '"replies", 100)', '"replies", 10)', {"report"}),
        ("evaluation/replies.py", '"replies": 1', '"replies": 2', {"evaluate"}),
        ("workspace/tables.py", '"zstd"', '"lz4"', TABLE_WRITERS),
        ("linking/config.py", "rounds: Size = 4", "rounds: Size = 5", {"link", "report"}),
        ("ingest/readers/captions.py", "-->", "--->", {"parse", "domain"}),
        ("reporting/templates/report_generators.html", "<h2", "<h2 hidden", {"report"}),
    ],
)
def test_a_change_reruns_the_stages_that_run_it(copy, original, file, old, new, stages):
    source = (copy / file).read_text()
    assert old in source
    (copy / file).write_text(source.replace(old, new))
    assert stale(copy, original) == stages


def test_code_that_no_stage_calls_reruns_nothing(copy, original):
    with (copy / "workspace/tables.py").open("a") as source:
        source.write("def unused(): return GROUP_ROWS\n")
    assert stale(copy, original) == set()


def test_every_container_counts_though_one_name_is_imported_from_each():
    reached, _ = Code(PACKAGE).reach(["mediadialog.stages.parse.run"])
    used = {name.module.rpartition(".")[2] for name in reached if name.definition != EFFECTS}
    assert {path.stem for path in (PACKAGE / "ingest/containers").glob("[!_]*.py")} <= used


def test_what_a_module_does_on_import_counts(copy, original):
    with (copy / "training/devices.py").open("a") as source:
        source.write("os.environ['NVIDIA_TF32_OVERRIDE'] = '0'\n")
    assert {"train", "evaluate"} <= stale(copy, original) <= WATCHED - {"parse", "index", "report"}


@pytest.mark.parametrize(
    ("library", "release", "stages"),
    [
        ("sacrebleu", "99.0", {"evaluate", "report"}),
        ("thinc", "99.0", {"evaluate"}),
        ("tqdm", "99.0", set()),
        ("torch", fingerprints.release_of("torch") + "+rocm", set()),
    ],
)
def test_a_library_counts_where_it_decides_the_output(monkeypatch, original, library, release, stages):
    monkeypatch.setattr(fingerprints, "version", lambda name: release if name == library else metadata.version(name))
    assert stale(PACKAGE, original) == stages


def test_no_template_or_weight_of_a_stages_subject_goes_unwatched():
    code = Code(PACKAGE)
    reached, _ = code.reach(["mediadialog.api.analyze", *(f"{module_of(stage)}.run" for stage in WATCHED)])
    files = {path for subject in ("reporting", "discourse") for path in (PACKAGE / subject).rglob("*.*")}
    assert {path for path in files if path.suffix not in (".py", ".pyc", ".md")} <= set(code.data_files(reached))
