"""Every format gives the same turns, whatever is said in them."""

import csv
import gzip
import io
import json
import zipfile
from html import escape
from pathlib import Path

import docx
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mediadialog import convert

NAMES = ("Ann Lee", "José O'Neil")
WORDS = st.sampled_from(
    ["we", "café", "it's", "3.5", "a,b", "x;y", '"so"', "<b", "&", "=1+1", "why?", "at 10:30", "naïve", "-", "好"]
)
SPEECH = st.lists(WORDS, max_size=8).map(lambda words: " ".join(["well", *words, "then."]))
TALK = st.lists(SPEECH, min_size=3, max_size=6).map(
    lambda texts: [(NAMES[i % 2], text) for i, text in enumerate(texts)]
)


def stamp(seconds, mark="."):
    return f"00:00:{seconds:02}{mark}000"


def table(talk, delimiter=",", header=("speaker", "text")):
    stream = io.StringIO()
    csv.writer(stream, delimiter=delimiter).writerows([header, *talk])
    return stream.getvalue()


def cues(talk, body, mark="."):
    return "\n".join(
        f"{i + 1}\n{stamp(i, mark)} --> {stamp(i + 1, mark)}\n{body(name, escape(text, False))}\n"
        for i, (name, text) in enumerate(talk)
    )


def saved(document):
    stream = io.BytesIO()
    document.save(stream)
    return stream.getvalue()


def word(paragraphs):
    document = docx.Document()
    for paragraph in paragraphs:
        document.add_paragraph(paragraph)
    return saved(document)


def excel(talk):
    workbook = openpyxl.Workbook()
    for row in [("My interview",), (), ("Speaker Name", "Utterance"), *talk]:
        workbook.active.append(row)
    return saved(workbook)


def zipped(members):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return stream.getvalue()


def convokit(talk):
    rows = [
        {"id": str(i), "conversation_id": "0", "speaker": name, "text": text} for i, (name, text) in enumerate(talk)
    ]
    return zipped(
        {
            "c/utterances.jsonl": "\n".join(map(json.dumps, rows)),
            "c/conversations.json": '{"0": {"meta": {"title": NaN}}}',
        }
    )


def kaggle(talk):
    rows = [(7, order, name, text) for order, (name, text) in enumerate(talk, 1)]
    utterances = table([*reversed(rows), rows[0]], header=("episode", "episode_order", "speaker", "utterance"))
    return zipped(
        {"utterances.csv": utterances, "episodes.csv": "id,program,title,episode_date\n7,Show,T,2019-01-02\n"}
    )


FORMATS = {
    "plain.txt": lambda talk: "\n".join(f"{name}: {text}" for name, text in talk),
    "titled.txt": lambda talk: (
        "Interview: The Mayor\nRecorded downtown\n\n" + "\n\n".join(f"{name}:\n{text}" for name, text in talk)
    ),
    "descript.md": lambda talk: (
        "# Talk\n\n" + "\n\n".join(f"[00:00:0{i}] **{name}:** {text}" for i, (name, text) in enumerate(talk))
    ),
    "otter.txt": lambda talk: (
        "".join(f"{name}  0:0{i}  \n{text}\n\n" for i, (name, text) in enumerate(talk))
        + "Transcribed by https://otter.ai"
    ),
    "voices.vtt": lambda talk: "WEBVTT\n\nNOTE made up\n\n" + cues(talk, lambda name, text: f"<v {name}>{text}</v>"),
    "zoom.vtt": lambda talk: "WEBVTT\n\n" + cues(talk, lambda name, text: f"{name}: {text}"),
    "captions.srt": lambda talk: cues(talk, lambda name, text: f"{name}: {text[:4]}\n{text[5:]}", ","),
    "comma.csv": table,
    "semicolon.csv": lambda talk: "Export;\r\n\r\n" + table(talk, ";", ("SPEAKER", "Text")),
    "tabs.tsv": lambda talk: table(talk, "\t"),
    "windows.csv": lambda talk: table(talk).encode("utf-16"),
    "marked.csv": lambda talk: table(talk).encode("utf-8-sig"),
    "packed.csv.gz": lambda talk: gzip.compress(table(talk).encode()),
    "book.xlsx": excel,
    "rows.jsonl": lambda talk: "\n\n".join(json.dumps({"Speaker": name, "text": text}) for name, text in talk),
    "mediasum.json": lambda talk: json.dumps(
        [{"id": "e", "speaker": [n for n, _ in talk], "utt": [t for _, t in talk]}]
    ),
    "whisperx.json": lambda talk: json.dumps(
        {"segments": [{"text": f" {t}", "start": 1, "words": [{"speaker": n}]} for n, t in talk]}
    ),
    "podcast.json": lambda talk: json.dumps({"segments": [{"speaker": n, "body": t, "startTime": 1} for n, t in talk]}),
    "teams.docx": lambda talk: word(f"0:0:{i}.0 --> 0:0:{i}.5\n{name}\n{text}" for i, (name, text) in enumerate(talk)),
    "new-teams.docx": lambda talk: word(
        ["Meeting", *(f"{name}   0:0{i}\n{text}" for i, (name, text) in enumerate(talk))]
    ),
    "page.html": lambda talk: (
        '<div class="transcript">' + "".join(f"<p><p>{name.upper()}: {escape(text)}" for name, text in talk)
    ),
    "convokit.zip": convokit,
    "kaggle.zip": kaggle,
}


def write(name, content):
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return name


def said(turns):
    return [(turn["speaker"], turn["text"]) for turn in turns]


@pytest.mark.parametrize("name", FORMATS)
@given(talk=TALK)
def test_every_format_keeps_speakers_and_words(name, talk):
    assert said(convert(write(name, FORMATS[name](talk)))) == talk


@given(
    texts=st.lists(
        st.lists(st.sampled_from(["we", "go", "home"]), min_size=1, max_size=5).map(" ".join), min_size=2, max_size=5
    )
)
def test_conversation_corpora(texts):
    expected = [("AB"[index % 2], f"{text}?") for index, text in enumerate(texts)]
    files = {
        "dialogues_test.txt": "".join(f"{text} ? __eou__ " for text in texts),
        "calls.psv": "".join(f"9|{who}|{text}|qy\n" for who, text in expected),
        "call.cha": "@UTF8\n@Begin\n"
        + "".join(f"*{who}:\t&=laughs {text[:-1]}\n\t? \x1510_20\x15\n%mor:\tx\n" for who, text in expected)
        + "@End",
    }
    for name, content in files.items():
        assert said(convert(write(name, content))) == expected


@pytest.mark.parametrize("to", ["jsonl", "csv", "parquet", "convokit"])
@given(talk=TALK)
def test_what_is_written_reads_back(to, talk):
    rows = [
        (name, f"=SUM(A1) {text}", "2020-03-04", "Show", index, index + 0.5) for index, (name, text) in enumerate(talk)
    ]
    source = write("source.csv", table(rows, header=("speaker", "text", "date", "programme", "start", "end")))
    convert(source, f"out.{to}", to=to)
    assert convert(f"out.{to}") == convert(source)


def test_a_spreadsheet_is_given_no_formula():
    convert(write("a.txt", "Ann: =cmd()\nBo: @home\nAnn: -1"), "out.csv")
    assert [row["text"] for row in csv.DictReader(Path("out.csv").read_text().splitlines())] == [
        "'=cmd()",
        "'@home",
        "'-1",
    ]


def test_cues_merge_and_keep_their_times():
    talk = [("Ann", "One"), ("Ann", "two?"), ("Bo", "Three.")]
    turns = convert(write("a.vtt", FORMATS["zoom.vtt"](talk)))
    assert [(turn["text"], turn["start"], turn["end"]) for turn in turns] == [("One two?", 0, 2), ("Three.", 2, 3)]


def test_an_unlabelled_cue_is_not_given_to_the_last_speaker():
    text = cues(
        [("Ann", "a"), ("Ann", "b"), ("Ann", "c"), ("", "d"), ("Bo", "e")],
        lambda name, text: f"<v {name}>{text}" if name else text,
    )
    assert said(convert(write("a.vtt", text))) == [("Ann", "a b c"), ("Unknown speaker", "d"), ("Bo", "e")]


def test_a_colon_in_speech_is_not_a_label():
    turns = convert(write("a.txt", "Ann: Hello.\nHere is the thing: it broke.\nLook: again.\nBo: Why?"))
    assert said(turns) == [("Ann", "Hello. Here is the thing: it broke. Look: again."), ("Bo", "Why?")]


@pytest.mark.parametrize(
    "date", ["2019-03-14", "2019-3-14", "14/03/2019", "3/14/19", "14.03.2019", "March 14, 2019", "14 Mar 2019", "43538"]
)
def test_date_spellings(date):
    turns = convert(
        write("a.csv", table([("Ann", "Hi?", date), ("Bo", "Hello.", "")], header=("speaker", "text", "date")))
    )
    assert {turn["date"] for turn in turns} == {"2019-03-14"}


def test_a_columns_other_dates_settle_an_ambiguous_one():
    rows = [("a", "Ann", "Hi?", "01/02/2020"), ("b", "Ann", "Hi?", "25/02/2020")]
    assert (
        convert(write("a.csv", table(rows, header=("episode", "speaker", "text", "date"))))[0]["date"] == "2020-02-01"
    )


def test_the_kaggle_release_keeps_its_split_and_repairs_its_hosts():
    from mediadialog.ingest.reading import Reading

    utterances = [
        (1, 1, "ANN LEE, HOST", "Hi."),
        (1, 2, "BO PARK", "Why?"),
        (2, 1, "BO PARK", "Why?"),
        (2, 2, "ANN LEE", "Because."),
    ]
    members = {
        "utterances.csv": table(
            [*utterances, (2, 3, "_NO_SPEAKER", "(SOUNDBITE OF MUSIC)")],
            header=("episode", "episode_order", "speaker", "utterance"),
        ),
        "utterances-2sp.csv": "episode,episode_order,host_id\n1,1,-1\n1,2,-1\n2,1,-1\n2,2,4\n",
        "episodes.csv": 'id,program,title,episode_date\n1,P,"<b class=""x"">A</b>\nB",2019-01-02\n2,P,C,2019-01-03\n',
        "splits-ns2.json": '{"train": [1], "valid": [2]}',
    }
    reading = Reading()
    episodes = list(reading.episodes(write("release.zip", zipped(members))))
    assert [(e.host, e.split, e.title, len(e.turns)) for e in episodes] == [
        ("Ann Lee", "train", "A B", 2),
        ("Ann Lee", "dev", "C", 2),
    ]
    assert "two-party episodes with miscoded host ids, repaired from their labels: 1" in reading.ledger.summary()


def test_convokit_episodes_go_by_metadata_and_not_by_conversation_id():
    rows = [("5", 2, 1, "g2", "Yes."), ("4", 2, 0, "h0", "Two?"), ("3", 1, 0, "h0", "One?")]
    lines = [
        {"id": i, "conversation_id": "3", "speaker": s, "text": t, "meta": {"episode": e, "order": o}}
        for i, e, o, s, t in rows
    ]
    members = {
        "utterances.jsonl": "\n".join(map(json.dumps, lines)),
        "conversations.json": json.dumps({"3": {"meta": {"title": "First"}}, "4": {"meta": {"title": "Second"}}}),
        "speakers.json": json.dumps(
            {"h0": {"meta": {"name": "ann lee", "type": "host"}}, "g2": {"meta": {"name": "BO PARK"}}}
        ),
    }
    turns = convert(write("c.zip", zipped(members)))
    assert [(t["title"], t["speaker"], t["role"]) for t in turns] == [
        ("Second", "Ann Lee", "host"),
        ("Second", "Bo Park", "guest"),
        ("First", "Ann Lee", "host"),
    ]


def test_a_large_array_streams_across_reads():
    episodes = [{"id": n, "speaker": ["Ann", "Bo"], "utt": ["x" * 40_000 + "?", str(n)]} for n in range(150)]
    assert [turn["text"] for turn in convert(write("big.json", json.dumps(episodes)))[1::2]] == [
        str(n) for n in range(150)
    ]


@pytest.mark.parametrize(
    ("text", "speakers"),
    [
        ("I: Why?\nP1: Money.\nI: How?", ["I", "P1"]),
        ("Q1: Why?\nA1: Money.\nQ2: How?", ["Q", "A"]),
        ("Q. Why?\nA. Money.\nQ. How?", ["Q", "A"]),
        ("Jane Roy: Why?\nbob's iPhone: Money.\nJane Roy: How?", ["Jane Roy", "bob's iPhone"]),
        ("Jane Roy: Why?\n+1 555 123 4567: Money.\nJane Roy: How?", ["Jane Roy", "+1 555 123 4567"]),
        (
            "[Jane Roy] 10:02:11\nWhy?\n[Bob] 10:02:15\nMoney. #00:00:03-4#\n[Jane Roy] 10:02:19\nHow?",
            ["Jane Roy", "Bob"],
        ),
    ],
)
@pytest.mark.parametrize(
    "header",
    [
        "Participant ID: P01\nDate: 5 March 2024\nLocation: Leeds\nInterviewer: Jane Smith\n\n",
        "---\ntitle: Talk\ndate: 2024-03-05\n---\n",
        "Weekly call\nTue, Mar 05, 2024 10:02AM • 45:12\nAnn Wu joined the meeting\n",
    ],
)
def test_typed_transcripts_under_their_headers(header, text, speakers):
    turns = convert(write("a.txt", header + text))
    assert said(turns) == list(zip([*speakers, speakers[0]], ["Why?", "Money.", "How?"], strict=True))
    assert (turns[0]["role"], turns[0]["date"]) == ("host", "2024-03-05")


def test_milliseconds_and_timecodes():
    segments = [{"speaker": "A", "text": "Why?", "start": 1200, "end": 2400}]
    assert convert(write("a.json", json.dumps({"utterances": segments})))[0]["end"] == 2.4
    assert convert(write("a.csv", "Speaker Name,Start Time,Text\nAnn,00:01:02:12,Why?"))[0]["start"] == 62


def test_markdown_keeps_its_words_and_loses_its_markup():
    text = "**Ann:** I *did* read [the report](https://example.org/?id=3).\n\n**Bob:** 2 * 3 is my_file <b>, \\*so\\*."
    assert said(convert(write("a.md", text))) == [
        ("Ann", "I did read the report."),
        ("Bob", "2 * 3 is my_file <b>, *so*."),
    ]
