"""The shipped labeller, as `label` and the analysis use it."""

import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mediadialog
from mediadialog.discourse.attributes import ANSWERS, ATTRIBUTES, KINDS
from mediadialog.discourse.exchange_training import unpunctuated
from mediadialog.discourse.labeller import SHIPPED_FOLDER, Labeller
from mediadialog.discourse.question_marks import mark_questions
from mediadialog.discourse.records import Exchange

LABELLER = Labeller()
HISTORY = "We have cut waiting times in every hospital, and we will keep going."
CLEAR_CASES = [
    (Exchange(HISTORY, "Thank you very much for joining us."), {"asks": False}),
    (Exchange(HISTORY, "Tell me about the town where you grew up."), {"asks": True, "polar": False}),
    (Exchange(HISTORY, "Did you speak to the governor yesterday?"), {"polar": True, "subjective": False}),
    (Exchange(HISTORY, "How do you feel about the result?"), {"subjective": True, "combative": False}),
    (
        Exchange(HISTORY, "But you promised to cut waiting times, and you've broken that promise, haven't you?"),
        {"asks": True, "combative": True, "follow_up": True},
    ),
    (Exchange("", "Will you be at the meeting?", "Yes, I will. I'll be there on Monday."), {"answered": "yes"}),
    (Exchange("", "Who gave you the figures?", "I'm not going to comment on that."), {"answered": "no"}),
]


@pytest.mark.parametrize("form", [lambda exchange: exchange, unpunctuated], ids=["as written", "unpunctuated"])
@pytest.mark.parametrize(("exchange", "expected"), CLEAR_CASES)
def test_clear_cases(exchange, expected, form):
    assert LABELLER.label([form(exchange)]).select(*expected).row(0, named=True) == expected


@settings(max_examples=25)
@given(st.text(max_size=200), st.text(max_size=200), st.text(max_size=200))
def test_neither_the_reply_nor_other_rows_change_what_is_said_of_a_turn(history, question, answer):
    alone = LABELLER.label([Exchange(history, question)])
    among = LABELLER.label([CLEAR_CASES[0][0], Exchange(history, question, answer)])[1]
    assert alone.drop(pl.col("^.*answered.*$")).equals(among.drop(pl.col("^.*answered.*$")))
    assert alone["answered"][0] is None
    assert among["answered"][0] in (ANSWERS if answer.strip() else [None])


def test_label_keeps_its_rows_and_adds_every_attribute():
    rows = [
        {"history": ["One.", "Two."], "question": "Why [SEP] \ud83d?", "mine": 1},
        {"Question": "So? " * 100_000, "Reply": "No."},
    ]
    Path("q.jsonl").write_text("\n".join(map(json.dumps, rows[1:])))
    first, second = mediadialog.label(rows)
    assert [second] == mediadialog.label("q.jsonl")
    assert first.items() >= rows[0].items()
    assert all(type(row[name]) is bool for row in (first, second) for name in ATTRIBUTES[:-1])
    assert (first["answered"], first["answered_probability"]) == (None, None)
    assert 0 <= second["answered_probability"] + second["unanswered_probability"] <= 1.0001
    assert mediadialog.label([]) == []


def test_label_says_when_questions_are_not_in_english(capsys):
    mediadialog.label([{"question": "Pourquoi avez-vous quitté le gouvernement l'année dernière ?"}] * 3)
    assert "do not read as English" in capsys.readouterr().err


def test_the_shipped_labeller_is_small_needs_no_torch_and_leaves_nothing_behind(tmp_path):
    """With its telemetry on, ONNX Runtime would keep a device id in the cache folder."""
    assert sum(path.stat().st_size for path in SHIPPED_FOLDER.iterdir()) <= 30e6
    code = "import sys, mediadialog; mediadialog.label([{'question': 'Why?'}]); sys.exit('torch' in sys.modules)"
    inherited = {name: value for name, value in os.environ.items() if name.startswith("PYTHON")}
    subprocess.run([sys.executable, "-c", code], env=inherited | {"HOME": str(tmp_path)}, check=True)
    assert not list(tmp_path.iterdir())


def test_states_come_with_the_same_labels():
    frame = pl.DataFrame([exchange._asdict() for exchange, _ in CLEAR_CASES])
    labels, states = LABELLER.label_with_states(frame)
    assert labels.equals(LABELLER.label(frame))
    assert len(np.unique(states, axis=0)) == len(frame)
    assert LABELLER.label_with_states(frame[:0])[0].schema == labels.schema


@pytest.mark.parametrize(
    ("turn", "questions"),
    [
        ("Mr. Lee left in May. Why did he go? And did you know?", ["Why did he go?", "And did you know?"]),
        ("You were in Oslo then. Right? What did you see?", ["You were in Oslo then. Right?", "What did you see?"]),
        ("Thanks for coming. Tell us about the trial.", ["Tell us about the trial."]),
        ("Thank you. But you promised there would be no new taxes.", ["But you promised there would be no new taxes."]),
        ("so why did he go", ["so why did he go"]),
    ],
)
def test_each_question_in_a_turn_is_marked(turn, questions):
    frame = pl.DataFrame({"id": ["a", "b"], "history": HISTORY, "question": ["Why?", turn]})
    frame = frame.hstack(LABELLER.label(frame))
    marks = mark_questions(LABELLER, frame).filter(pl.col("id") == "b")
    assert [turn[start:end] for start, end in marks.select("start", "end").rows()] == questions
    assert marks.select(KINDS).row(-1) == frame.select(KINDS).row(1)
    assert marks["polar"][0] == (not questions[0].lower().startswith(("why", "so why", "tell")))
    assert mark_questions(LABELLER, frame[:0]).schema == marks.schema
