import polars as pl
import pytest

from mediadialog.corpus.questions import holds_question
from mediadialog.corpus.store import write_episodes
from mediadialog.discourse.exchanges import exchange_frame
from mediadialog.discourse.labeller import Labeller
from mediadialog.discourse.language import foreign_episodes
from mediadialog.discourse.stored_labels import StoredLabels, label_corpus, store_labels
from mediadialog.discourse.turn_frame import turn_frame
from mediadialog.generation.kinds import read_question_types
from mediadialog.workspace.compute import ComputeConfig
from tests.tiny import dialog

TALK = dialog("talk", ["Welcome.", "Thanks.", "Why now?", "It was time.", "Tell me about the trial."])
FOREIGN = {
    "de": "Was hat Sie dazu gebracht, in die Politik zu gehen, und was will die Regierung jetzt tun?",
    "nl": "Wat is er in de afgelopen week gebeurd, en waarom was de minister niet op de hoogte?",
    "es": "¿Por qué decidió usted dejar el cargo, y qué va a hacer ahora el gobierno?",
    "da": "Hvorfor valgte du at forlade regeringen i sidste uge, og hvad skal der ske nu?",
    "zh": "您为什么在去年决定离开政府，接下来有什么打算？",
}


def test_every_host_turn_is_an_exchange_and_keeps_its_id_among_fewer(tmp_path):
    write_episodes(tmp_path, [TALK])
    turns = turn_frame(tmp_path)
    exchanges = exchange_frame(tmp_path, turns)
    assert exchanges.select("history", "question", "answer").rows() == [
        ("", "Welcome.", "Thanks."),
        ("Thanks.", "Why now?", "It was time."),
        ("It was time.", "Tell me about the trial.", None),
    ]
    assert exchange_frame(tmp_path, turns.filter("asks")).equals(exchanges[1])


def test_stored_labels_are_the_labellers_and_generators_get_only_the_kinds_of_marked_questions(tmp_path):
    write_episodes(tmp_path, [TALK])
    labeller, folder = Labeller(), tmp_path / "labelled"
    folder.mkdir()
    store_labels(folder, label_corpus(tmp_path, labeller, ComputeConfig()), labeller.card)
    stored, exchanges = StoredLabels(folder), exchange_frame(tmp_path, turn_frame(tmp_path)).reverse()
    assert stored.card == labeller.card
    assert stored.label(exchanges).equals(labeller.label(exchanges))
    types = read_question_types(folder)
    assert types.attributes == ["polar", "subjective", "combative"]
    assert list(types.by_episode["talk"]) == exchanges.filter(pl.col("question") == "Why now?")["turn"].to_list()


def test_episodes_that_are_not_in_english_are_found(tmp_path, sample):
    others = [dialog(language, [text] * 4) for language, text in FOREIGN.items()]
    write_episodes(tmp_path, [*sample, TALK, *others])
    assert foreign_episodes(tmp_path) == sorted(FOREIGN)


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


def test_joining_in_batches_changes_nothing(tmp_path, sample, monkeypatch):
    write_episodes(tmp_path, sample[:6])
    whole = exchange_frame(tmp_path, turns := turn_frame(tmp_path))
    monkeypatch.setattr("mediadialog.discourse.exchanges._BATCH_TURNS", 7)
    assert exchange_frame(tmp_path, turns).equals(whole)
    assert exchange_frame(tmp_path, turns.clear()).schema == whole.schema
