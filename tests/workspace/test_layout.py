"""The rules of the layout that docs/architecture.md states."""

import ast
import re
import subprocess
import sys
import tomllib

from mediadialog.workspace.creation import TEMPLATE_FILES
from mediadialog.workspace.definitions import parse_module
from tests.tiny import ROOT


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
    modules = [
        "stages.dispatch",
        "stages.train",
        "stages.link",
        "stages.train_classifier",
        "api.label",
        "evaluation.suite",
    ]
    absent = {"prefect", "dvc", "spacy", "polars", "great_expectations", "evidently", "sacrebleu", "ruamel"}
    assert not absent & imported_by(*(f"mediadialog.{module}" for module in modules))


def test_help_and_convert_import_nothing_heavy():
    assert not {"torch", "pandas", "polars", "pyarrow", "numpy"} & imported_by(
        "mediadialog.cli.app", "mediadialog.api.convert"
    )


def test_every_parameter_is_documented():
    from mediadialog.parameters import Parameters

    schema, page = Parameters.model_json_schema(), (ROOT / "docs" / "parameters.md").read_text()
    keys = {key for section in (schema, *schema["$defs"].values()) for key in section.get("properties", ())}
    assert not keys - set(re.findall(r"\w+", " ".join(re.findall(r"`([^`\n]+)`", page))))


def test_all_that_the_benchmarks_import_from_us_exists():
    """They import inside functions, to keep each side's memory its own, and no other test runs them."""
    for path in (ROOT / "benchmarks").glob("*.py"):
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("mediadialog"):
                exec(ast.unparse(node), {})
            elif isinstance(node, ast.ImportFrom) and node.module.startswith("benchmarks."):
                source = parse_module((ROOT / f"{node.module.replace('.', '/')}.py").read_bytes())
                assert {alias.name for alias in node.names} <= source.statements.keys(), path
