import json
import subprocess
import sys
from pathlib import Path

import pytest

from mediadialog import MediaDialogError, analyze
from mediadialog.corpus.sentences import split_sentences
from tests.tiny import SAMPLE, cli

TRANSCRIPTS = SAMPLE / "transcripts"
TALK = """Host: Mr. Roy is here. Why now?
Roy: Rust - lots. Bad <script>x</script>.
Host: Is it safe?
Roy: Is anything?
Host: Thanks."""


def write(name, text):
    Path(name).write_text(text)
    return name


@pytest.mark.parametrize(
    ("turn", "rate"),
    [
        ("That is what they say. Is it true?", 0),
        ('He asked, "Why not." Did you agree? I wonder why.', 0),
        ("It fell. Why did Mr. Lee pay $1.5 million to the U.S.?", 1),
        ("Is it true? And who knew?", 1),
        ("that is what they say so do you think it is true", 0),
        ("it fell so why did you pay", 1),
    ],
)
def test_only_a_questions_own_words_make_it_interrogative(turn, rate):
    host, _ = analyze(write("a.txt", f"Host: {turn}\nRoy: Yes.\nHost: Thanks.\nRoy: Bye."), types=False).roles
    assert host["interrogative_rate"] == rate


def test_counts_and_patterns_on_a_worked_case():
    analysis = analyze(write("a.txt", TALK), types=False)
    host, guest = analysis.roles
    assert (host["turns"], host["sentences"], host["words"], host["vocabulary"]) == (3, 4, 10, 9)
    assert (host["question_rate"], host["interrogative_rate"], guest["words"]) == (2 / 3, 0.5, 6)
    assert {row["pattern"]: row["count"] for row in analysis.patterns if row["count"]} == {"Q-A-Q": 1, "Q-Q-A": 1}
    assert analysis.questions.select("history", "answer").rows()[1] == (
        "Rust - lots. Bad <script>x</script>.",
        "Is anything?",
    )


def test_the_frame_agrees_with_plain_python(sample):
    analysis = analyze(TRANSCRIPTS, types=False)
    triplets = [e.turns[n : n + 3] for e in sample for n in range(len(e.turns))]
    patterns = [
        "-".join("AQ"["?" in turn.text] for turn in t)
        for t in triplets
        if [turn.role for turn in t] == ["host", "guest", "host"]
    ]
    assert {row["pattern"]: row["count"] for row in analysis.patterns} == {
        row["pattern"]: patterns.count(row["pattern"]) for row in analysis.patterns
    }
    assert analysis.totals["sentences"] == sum(
        len(split_sentences(turn.text)) for episode in sample for turn in episode.turns
    )
    assert analysis.questions["id"].n_unique() == analysis.totals["host_questions"]


def test_a_review_imports_no_large_library():
    script = "import sys, mediadialog; mediadialog.analyze('a.txt', 'a.html'); print(*sys.modules)"
    write("a.txt", TALK)
    modules = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert "onnxruntime" in modules
    assert not {"torch", "transformers", "sklearn", "great_expectations"} & set(modules)


def test_questions_are_found_without_question_marks():
    analysis = analyze(write("a.txt", "Ann: so what do you make of it\nBo: not much\nAnn: fair enough"), types=False)
    assert analysis.questions["question"].to_list() == ["so what do you make of it"]


def test_a_questions_id_survives_edits_elsewhere():
    before = analyze(write("a.txt", TALK), types=False).questions["id"][1]
    assert analyze(write("a.txt", f"Host: Hello.\nRoy: Hi.\n{TALK}"), types=False).questions["id"][1] == before


def test_grouping_and_filtering_on_the_users_columns(sample):
    guests = [next(turn.speaker for turn in episode.turns if turn.role == "guest") for episode in sample[:2]]
    speakers = write("people.csv", f"speaker,Party\n{guests[0]},Green\n{guests[1]},Blue\n")
    analysis = analyze(
        TRANSCRIPTS, by=["party"], where=["programme=far afield", "year>=2000"], speakers=speakers, types=False
    )
    asked = {row["group"]: row["count"] for row in analysis.shares if row["by"] == "guest_party"}
    assert asked["Green"] == sum("?" in turn.text and turn.role == "host" for turn in sample[0].turns)
    assert (set(asked), analysis.totals["episodes"]) == ({"Green", "Blue", "(unknown)"}, 6)
    with pytest.raises(MediaDialogError, match="no column 'party'"):
        analyze(TRANSCRIPTS, by=["party"], types=False)
    with pytest.raises(MediaDialogError, match="Morning Ledger"):
        analyze(TRANSCRIPTS, where=["program=Nope"], types=False)


@pytest.mark.parametrize(
    ("text", "notice"), [("Ann: Just me. Why?", "has no host"), ("Host: Hello.\nBo: Hello.", "asks no questions")]
)
def test_one_speaker_or_no_questions_gives_an_honest_page(text, notice):
    assert (
        json.loads(cli("analyze", write("a.txt", text), "--no-types", "--json", "-o", "a.html").stdout)["totals"][
            "host_questions"
        ]
        == 0
    )
    assert notice in Path("a.html").read_text()


def test_a_copy_of_an_episode_is_left_out_and_counted(sample):
    original = "\n".join(f"{turn.speaker}: {turn.text}" for turn in sample[0].turns)
    analysis = analyze([write("a.txt", original), write("b.txt", original), write("c.txt", TALK)], types=False)
    assert set(analysis.questions["episode"]) == {"a", "c"}
    assert "We left out near-duplicate episodes (1)." in analysis.methods


def test_episodes_in_another_language_get_counts_and_a_message():
    german = write(
        "de.txt",
        "Host: Warum haben Sie das Gesetz nicht früher vorgelegt?\nGast: Weil wir keine Mehrheit hatten.\n" * 3,
    )
    alone, mixed = analyze(german, "a.html"), analyze([german, write("a.txt", TALK)])
    assert (alone.attributes, alone.totals["host_questions"]) == ([], 3)
    assert "not in English" in Path("a.html").read_text()
    assert (mixed.totals["episodes"], "de" in mixed.questions["episode"]) == (2, False)
    assert "not in English: 1, such as de" in mixed.cautions[0]


def test_in_a_workspace_its_labeller_is_used_and_the_stage_agrees(finished):
    stage = json.loads((finished / "data/results/analysis/summary.json").read_text())
    command = json.loads(cli("analyze", "data/valid", "--json", cwd=finished).stdout)
    assert (command["labeller"]["version"], command["shares"]) == (stage["labeller"]["version"], stage["shares"])
