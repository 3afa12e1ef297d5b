import csv
import json
import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mediadialog import MediaDialogError, convert
from mediadialog.corpus.sentences import split_sentences
from mediadialog.ingest.notes import strip_notes
from mediadialog.ingest.reading import Reading
from mediadialog.ingest.speakers.labels import read_label
from tests.tiny import SAMPLE


def corpus(*episodes):
    records = [
        {"id": n, "speaker": [line[0] for line in lines], "utt": [line[1] for line in lines]}
        for n, lines in enumerate(episodes)
    ]
    Path("corpus.json").write_text(json.dumps(records))
    return "corpus.json"


def cast(*labels, **options):
    turns = convert(corpus([(label, f"Line {n}.") for n, label in enumerate(labels)]), **options)
    return [(turn["speaker"], turn.get("kind", turn["role"])) for turn in turns]


@pytest.mark.parametrize(
    ("label", "name", "role", "kind"),
    [
        ("ODA MCKAY, host", "Oda McKay", "host", None),
        ("ODA MCKAY host", "Oda McKay", "host", None),
        ("Jo Lin (Interviewer)", "Jo Lin", "host", None),
        ('Mr. AL ROY (Host, "Car Hour")', "Al Roy", None, None),
        ("Former Senator AL ROY", "Al Roy", None, None),
        ("AL ROY, BYLINE", "Al Roy", "guest", "reporter"),
        ("DANA (Caller)", "Dana", "guest", "caller"),
        ("SPEAKER_01", "SPEAKER_01", None, None),
    ],
)
def test_labels(label, name, role, kind):
    found = read_label(label)
    assert (found.name, found.role, found.kind) == (name, role, kind)


@given(st.text(min_size=1, max_size=40).filter(str.strip))
def test_any_label_has_a_name(label):
    assert read_label(label).name
    assert read_label(label).words


def test_a_surname_is_the_person_with_that_name():
    assert (
        cast("ODA MCKAY, host", "Dr. AL DEL RIO (Vet)", "MCKAY", "Dr. DEL RIO")
        == [("Oda McKay", "host"), ("Al Del Rio", "guest")] * 2
    )


def test_two_people_who_share_a_surname_stay_two():
    names = [name for name, _ in cast("ANN LEE, HOST", "BO LEE", "A LEE", "B. LEE", "LEE")]
    assert names == ["Ann Lee", "Bo Lee", "Ann Lee", "Bo Lee", "Ann Lee"]
    assert [name for name, _ in cast("Mr. AL ROY", "Ms. EVE ROY", "JO LIN, host", "Mr. ROY")][-1] == "Al Roy"


def test_reporters_callers_and_clips_are_told_from_guests_and_can_be_left_out():
    lines = [
        ("JO LIN, HOST", "Hi."),
        ("AL ROY, BYLINE", "He said this. (SOUNDBITE OF ARCHIVED RECORDING)"),
        ("MAYOR TOM FOX", "No."),
        ("ROY", "So."),
        ("DANA (Caller)", "Hello."),
        ("EVE KAY", "Yes."),
    ]
    turns = convert(corpus(lines))
    assert [(turn["role"], turn.get("kind")) for turn in turns[2:]] == [
        ("other", "clip"),
        ("guest", "reporter"),
        ("guest", "caller"),
        ("guest", None),
    ]
    assert [turn["text"] for turn in convert("corpus.json", without=["clip", "caller"])] == [
        "Hi.",
        "He said this. So.",
        "Yes.",
    ]


def test_missed_labels_and_mistaken_ones_are_repaired():
    lines = [
        ("JO LIN, HOST", "Who? UNIDENTIFIED MAN #2: Me. LIN: Thanks."),
        ("But first", "the news."),
        ("AL ROY", "On TALK OF THE TOWN: dogs."),
    ]
    assert [turn["text"] for turn in convert(corpus(lines))] == [
        "Who?",
        "Me.",
        "Thanks. But first: the news.",
        "On TALK OF THE TOWN: dogs.",
    ]


@pytest.mark.parametrize(
    ("text", "speech"),
    [
        ("(Laughter) Well, yes (ph).", "Well, yes."),
        ('Bye. (SOUNDBITE OF SONG, "A (B)")', "Bye."),
        ("So [inaudible] then", "So then"),
        ("It was (as I said) fine (reading is fun).", "It was (as I said) fine (reading is fun)."),
    ],
)
def test_sound_notes_are_not_speech(text, speech):
    assert strip_notes(text)[0] == speech


@given(
    st.lists(
        st.sampled_from(["Mr. Lee left.", "Why?", "It cost 3.5 million.", '"Go," she said.', "The U.S. Army came!"]),
        min_size=1,
    )
)
def test_sentences(sentences):
    assert split_sentences(" ".join(sentences)) == sentences


def test_the_host_is_inferred_where_labels_do_not_say(sample):
    Path("bare").mkdir()
    for path in (SAMPLE / "transcripts").iterdir():
        (Path("bare") / path.name).write_text(re.sub(r', (HOST|host)"', '"', path.read_text()))
    pairs = [(bare, full) for bare, full in zip(Reading().episodes("bare"), sample, strict=True) if full.two_party]
    assert {bare.roles_from for bare, _ in pairs} == {"inferred"}
    assert sum(bare.host == full.host for bare, full in pairs) >= 0.95 * len(pairs)


def test_a_named_host_wins_and_an_unknown_one_is_an_error():
    assert cast("ANN LEE, HOST", "BO PARK", hosts=["park"]) == [("Ann Lee", "guest"), ("Bo Park", "host")]
    with pytest.raises(MediaDialogError, match="Ann Lee, Bo Park"):
        cast("ANN LEE", "BO PARK", hosts=["Cy"])


def test_spellings_of_a_host_merge_and_similar_guests_do_not():
    hosts = ["STEVE MARKHAM"] * 4 + ["Steve Markham", "STEEVE MARKHAM", "STEVEN MARKHAM", "STÉVE MARKHAM"]
    guests = ["ERIC ANDERSON"] * 7 + ["ERICA ANDERSON"]
    convert(
        corpus(*([(f"{host}, host", "Hi?"), (guest, "Hello.")] for host, guest in zip(hosts, guests, strict=True))),
        speaker_table="people.csv",
    )
    rows = csv.DictReader(Path("people.csv").read_text("utf-8-sig").splitlines())
    assert {row["speaker"]: row["episodes"] for row in rows} == {
        "Steve Markham": "8",
        "Eric Anderson": "7",
        "Erica Anderson": "1",
    }


def test_the_speaker_file_overrides_names_and_roles_and_adds_columns():
    Path("mine.csv").write_text("Speaker;Name;Role;Party\ntom fox;Thomas Fox;guest;Green\n")
    assert cast("ANN LEE", "TOM FOX, HOST", speakers="mine.csv", speaker_table="people.csv") == [
        ("Ann Lee", "host"),
        ("Thomas Fox", "guest"),
    ]
    assert Path("people.csv").read_text().splitlines()[-1].endswith(",Green")
    Path("mine.csv").write_text("speaker,role\nTom Fox,boss\n")
    with pytest.raises(MediaDialogError, match="line 2: 'boss' is no role"):
        cast("TOM FOX", speakers="mine.csv")
