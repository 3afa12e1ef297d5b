"""Planning and checking, with a writer whose drafts are known."""

import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

import mediadialog
from mediadialog.api.suggest import read_conversation, suggest_as_ready
from mediadialog.cli.app import app
from mediadialog.suggestion.checks import as_question, distinct, invented
from mediadialog.suggestion.scene import scene_of
from mediadialog.suggestion.words import stem, words_in
from tests.tiny import dialog

GOOD = ["Who will pay to replace the 12 pumps?", "Will the Saltby fishermen get any compensation?"]


def questions(result):
    return [suggestion["question"] for suggestion in result["suggestions"]]


def test_only_complete_and_distinct_questions_are_kept():
    replies = [
        'Host: "Who pays for it? And then',
        "Thanks a lot.",
        "Why?",
        "Is it a is it a is it a bridge?",
        "So who pays for it?",
        "When does it open?",
    ]
    assert distinct(filter(None, map(as_question, replies)), ["When does it open again?"]) == ["Who pays for it?"]


@pytest.mark.parametrize(
    ("question", "unknown"),
    [
        ("Looking back, were Saltby's 12 pumps enough?", []),
        ("You blamed the storm. Honestly, was it that?", []),
        ("Were 14 pumps lost in Norwich?", ["14", "Norwich"]),
        ("Norwich's pumps held. Did it cost three million?", ["Norwich's", "three", "million"]),
    ],
)
def test_names_and_numbers_must_have_been_said(question, unknown):
    assert invented(question, set(map(stem, words_in("The storm wrecked 12 pumps in Saltby.")))) == unknown


@pytest.mark.parametrize(
    "bad",
    [
        "Why did the storm wreck 40 pumps?",
        "Did Mayor Okoye know about the pumps?",
        "Why should I repair my pumps?",
        "How does the guest explain the pumps?",
        "What is your proudest achievement?",
        "The pumps were wrecked by the",
        "So the council has closed the harbour?",
    ],
)
def test_a_draft_that_fails_a_check_is_never_suggested(talk, writer, bad):
    writer.drafts = [("pumps", bad), ("pumps", GOOD[0]), ("crab", GOOD[1])]
    assert set(questions(mediadialog.suggest(talk))) == set(GOOD)


def test_of_two_that_ask_the_same_one_is_suggested(talk, writer):
    writer.drafts = [("pumps", GOOD[0]), ("pumps", "And replacing those pumps: who is paying?")]
    assert len(questions(mediadialog.suggest(talk))) == 1


def test_each_comes_with_the_words_that_it_takes_up_and_no_source(talk, writer):
    writer.drafts = [("crab", GOOD[1])]
    (suggestion,) = mediadialog.suggest(talk)["suggestions"]
    assert suggestion["takes_up"] == "Fishermen in Saltby have lost a whole season of crab."
    assert (suggestion["reason"], suggestion["sources"], suggestion["type"]["polar"]) == ("answer", [], True)
    assert not any("hard to say" in prompt.text.splitlines()[-2] for prompt in writer.prompts)


def test_a_draft_that_strays_is_shown_with_the_words_that_it_does_take_up(talk, writer):
    writer.drafts = [("pumps", GOOD[1])]
    assert mediadialog.suggest(talk)["suggestions"][0]["takes_up"].startswith("Fishermen")


@pytest.mark.parametrize(("kind", "order", "opening"), [("open", GOOD, "Wh"), ("polar", GOOD[::-1], "Do you")])
def test_a_kind_steers_the_writer_and_others_come_last_and_marked(talk, writer, kind, order, opening):
    writer.drafts = [("pumps", GOOD[0]), ("crab", GOOD[1])]
    result = mediadialog.suggest(talk, kinds=kind)
    assert any(prompt.opening.startswith(opening) for prompt in writer.prompts)
    assert all(("yes-or-no" in prompt.text) == (kind == "polar") for prompt in writer.prompts)
    assert questions(result) == order
    assert [suggestion["as_requested"] for suggestion in result["suggestions"]] == [True, False]


def test_a_dodged_question_is_pressed(writer):
    Path("dodge.txt").write_text(
        "Ann Lee: Minister, did you sign the harbour contract?\n"
        "Bo Park: I'm not going to comment on that. What people want to talk about is schools and hospitals."
    )
    writer.drafts = [("contract", "Is your signature on that contract, yes or no?")]
    (suggestion,) = mediadialog.suggest("dodge.txt")["suggestions"]
    assert (suggestion["reason"], suggestion["takes_up"]) == (
        "unanswered",
        "Minister, did you sign the harbour contract?",
    )


def test_the_first_is_ready_before_the_rest_are_written(talk, writer):
    writer.drafts = [("pumps", GOOD[0]), ("crab", GOOD[1])]
    steps = [(len(result["suggestions"]), len(writer.prompts)) for result in suggest_as_ready(read_conversation(talk))]
    assert [count for count, _ in steps] == [0, 1, 2]
    assert steps[0][1] < steps[1][1] < steps[2][1]


@given(st.lists(st.text("ab .?\n", max_size=20).map(lambda text: text * 80), min_size=1, max_size=10))
def test_the_scene_is_bounded_and_verbatim(texts):
    scene = scene_of(dialog("d", texts).turns)
    assert len(" ".join(map(str, scene)).split()) < 420
    spoken = [" ".join(text.split()) for text in texts]
    assert all(any(statement in turn for turn in spoken) for line in scene for statement in line.statements)


def test_the_command_prints_what_each_takes_up_and_its_source(talk, writer):
    Path("notes.md").write_text("---\nurl: https://example.org/audit\n---\n# Audit\n- Auditors warned of rust in 2019.")
    writer.drafts = [("Auditors", "Why was the rust warning of 2019 ignored?")] * 2
    printed = CliRunner().invoke(app, ["suggest", str(talk), "--notes", "notes.md", "-n", "1"]).stdout
    assert 'From the notes: "Auditors warned of rust in 2019."\n   Source: Audit https://example.org/audit' in printed
    writer.drafts = [("crab", GOOD[1])]
    assert questions(json.loads(CliRunner().invoke(app, ["suggest", str(talk), "--json"]).stdout)) == [GOOD[1]]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"kinds": ["rude"]}, "no kind"),
        ({"kinds": ["open", "polar"]}, "at once"),
        ({"model": "served"}, "not in a workspace"),
        ({"model": "smol"}, "OWNER/smol"),
        ({"date": "soon"}, "the date"),
        ({"host": "Zed"}, "no single speaker"),
        ({"count": 21}, "1 to 20"),
        ({"notes": "nowhere"}, "does not exist"),
        ({"endpoint": "localhost:8080"}, "not an address"),
    ],
)
def test_bad_options(talk, options, cause):
    with pytest.raises(mediadialog.MediaDialogError, match=cause):
        mediadialog.suggest(talk, **options)
