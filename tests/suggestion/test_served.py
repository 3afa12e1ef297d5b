import json
from pathlib import Path

import numpy as np
import pytest
import torch
from safetensors.torch import load_file
from transformers import AutoModelForCausalLM, AutoTokenizer

import mediadialog
from mediadialog.generation.dialogs import Dialog
from mediadialog.generation.generator import Generator
from mediadialog.parameters import load_parameters
from mediadialog.suggestion.promotion import promote
from mediadialog.suggestion.row_suggester import RowSuggester
from mediadialog.suggestion.serving import from_pipeline, promoted
from mediadialog.workspace.compute import ComputeConfig
from mediadialog.workspace.outputs import read_json, remove, write_json
from mediadialog.workspace.paths import Workspace
from mediadialog.workspace.tables import read_table, write_table
from tests.fluent import asking
from tests.tiny import cli, dialog, metrics, set_parameters


@pytest.fixture
def fluent(monkeypatch):
    monkeypatch.setattr(RowSuggester, "sample", asking)


def test_suggestions_have_types_and_earlier_sources(finished, talk, fluent):
    result = mediadialog.suggest(talk, model="grounded", kinds=["open"], date="2018-01-01", count=3, workspace=finished)
    suggestions = result["suggestions"]
    assert len({suggestion["question"] for suggestion in suggestions}) == 3
    for suggestion in suggestions:
        assert suggestion["question"].rstrip('"').endswith("?")
        assert suggestion["as_requested"] == (not suggestion["type"]["polar"])
        assert max(source["date"] for source in suggestion["sources"]) < "2018-01-01"


def test_the_default_model_has_a_workspaces_earlier_articles_for_notes(finished, writer):
    article = max(read_table(finished / "data/index/documents.parquet").to_pylist(), key=lambda row: row["date"])
    opening = article["text"].split()[:120]
    Path("near.txt").write_text(f"Ann Lee: What is new?\nBo Park: {' '.join(opening[::2])}")

    def noted(date):
        writer.prompts.clear()
        assert mediadialog.suggest("near.txt", date=date, workspace=finished)["model"] == "scripted"
        points = (prompt.text.splitlines()[-2] for prompt in writer.prompts)
        return [point for point in points if "notes" in point and point.split('"')[1] in article["text"]]

    assert noted("2100-01-01")
    assert not noted(article["date"])


def test_a_mistyped_key_is_named(workspace, talk):
    set_parameters(workspace, "generators.plain.link=none")
    with pytest.raises(mediadialog.MediaDialogError, match="unknown key 'link'"):
        mediadialog.suggest(talk, model="served", workspace=workspace)


def test_the_command_serves_the_best_causal_model(finished, talk):
    rows = metrics(finished)["generators"]
    assert json.loads(cli("suggest", talk, "--json", "--model=served", cwd=finished).stdout)["model"] == min(
        rows, key=lambda row: rows[row]["dev_bits_per_byte"]
    )


def test_the_host_is_a_speaker_or_a_voice_that_the_model_knows(finished, talk):
    for given, host in (("Park", "Bo Park"), ("noor halvorsen", "Noor Halvorsen")):
        assert mediadialog.suggest(talk, host=given, model="grounded", count=1, workspace=finished)["host"] == host


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"model": "x"}, "no generators.x"),
        ({"model": "served", "notes": "talk.txt"}, "no notes"),
    ],
)
def test_bad_options(finished, talk, options, cause):
    with pytest.raises(mediadialog.MediaDialogError, match=cause):
        mediadialog.suggest(talk, workspace=finished, **options)


def test_the_served_model_works_while_the_pipelines_outputs_are_gone(workspace, talk, fluent):
    for name in ("models", "results", "index", "valid", "split"):
        remove(workspace / "data" / name)
    assert mediadialog.suggest(talk, count=1, model="served", workspace=workspace)["suggestions"]


def retrained(workspace, name, *, loss_factor, protocol="causal"):
    """Makes a row look newly trained, with its dev loss scaled."""
    results, training = workspace.result("generators", name), workspace.model("generators", name) / "training.json"
    write_json(training, read_json(training) | {"run": loss_factor})
    write_json(results / "summary.json", read_json(results / "summary.json") | {"protocol": protocol})
    scores = read_table(results / "dev_scores.parquet").to_pydict()
    for path in (results / "dev_scores.parquet", workspace.data / "dev-scores" / f"{name}.parquet"):
        remove(path)
        write_table(path, scores | {"loss": np.array(scores["loss"]) * loss_factor})
    promote(workspace, from_pipeline(workspace, load_parameters(workspace)), ComputeConfig())
    return promoted(workspace)


def test_only_a_causal_model_that_is_no_worse_is_promoted(workspace):
    workspace = Workspace(workspace)
    name, version = promoted(workspace).name, promoted(workspace).version
    assert retrained(workspace, name, loss_factor=1.2).version == version
    assert retrained(workspace, "base", loss_factor=0.1, protocol="oracle").version == version
    assert retrained(workspace, name, loss_factor=0.7).version != version
    assert len(list((workspace.state / "served").glob("[0-9]*"))) == 1


def test_stock_transformers_loads_an_export_and_its_card_gives_the_format(finished):
    folder = mediadialog.export("out", model="plain", workspace=finished)
    card = (folder / "README.md").read_text()
    assert all(part in card for part in ("model-written fiction", "`causal`", "perplexity", "`Host:`"))
    model, tokenizer = AutoModelForCausalLM.from_pretrained(folder), AutoTokenizer.from_pretrained(folder)
    lines = [[tokenizer.bos_token_id], *(tokenizer.encode(line) for line in ("Guest: It shut.\n", "Host: Why now?\n"))]
    ids, segments = (
        torch.tensor([[token for line in lines for token in line]]),
        [row for row, line in zip((0, 2, 1), lines, strict=True) for _ in line],
    )
    embedded = (
        model.get_input_embeddings()(ids) + load_file(folder / "additions.safetensors")["segments.weight"][segments]
    )
    scored = len(tokenizer.encode(" Why now?\n"))
    loss = model(
        inputs_embeds=embedded, labels=ids.masked_fill(torch.arange(ids.shape[1]) < ids.shape[1] - scored, -100)
    ).loss
    ours = Generator.load(folder)
    encoded = ours.encoder.encode(
        [Dialog(id="d", turns=dialog("d", ["", "It shut.", "Why now?"]).turns[1:], targets=[1])]
    )
    assert ours.score(encoded, ComputeConfig())[0] == pytest.approx(loss.item() * scored, rel=0.01)
    with pytest.raises(mediadialog.MediaDialogError, match="not empty"):
        mediadialog.export("out", model="plain", workspace=finished)
