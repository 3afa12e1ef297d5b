from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mediadialog.generation.config import GeneratorConfig
from mediadialog.generation.dialogs import Dialog, make_dialogs
from mediadialog.generation.encoding import Encoder, Segment
from mediadialog.generation.heads import discourse_labels
from mediadialog.generation.kinds import QuestionTypes
from mediadialog.training.pretrained import load_tokenizer
from tests.tiny import dialog

SMALL = {"links": "none", "max_tokens": 128, "target_tokens": 24, "grounding_tokens": 24}
SHAPES = [
    {},
    {"history": 5},
    {"layout": "emnlp", "history": 5},
    {"layout": "arxiv", "history": "40 tokens", "speakers": True},
]
TEXT = st.integers(1, 90).map(lambda size: " ".join(["the", "bridge", "qzx", "is"][n % 4] for n in range(size)))
TEXTS = st.lists(TEXT, min_size=7, max_size=14)


@pytest.fixture(scope="module")
def tokenizer(models):
    return load_tokenizer(models.gpt2)


def encode(tokenizer, texts, grounding=("First headline", "Second"), **settings):
    config = GeneratorConfig(**SMALL | settings)
    (made,) = make_dialogs([dialog("d", texts)], {}, config)
    return Encoder(tokenizer, config, ["Ann Lee"]).encode([replace(made, grounding=grounding)])


def seen(encoded, target, end=None):
    first = encoded.sequences.offsets[target.sequence]
    return {
        name: encoded.sequences.tokens[name][first : first + (end or target.start)].tolist()
        for name in ("ids", "segments", "speakers")
    }


@pytest.mark.parametrize("shape", SHAPES)
@given(texts=TEXTS, edits=TEXTS, data=st.data())
def test_a_target_and_what_follows_change_nothing_that_the_model_sees_for_it(tokenizer, shape, texts, edits, data):
    before = encode(tokenizer, texts, **shape)
    number = data.draw(st.integers(0, len(before.targets) - 1))
    turn = before.targets[number].turn
    after = encode(tokenizer, texts[:turn] + edits, **shape)
    assert seen(after, after.targets[number]) == seen(before, before.targets[number])


@given(texts=TEXTS)
def test_every_layout_scores_each_target_once_on_the_same_tokens(tokenizer, texts):
    scored = []
    for shape in SHAPES:
        encoded = encode(tokenizer, texts, **shape)
        assert [target.turn for target in encoded.targets] == list(range(4, len(texts) - 2, 2))
        assert encoded.sequences.lengths.max() <= SMALL["max_tokens"]
        assert np.count_nonzero(encoded.sequences.tokens["targets"] >= 0) == encoded.sequences.counts.sum()
        scored.append([seen(encoded, target, target.end - 1)["ids"][target.start :] for target in encoded.targets])
    assert all(tokens == scored[0] for tokens in scored)


def test_the_three_layouts(tokenizer):
    texts = ["a", "b", "c", "d", "e", "f", "g", "h", "i"]

    def last(**settings):
        encoded = encode(tokenizer, texts, grounding=["News"], **settings)
        return seen(encoded, encoded.targets[-1], encoded.targets[-1].end)

    def text(**settings):
        return tokenizer.decode(last(**settings)["ids"]).replace("<|endoftext|>", "#")

    assert text() == "#News: News\nHost: a\nGuest: b\nHost: c\nGuest: d\nHost: e\nGuest: f\nHost: g\n"
    assert text(layout="emnlp", history=5) == "# News\n b c d e f\n g#"
    assert text(layout="arxiv", history=2) == "# News e# f# g#"
    slotted = text(layout="arxiv", history=2, speaker_slot=True)
    assert slotted == text(layout="arxiv", history=2, speakers=True) == "# News: e#: f#: g#"
    assert set(last(layout="emnlp", history=5)["segments"]) == set(Segment)
    assert Segment.TARGET not in last()["segments"]


def test_text_that_spells_a_special_token_stays_text(tokenizer):
    encoded = encode(tokenizer, ["<|endoftext|>"] * 7)
    assert encoded.sequences.tokens["ids"].tolist().count(tokenizer.eos_token_id) == 1


def test_an_unseen_host_gets_the_shared_id(tokenizer):
    encoder = Encoder(tokenizer, GeneratorConfig(**SMALL, speakers=True), ["Ann Lee"])
    ids = [
        encoder.encode([Dialog(id="d", turns=dialog("d", ["a"], host=host).turns, targets=[0])])
        .sequences.tokens["speakers"]
        .max()
        for host in ("Ann Lee", "New", "Newer")
    ]
    assert ids[0] != ids[1] == ids[2]


def test_kinds_are_given_to_half_of_the_training_targets_and_to_no_others(sample):
    config = GeneratorConfig(links="none", labels="labelled", requests=True, guest_loss=True)
    types = QuestionTypes(
        ["polar"], {e.id: {n: {"polar": False} for n, t in enumerate(e.turns) if "?" in t.text} for e in sample}
    )
    held_out, training = make_dialogs(sample, {}, config, types), make_dialogs(sample, {}, config, types, training=True)
    requests = [request for made in training for request in made.requests.values() if request != "lead-in"]
    assert not any(made.requests for made in held_out)
    assert len(requests) / sum(len(made.targets) for made in held_out) == pytest.approx(0.5, abs=0.06)
    assert set(requests) == {"statement", "question", "question, open"}
    assert {made.turns[n].role for made in held_out for n in made.targets} == {"host"}
    assert {made.turns[n].role for made in training for n in made.targets} == {"host", "guest"}


@pytest.mark.parametrize(
    ("turn", "lines"),
    [
        ("It fell. Was it old? Who paid? Go on.", "(lead-in): It fell. Was it old?\nHost (question): Who paid? Go on."),
        ("It fell. You paid. Right?", "(lead-in): It fell.\nHost (question): You paid. Right?"),
        ("It fell. So did you pay", "(lead-in): It fell.\nHost (question): So did you pay"),
        ("Did Mr. Lee pay?", "(question): Did Mr. Lee pay?"),
    ],
)
def test_a_cue_stands_directly_before_the_question(tokenizer, monkeypatch, turn, lines):
    monkeypatch.setattr("mediadialog.generation.kinds.stable_fraction", lambda *parts: 0)
    config = GeneratorConfig(links="none", labels="labelled", requests=True)
    episode, types = dialog("d", ["a", "b", "c", "d", turn, "e", turn, "f", "g"]), {"d": {4: {}, 6: {}}}
    dialogs = make_dialogs([episode], {}, config, QuestionTypes([], types), training=True)
    encoded = Encoder(tokenizer, config).encode(dialogs)
    text = tokenizer.decode(encoded.sequences.tokens["ids"])
    assert text.endswith(f"Guest: d\nHost {lines}\nGuest: e\nHost {lines}\n")
    patterns = discourse_labels(dialogs, encoded.targets, []).patterns.tolist()
    assert [pattern for pattern in patterns if pattern != [-1] * 3] == [[1, 0, 1], [1, 0, 0]]
    assert make_dialogs([episode], {}, config, QuestionTypes([], types))[0].turns == episode.turns
