import json
import random
from pathlib import Path

import numpy as np
import pytest

import mediadialog
from mediadialog.corpus.questions import holds_question
from mediadialog.corpus.records import SPLITS
from mediadialog.discourse import labeller_choice
from mediadialog.discourse.classifier import TextClassifier
from mediadialog.discourse.config import ClassifierConfig, LabelsConfig, RoleChangeConfig
from mediadialog.discourse.label_files import attributes_of, label_files_in, read_labels
from mediadialog.discourse.labeller import Labeller, encode_questions
from mediadialog.discourse.labeller_training import split_labels, train_labeller
from mediadialog.discourse.question_text import question_text
from mediadialog.discourse.role_change import detect_role_change
from mediadialog.workspace.compute import ComputeConfig
from tests.tiny import ROOT, dialog

COMPUTE = ComputeConfig()


def labels(text, name="labels.csv"):
    Path(name).write_text(text)
    return read_labels([Path(name)])


def constructed():
    """`polar` shows in the question, and the user's own attribute only in the history."""
    draw, rows = random.Random(0), ["episode,history,question,polar,Follow-up,notes"]
    for number in range(300):
        polar, follows = draw.random() < 0.5, draw.random() < 0.5
        rows.append(
            f"{number // 3},{['water', 'money'][follows]},{['What', 'Did'][polar]} they "
            f"{number}?,{polar},{['no', 'Yes'][follows]},ok"
        )
    return labels("\n".join(rows))


def test_the_seed_labels():
    seeds = read_labels(label_files_in(ROOT / "data" / "seed-labels"))
    assert len(seeds) >= 1000
    assert {who for seed in seeds for answers in seed.answers.values() for who in answers} == {"model"}
    assert attributes_of(seeds) == ["polar", "subjective", "combative"]


@pytest.mark.parametrize(
    ("model", "history"), [("mlp", True), ("cnn", True), ("lstm", True), ("encoder", True), ("encoder", False)]
)
def test_each_model_learns_from_the_question_and_from_history_if_given_it(models, tmp_path, model, history):
    config = ClassifierConfig(
        model=model,
        base=models.bert,
        history=history,
        frozen_layers=0,
        epochs=4,
        learning_rate=0.002,
        tokens_per_step=256,
    )
    card = train_labeller(
        split_labels(constructed(), LabelsConfig(test=0.2)),
        config,
        COMPUTE,
        tmp_path / "model",
        checkpoints=tmp_path / "c",
    )
    accuracy = {attribute: scores["model"]["accuracy"].value for attribute, scores in card["scores"].items()}
    assert accuracy["polar"] >= 0.95
    assert (accuracy["follow_up"] >= 0.95) == history
    (row,) = mediadialog.label(
        [{"history": "money", "question": "Did they 7?", "mine": 1}], labeller=tmp_path / "model"
    )
    assert (row["polar"], row["mine"]) == (True, 1)
    assert Labeller.load(tmp_path / "model").thresholds == card["thresholds"]


@pytest.mark.parametrize(
    ("model", "base"),
    [("encoder", "bert"), ("encoder", "modernbert"), ("cnn", "bert"), ("lstm", "bert"), ("mlp", "bert")],
)
def test_batching_changes_no_probability(models, sample, model, base):
    classifier = TextClassifier.create(ClassifierConfig(model=model, base=getattr(models, base), precision="fp32"), 3)
    classifier.model.eval()
    assert classifier.packs == (model == "encoder")
    encoded = encode_questions(classifier, [("So.", turn.text) for turn in sample[0].turns])
    assert encoded.lengths.max() <= classifier.config.max_tokens
    np.testing.assert_allclose(
        classifier.predict(encoded, COMPUTE), classifier.predict(encoded, ComputeConfig(tokens_per_pass=2)), atol=1e-5
    )


def test_the_default_labeller_is_trained_once(models, tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("MEDIADIALOG_CACHE", str(tmp_path))
    monkeypatch.setattr(labeller_choice, "ClassifierConfig", lambda: ClassifierConfig(base=models.bert, epochs=1))
    Path("q.jsonl").write_text(json.dumps({"history": ["One.", "Two."], "question": "Why?"}))
    first, second = mediadialog.label("q.jsonl"), mediadialog.label("q.jsonl")
    assert first == second
    assert first[0].keys() >= {"polar", "subjective", "combative", "history"}
    assert capsys.readouterr().err.count("Training the default labeller") == 1


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("history,polar\na,1", "no column for question"),
        ("question,notes\nWhy?,hm", "no column of labels"),
        ("question,polar\nWhy?,maybe", "line 2: polar is 'maybe'"),
        ("question,evasive\nA?,yes\nB?,no\nC?,sort of", "line 4: evasive is 'sort of'"),
        ("question,polar\nWhy?,yes\nWhy?,no", "twice"),
        ("question,polar\n" + "".join(f"Q{n}?,yes\n" for n in range(99)), "only 'yes'"),
        ("question,polar\nWhy?,yes", "leave nothing"),
    ],
)
def test_a_bad_label_file_is_explained(text, cause):
    with pytest.raises(mediadialog.MediaDialogError, match=cause):
        split_labels(labels(text), LabelsConfig())


def test_labellers_are_merged_and_a_tie_is_no_label():
    first, second = labels("question,polar,annotator\nA?,1,x\nA?,1,y\nB?,1,x\nB?,0,y")
    assert (first.label("polar"), second.label("polar")) == (True, None)


def test_the_generators_test_episodes_never_train_a_labeller():
    parts = split_labels(constructed(), LabelsConfig(), {str(n) for n in range(30)})
    assert min(int(question.episode) for split in ("train", "dev") for question in parts[split]) >= 30


def test_the_last_question_is_the_one_labelled():
    assert question_text("So.", "Mr. Lee left. Why? And did Dr. Roy know? Go on.")[1:] == (
        "Mr. Lee left. Why?",
        "And did Dr. Roy know?",
    )


@pytest.mark.parametrize(
    ("text", "asks"),
    [
        ("so what do you make of that", True),
        ("that is odd. did they know", True),
        ("um how many people were there", True),
        ("i know what you mean", False),
        ("what they did was wrong", False),
        ("thanks for coming in", False),
    ],
)
def test_questions_without_question_marks(text, asks):
    assert holds_question(text, punctuated=False) == asks


def test_role_change_is_learned_from_speakers_where_words_say_nothing(models, tmp_path):
    """Hosts say one sentence and guests five, all alike."""
    episodes = {
        split: [dialog(f"{split}{n}", ["So it is.", " ".join(["So it is."] * 5)] * 6) for n in range(12)]
        for split in SPLITS
    }

    def f1(speakers):
        config = RoleChangeConfig(
            base=models.bert, speakers=speakers, frozen_layers=0, max_tokens=32, epochs=4, learning_rate=0.003
        )
        scores = detect_role_change(episodes, config, COMPUTE, checkpoints=tmp_path)["scores"]
        assert scores["always_change"]["accuracy"].value == pytest.approx(11 / 35)
        return scores["model"]["macro_f1"].value

    assert f1(True) > f1(False) + 0.15
