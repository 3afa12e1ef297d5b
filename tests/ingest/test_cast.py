"""Who is who within an episode, and who hosts."""

from pathlib import Path

import pytest

from mediadialog import convert
from mediadialog.corpus.store import read_casts
from mediadialog.ingest.parsing import stored_corpus
from mediadialog.ingest.reading import Reading
from tests.ingest.test_formats import FORMATS, write

ANSWER = "It took a long time, and we had to do most of it twice before anybody would believe that it worked."


def script(*labels):
    return "\n".join(f"{label}: We did it." for label in labels)


def speakers(text, name="a.txt"):
    return [turn["speaker"] for turn in convert(write(name, text))]


def hosts(turns, episode="a"):
    return {turn["speaker"] for turn in turns if turn["role"] == "host" and turn["episode"] == episode}


def folder(**files):
    Path("in").mkdir()
    for name, text in files.items():
        write(f"in/{name}.txt", text)
    return "in"


@pytest.mark.parametrize(
    ("first", "later"),
    [
        ("Mary Del Rio", "Del Rio"),
        ("Mary Del Rio", "Mary"),
        ("Mary Del Rio (MD)", "MD"),
        ("Dr. Mary Del Rio", "Ms. Del Rio"),
        ("MARY DEL RIO, CHIEF ENGINEER, PORT WORKS", "DEL RIO"),
        ("WHITE HOUSE ADVISER MARY DEL RIO", "DEL RIO (voice-over)"),
        ("SECRETARY OF STATE MARY DEL RIO", "SECRETARY DEL RIO (CONT'D)"),
    ],
)
def test_two_labels_of_one_person(first, later):
    assert speakers(script("Jo Lin", first, "Jo Lin", later)) == ["Jo Lin", "Mary Del Rio"] * 2


@pytest.mark.parametrize(
    "pair",
    [
        ("Dr. Vane", "Mrs. Vane"),
        ("Sarah James", "James"),
        ("Mark Fielding", "Mary Fielding"),
        ("Prime Minister", "Deputy Prime Minister"),
        ("Speaker 1", "Speaker 11"),
        ("Lee, Ann", "Lee, Bo"),
    ],
)
def test_two_people_with_like_labels(pair):
    labels = ["Jo Lin", *pair] * 3
    assert speakers(script(*labels)) == labels


@pytest.mark.parametrize("name", ["zoom.vtt", "voices.vtt", "otter.txt"])
def test_account_names_are_exact(name):
    labels = ["Sarah James", "Jo Lin", "James", "Jo Lin"]
    assert speakers(FORMATS[name]([(label, "Well then.") for label in labels]), name) == labels


def test_two_hosts_of_one_surname_stay_two():
    files = {
        "a": "Interview with Alan Jones\nJONES: Why?\nPM: No.",
        "b": "Interview with Cora Jones\nJONES: Why?\nPM: No.",
        "c": "JONES: Why?\nPM: Good morning, Cora.",
        "d": "JONES: Why?\nPM: No.",
    }
    turns = convert(folder(**files))
    assert [hosts(turns, name) for name in files] == [{"Alan Jones"}, {"Cora Jones"}, {"Cora Jones"}, {"Jones"}]


def test_speech_between_clip_markers_is_a_clip_even_a_guests_own():
    text = (
        "JO LIN, ANCHOR: Listen. (BEGIN VIDEO CLIP) AL ROY: Never. CY FOX: No. (END VIDEO CLIP) "
        "ROY: I was wrong. LIN: Why? (Begin VT) ROY: Money. LIN: Thanks."
    )
    turns = convert(write("a.txt", text))
    assert [(turn["speaker"], turn.get("kind", turn["role"])) for turn in turns] == [
        *(("Jo Lin", "host"), ("Al Roy", "clip"), ("Cy Fox", "clip"), ("Al Roy", "guest")),
        *(("Jo Lin", "host"), ("Al Roy", "guest"), ("Jo Lin", "host")),
    ]
    convert("a.txt", "a.csv")
    assert convert("a.csv") == turns


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Bo Park: Who buys a zoo?\nAnn Lee: Welcome to the show.\nBo Park: Thanks for having me.", {"Ann Lee"}),
        (f"AL ROY: {ANSWER} Any questions?\nJOURNALIST: That is a lot.\nROY: It is.", {"Journalist"}),
        (f"PM: {ANSWER}\nREPORTER: Why?\nPM: {ANSWER}", {"Reporter"}),
        ("Interviewer: Bo Park\n\nLee: Why?\nPark: So.\nLee: How?\nPark: Thus.", {"Bo Park"}),
        (
            "Ann Lee: Welcome to the show.\nCy Fox: And I'm Cy Fox. Our guest makes ink.\n"
            + f"Ann Lee: Why?\nBo Park: {ANSWER}\nCy Fox: How?\nBo Park: {ANSWER}\n" * 2,
            {"Ann Lee", "Cy Fox"},
        ),
        ("PRESENTER: Over to Ann.\n" + f"ANN LEE: Why?\nBO PARK: {ANSWER}\n" * 4, {"Presenter", "Ann Lee"}),
    ],
    ids=["teaser", "press conference", "doorstop", "cover sheet", "co-hosts", "announcer"],
)
def test_hosts(text, expected):
    assert hosts(convert(write("a.txt", text))) == expected


def test_a_returning_host_hosts_even_when_quiet_and_a_returning_guest_does_not():
    def episode(host, other):
        return f"{host}: Why?\nBo Park: {ANSWER}\n{other}: I see.\nBo Park: {ANSWER}\n" * 4

    files = {"a": episode("Ann Lee", "Cy Fox"), "b": episode("Cy Fox", "Ann Lee"), "c": episode("Cy Fox", "Di Kay")}
    turns = convert(folder(**files))
    assert (hosts(turns), hosts(turns, "c")) == ({"Ann Lee", "Cy Fox"}, {"Cy Fox"})
    assert hosts(convert("in/a.txt")) == {"Ann Lee"}


def test_the_stored_cast_says_why_and_how_sure():
    files = {
        "said": "Ann Lee (host): So.\nBo Park: Yes.",
        "clear": f"Cy Fox: Why?\nDi Kay: {ANSWER}\n" * 5,
        "even": "Ed Orr: Yes.\nJo Lin: Yes.\n" * 5,
    }
    with stored_corpus(Reading(), folder(**files)) as corpus:
        said, clear, even = (read_casts(corpus)[name][0] for name in files)
    assert (said.speaker, said.role, said.reason, said.doubt) == ("Ann Lee", "host", "labelled so", 0)
    assert clear.reason.startswith("asks in 5 turns")
    assert 0 <= clear.doubt < 0.1 < 0.5 < even.doubt
