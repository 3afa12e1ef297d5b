import json
import random
from dataclasses import replace

import numpy as np
import pytest

import mediadialog
from mediadialog.corpus.store import write_episodes
from mediadialog.discourse.attributes import ATTRIBUTES, OUTPUTS
from mediadialog.discourse.config import ClassifierConfig, LabelsConfig, StudentConfig
from mediadialog.discourse.distillation import lessons, unlabelled_exchanges
from mediadialog.discourse.exchange_model import ExchangeModel
from mediadialog.discourse.exchange_network import ExchangeNetwork
from mediadialog.discourse.label_files import LabelledExchange
from mediadialog.discourse.label_splits import split_labels, split_of
from mediadialog.discourse.labeller import SHIPPED_FOLDER, Labeller
from mediadialog.discourse.labeller_training import train_labeller
from mediadialog.discourse.question_classifier import QuestionClassifier, question_text
from mediadialog.discourse.records import Exchange
from mediadialog.workspace.compute import ComputeConfig
from mediadialog.workspace.tables import read_table
from tests.tiny import dialog

COMPUTE = ComputeConfig()
SHARES = LabelsConfig(dev=0.2, test=0.2)
TINY = {"frozen_layers": 0, "epochs": 4, "learning_rate": 0.002, "tokens_per_step": 256}
TUNING = ClassifierConfig(model="exchange", base="shipped", frozen_layers=6, epochs=2, tokens_per_step=128)


def constructed(count=300, attributes=("polar", "on_money", "answered")):
    """`polar` shows in the question, the user's own attribute only in the history, and `answered` in the reply."""
    draw, found = random.Random(0), []
    for number in range(count):
        polar, money, reply = draw.random() < 0.5, draw.random() < 0.5, draw.randrange(3)
        answers = {"polar": polar, "on_money": money, "answered": [True, "partly", False][reply], "subjective": money}
        found.append(
            LabelledExchange(
                ["water", "money"][money],
                f"{['What did', 'Did'][polar]} they {number}?",
                str(number // 3),
                {attribute: {"me": answers[attribute]} for attribute in attributes},
                ["It is so.", "Some of them.", "No comment."][reply],
            )
        )
    return found


def trained(labelled, config, tmp_path, **options):
    parts = split_labels(labelled, SHARES)
    card = train_labeller(
        parts, config, COMPUTE, tmp_path / "model", checkpoints=tmp_path / "c", results=tmp_path / "results", **options
    )
    return {name: scores.model["accuracy"].value for name, scores in card.scores.items()}, Labeller(tmp_path / "model")


@pytest.mark.parametrize(
    ("model", "history"), [("mlp", True), ("cnn", True), ("lstm", True), ("encoder", True), ("encoder", False)]
)
def test_the_papers_classifiers_learn_and_leave_the_rest_to_the_shipped_model(models, tmp_path, model, history):
    config = ClassifierConfig(model=model, base=models.bert, history=history, **TINY)
    accuracy, labeller = trained(constructed(), config, tmp_path)
    assert accuracy["polar"] >= 0.95
    assert (accuracy["on_money"] >= 0.95) == history
    assert labeller.card.attributes == [*ATTRIBUTES, "on_money"]
    assert labeller.card.shipped == [output for output in OUTPUTS if output != "polar"]
    rows = [{"history": "money", "question": "Did they 7?", "answer": "Yes."}]
    (ours,), (shipped,) = mediadialog.label(rows, labeller=tmp_path / "model"), mediadialog.label(rows)
    assert ours["polar"]
    assert {key for key in shipped if ours[key] != shipped[key]} <= {"polar_probability"}


def test_stored_counts_give_the_cards_f1(models, tmp_path):
    labelled = constructed(150, ["polar", "on_money"])
    for entry in labelled[::3]:
        del entry.answers["polar"]
    _, labeller = trained(labelled, ClassifierConfig(model="mlp", base=models.bert, epochs=1), tmp_path)
    counts = read_table(tmp_path / "results" / "test_counts.parquet")
    tp, fp, fn = (np.sum(counts[f"polar_{cell}"]) for cell in ("tp", "fp", "fn"))
    assert 2 * tp / (2 * tp + fp + fn) == pytest.approx(labeller.card.scores["polar"].model["f1"].value)


@pytest.mark.parametrize(("frozen", "learns"), [(0, True), (3, False)])
def test_a_baseline_learns_its_word_embeddings_unless_they_are_frozen(models, frozen, learns):
    made = QuestionClassifier.create(ClassifierConfig(model="mlp", base=models.bert, frozen_layers=frozen), ["a"])
    assert made.classifier.model.body.words.weight.requires_grad == learns


def test_a_card_of_format_1_still_loads(models, tmp_path):
    trained(constructed(60, ["polar"]), ClassifierConfig(model="mlp", base=models.bert, epochs=1), tmp_path)
    path = tmp_path / "model" / "labeller.json"
    card = json.loads(path.read_text())
    del card["shipped"], card["kinds"], card["config"]["layers"]
    path.write_text(json.dumps(card))
    assert Labeller(path.parent).label([Exchange("", "Why?")]).columns[:6] == list(ATTRIBUTES)


@pytest.mark.parametrize(
    ("model", "base"),
    [("encoder", "bert"), ("encoder", "modernbert"), ("cnn", "bert"), ("lstm", "bert"), ("mlp", "bert")],
)
def test_batching_changes_no_probability(models, sample, model, base):
    config = ClassifierConfig(model=model, base=getattr(models, base), precision="fp32")
    found = QuestionClassifier.create(config, ["a", "b"])
    found.classifier.model.eval()
    assert found.classifier.packs == (model == "encoder")
    exchanges = [Exchange("So.", turn.text) for turn in sample[0].turns]
    assert found.encode(exchanges).lengths.max() <= config.max_tokens
    singly = found.probabilities(exchanges, ComputeConfig(tokens_per_pass=2))
    np.testing.assert_allclose(found.probabilities(exchanges, COMPUTE), singly, atol=1e-5)


def test_the_last_question_is_the_one_that_the_papers_classifiers_read():
    history, frame, question = question_text("It is so.", "Mr. Lee left. Why? And did Dr. Roy know? Go on.", 2)
    assert (history, frame, question) == ("is so.", "Mr. Lee left. Why?", "And did Dr. Roy know?")


def test_the_shipped_file_loads_as_a_network_that_reads_as_it_does(sample):
    model = ExchangeModel.load(SHIPPED_FOLDER)
    network = ExchangeNetwork.from_stored(model).eval()
    network.precision = "fp32"
    texts = [turn.text for turn in sample[0].turns]
    exchanges = list(map(Exchange, texts, texts[1:], texts[2:]))
    in_torch, in_int8 = network.probabilities(exchanges, COMPUTE), model.probabilities(exchanges, COMPUTE)
    assert np.abs(in_torch - in_int8).mean() < 0.02
    assert np.abs(network.stored(exchanges).probabilities(exchanges, COMPUTE) - in_int8).mean() < 0.02
    unanswered = network.probabilities([exchange._replace(answer=None) for exchange in exchanges], COMPUTE)
    np.testing.assert_allclose(unanswered[:, :5], in_torch[:, :5], atol=1e-4)


def test_an_exchange_model_needs_a_base_like_bert(models, tmp_path):
    with pytest.raises(mediadialog.MediaDialogError, match="BERT or RoBERTa"):
        trained(constructed(), ClassifierConfig(model="exchange", base=models.modernbert), tmp_path)


def test_a_student_learns_from_its_teacher_what_its_own_labels_lack(models, tmp_path):
    labelled = constructed(450)
    accuracy, teacher = trained(labelled, ClassifierConfig(model="exchange", base=models.bert, **TINY), tmp_path / "t")
    assert min(accuracy.values()) >= 0.9
    parts = split_labels(labelled, SHARES)
    config = StudentConfig(base=models.bert, teacher="t", layers=1, **TINY)
    taught = lessons({**parts, "train": []}, teacher, [entry.exchange for entry in parts["train"]], config, COMPUTE)
    accuracy, student = trained(labelled, config, tmp_path / "s", examples=taught)
    assert accuracy["not_fully_answered"] >= 0.9
    assert student.card.config == config


def test_a_student_is_taught_only_on_episodes_for_training(tmp_path):
    write_episodes(tmp_path, [dialog(str(number), [f"{number}", "So.", "Bye."]) for number in range(40)])
    expected = {str(number) for number in range(5, 40) if split_of(str(number), SHARES) == "train"}
    drawn = unlabelled_exchanges(tmp_path, len(expected), SHARES, {"0", "1", "2", "3", "4"})
    assert {exchange.question for exchange in drawn} == expected


@pytest.mark.parametrize("count", [0, 1, 30])
def test_with_few_labels_the_shipped_labeller_stays(tmp_path, count):
    _, labeller = trained(constructed(count, ["polar"]), TUNING, tmp_path)
    assert labeller.card == Labeller().card


def test_tuning_replaces_only_what_it_does_better_and_adds_the_users_own(tmp_path):
    """The user means something else by `subjective`. Their `polar` is right on dev, and reversed where it trains."""
    labelled = [
        replace(entry, answers=entry.answers | {"polar": {"me": not entry.label("polar")}})
        if split_of(entry.episode, SHARES) == "train"
        else entry
        for entry in constructed(180, ["polar", "subjective", "on_money"])
    ]
    labelled = [replace(entry, question=f"On {entry.history}: {entry.question}") for entry in labelled]
    accuracy, labeller = trained(labelled, TUNING, tmp_path)
    assert labeller.card.shipped == [output for output in OUTPUTS if output != "subjective"]
    assert min(accuracy["subjective"], accuracy["on_money"]) >= 0.9
    assert labeller.card.kinds == ["polar", "subjective", "combative", "on_money"]
