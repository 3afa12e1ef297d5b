import shutil

import numpy as np
import pytest

from mediadialog.parameters import load_parameters
from mediadialog.reporting.report import tables_as_markdown, write_report
from mediadialog.workspace.outputs import read_json, remove, write_json
from mediadialog.workspace.paths import Workspace
from mediadialog.workspace.tables import read_table, write_table
from tests.tiny import metrics, set_parameters


@pytest.fixture
def results(finished, tmp_path):
    """A finished workspace without its models."""
    skipped = shutil.ignore_patterns(".*", "models")
    return Workspace(shutil.copytree(finished, tmp_path / "results", ignore=skipped))


def markdown(workspace):
    return tables_as_markdown(workspace, load_parameters(workspace))


def plant(workspace, row, table_name, column, values):
    path = workspace.result("generators", row, f"{table_name}.parquet")
    table = read_table(path).to_pydict()
    remove(path)
    write_table(path, table | {column: values({name: np.array(cells) for name, cells in table.items()})})


def plant_perplexity(workspace, row, part, perplexity):
    plant(workspace, row, f"{part}_scores", "loss", lambda table: table["tokens"] * np.log(perplexity))


@pytest.mark.parametrize("asks", [0, 1])
def test_the_finding_ranks_on_dev_and_says_if_the_best_does_not_ask(results, asks):
    for row, dev, test in (("base", 50, 50), ("plain", 20, 40), ("grounded", 30, 32)):
        plant_perplexity(results, row, "dev", dev)
        plant_perplexity(results, row, "test", test)
    plant(results, "plain", "reply_counts", "questions", lambda table: asks * table["replies"])
    text = markdown(results)
    assert text.startswith("Judged on the dev dialogs, plain predicts best")
    assert (
        "20.0% lower perplexity than the untuned base (95% interval −20.0% to −20.0%). It has 25.0% higher perplexity"
        in text
    )
    assert ("asks a question in 0% of the turns" in text) == (not asks)
    assert "| Chosen by the linker “causal” (read by grounded) |" in text
    assert "claims" not in text
    assert "Published |" not in text


def test_the_claims_lead_a_run_that_is_partly_done(results):
    rows = ("gpt2", "gpt2-segments", "kgg-linked")
    set_parameters(results.root, *(f"generators.{row}={{links: none, labels: none}}" for row in rows))
    for row, perplexity in (("gpt2", 40), ("gpt2-segments", 38)):
        shutil.copytree(results.result("generators", "plain"), results.result("generators", row))
        plant_perplexity(results, row, "test", perplexity)
    text = markdown(results)
    assert text.index("## The papers' claims") == text.index("## ")
    assert "| Segments help (perplexity, gpt2 → gpt2-segments) | −3.8 | −5.0 (−5.0 to −5.0) |" in text
    assert "| Grounding helps (perplexity, gpt2-segments → kgg-linked) | −28.7 | – | not run |" in text


def test_a_linker_is_shown_by_round_beside_retrieval_alone(results):
    def found(first, in_five):
        return {split: {"dialogs": 20, "first": first, "in_five": in_five} for split in ("dev", "test")}

    path = results.result("linkers", "causal", "summary.json")
    rounds = [{"round": 1, "dev_perplexity": 30, "churn": 0.1, "own_first": 0.7, "own_in_five": 0.95}]
    own_story = {"retrieved": found(0.6, 0.9), "linked": found(0.75, 1)}
    write_json(path, read_json(path) | {"rounds": rounds, "best_round": 1, "own_story": own_story})
    text = markdown(results)
    assert "| Retrieval alone | 60 | 90 |  |  |\n| 1 (kept) | 70 | 95 | 30.0 | 10 |" in text
    assert "first in 75% and in the first five in 100%; retrieval alone, in 60% and 90%." in text


def test_the_split_is_enough_for_a_report(results):
    for folder in ("data/results", "data/index", "data/retrieved", "data/linked", "reports/drift"):
        remove(results.root / folder)
    set_parameters(
        results.root, *(f"generators.{row}={{links: none, labels: none}}" for row in ("gpt2", "gpt2-segments"))
    )
    write_report(results, load_parameters(results))
    assert "No generator has been evaluated" in (results.reports / "index.html").read_text()
    assert "causal" in metrics(results.root)["not_run"]["linkers"]
    assert metrics(results.root)["claims"]["segments"]["verdict"] == "not run"
