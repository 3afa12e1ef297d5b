import gzip
import json

import pytest

from benchmarks import papers
from mediadialog.parameters import load_parameters
from mediadialog.workspace.paths import Workspace


@pytest.fixture(params=[False, True], ids=["cpu", "full size"])
def made(tmp_path, request):
    episodes = [
        {"id": "1", "program": "Talk of the Town", "utt": ["This is HARBOUR LIGHTS."]},
        {"id": "2", "utt": ["This is HARBOUR LIGHTS.", "It's TALK OF THE TOWN, and this is TALK OF THE TOWN."]},
        {"id": "3", "program": "", "utt": ["This is HARBOUR LIGHTS. Who paid?"]},
        {"id": "4", "utt": ["This is NASA."]},
    ]
    for name in (papers.EPISODES, "npr/headlines.csv.xz", "questions/exchanges.jsonl.xz"):
        (tmp_path / "data" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "data" / name).write_bytes(gzip.compress(json.dumps(episodes).encode()))
    papers.make_workspace(tmp_path / "data", tmp_path / "w", full_size=request.param, settings=[])
    return Workspace(tmp_path / "w")


def test_the_papers_command_names_only_rows_that_exist_and_fills_in_programmes(made):
    parameters = load_parameters(made)
    rows = {"evaluate": parameters.generators, "link": parameters.linkers, "train-classifier": parameters.classifiers}
    assert all(row in rows[stage] for stage, _, row in (name.partition("@") for name in papers.FIRST) if row)
    assert parameters.domains.keys() == {"dailydialog", "switchboard"}
    assert (made.data / "programmes.csv").read_text().splitlines()[1:] == ["2,Talk of the Town", "3,Harbour Lights"]


def test_the_papers_rows_are_tuned_alike_on_the_same_targets(made):
    parameters = load_parameters(made)
    rows = [row for row in parameters.generators.values() if row.model == "pretrained" and row.epochs]
    assert len({(row.learning_rate, *row.rate_factors, row.epochs, row.tokens_per_step) for row in rows}) == 1
    assert len({row.target_tokens for row in parameters.generators.values()}) == 1
    assert rows[0].rate_factors
    assert rows[0].tokens_per_step <= 2048
    assert parameters.generators["plain-gpt2"].speaker_slot
    assert parameters.labeller == "bert-history"
