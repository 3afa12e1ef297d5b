import csv

import pytest

from mediadialog.discourse.labeller import Labeller
from mediadialog.discourse.stored_labels import StoredLabels
from tests.tiny import make_workspace, repro, set_parameters

pytestmark = pytest.mark.slow


def write_labels(workspace, sample):
    rows = [
        (episode.id, before.text, turn.text, "?" in turn.text, len(turn.text) > 200)
        for episode in sample
        for before, turn in zip(episode.turns[:5], episode.turns[1:], strict=False)
    ]
    with (workspace / "data/labels/mine.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("episode", "history", "question", "asks", "long"), *rows])


def test_the_recipe_gives_a_student_that_labels_alike_on_two_ranks(tmp_path, models, sample):
    bases = [f"classifiers.teacher.base={models.bert}", f"students.student.base={models.bert}"]
    workspace = make_workspace(tmp_path / "w", models, *bases, "split.limit=30", preset="labeller")
    write_labels(workspace, sample)
    assert repro(workspace, "label") >= {"train-classifier@teacher", "distil@student", "label"}
    card = StoredLabels(workspace / "data/labelled").card
    assert card == Labeller(workspace / "data/models/classifiers/student").card
    assert (card.kinds[-1], "asks" in card.shipped, "answered" in card.shipped) == ("long", False, True)
    alone = (workspace / "data/labelled/exchanges.parquet").read_bytes()
    set_parameters(workspace, "compute.processes=2")
    assert repro(workspace, "--force", "--single-item", "label") == {"label"}
    assert (workspace / "data/labelled/exchanges.parquet").read_bytes() == alone
