"""The rules of the layout that docs/architecture.md states."""

import ast
import re
import subprocess
import sys
import tomllib

import yaml

from mediadialog.workspace.creation import TEMPLATE_FILES
from tests.tiny import ROOT

ROWS = [
    "workspace",
    "statistics",
    "corpus",
    "retrieval",
    "training",
    "discourse",
    "generation",
    "linking",
    "evaluation",
    "suggestion",
    "reporting",
    "web",
    "stages",
    "cli",
]
PACKAGE = ROOT / "components" / "mediadialog"


def subjects_imported(folder):
    modules = [
        node.module or ""
        for path in folder.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text()))
        if isinstance(node, ast.ImportFrom)
    ]
    return {module.split(".")[1] for module in modules if module.startswith("mediadialog.")}


def test_each_subject_imports_only_from_those_above_it():
    for number, subject in enumerate(ROWS):
        assert subjects_imported(PACKAGE / subject) <= set(ROWS[: number + 1]), subject
    assert subjects_imported(ROOT / "flows") == {"workspace"}


def modules_behind(path, found):
    """Every module that `path` imports, at any depth. Parameters only check settings, so they lead nowhere."""
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.ImportFrom) and (node.module or "").startswith("mediadialog."):
            base = PACKAGE.joinpath(*node.module.split(".")[1:])
            for module in (base.with_suffix(".py"), *(base / f"{alias.name}.py" for alias in node.names)):
                if module.exists() and module not in found and module.name != "parameters.py":
                    found.add(module)
                    modules_behind(module, found)
    return found


def test_each_stage_depends_on_the_subjects_whose_code_it_runs():
    for name, stage in yaml.safe_load((ROOT / "dvc.yaml").read_text())["stages"].items():
        entry = PACKAGE / "stages" / f"{name.replace('-', '_')}.py"
        used = {path.relative_to(PACKAGE).parts[0] for path in modules_behind(entry, set())} - {"workspace"}
        declared = {dep.removeprefix("${code}/") for dep in stage.get("do", stage)["deps"] if dep.startswith("${code}")}
        assert declared == used | {f"stages/{entry.name}"}, name


def test_the_wheel_ships_every_file_of_a_new_workspace():
    shipped = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["hatch"]["build"]["targets"]["wheel"][
        "force-include"
    ]
    assert set(shipped) == {*TEMPLATE_FILES, "params.yaml"}


def imported_by(*modules):
    script = f"import sys, {', '.join(modules)}; print(*sys.modules)"
    return set(
        subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    )


def test_model_code_runs_in_a_bare_image():
    modules = ["stages.train", "stages.link", "stages.train_classifier", "discourse.labelling", "evaluation.evaluating"]
    absent = {"prefect", "dvc", "spacy", "polars", "great_expectations", "evidently", "sacrebleu"}
    assert not absent & imported_by(*(f"mediadialog.{module}" for module in modules))


def test_help_and_convert_import_nothing_heavy():
    assert not {"torch", "pandas", "polars", "pyarrow", "numpy"} & imported_by(
        "mediadialog.cli.app", "mediadialog.corpus.conversion"
    )


def test_every_parameter_is_documented():
    from mediadialog.stages.parameters import Parameters

    schema, page = Parameters.model_json_schema(), (ROOT / "docs" / "parameters.md").read_text()
    keys = {key for section in (schema, *schema["$defs"].values()) for key in section.get("properties", ())}
    assert not keys - set(re.findall(r"\w+", " ".join(re.findall(r"`([^`\n]+)`", page))))
