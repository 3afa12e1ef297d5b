import gzip
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mediadialog import MediaDialogError, convert
from tests.ingest.test_formats import FORMATS, write, zipped
from tests.tiny import cli

GOOD = "Ann: Why?\nBo: Because."
TALK = [("Ann Lee", "Why is that?"), ("Bo Park", "Because it is."), ("Ann Lee", "Thanks.")]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("prose.txt", "Just some words.\nAnd more.", "names no speakers"),
        ("empty.txt", "", "is empty"),
        ("binary.txt", bytes(range(256)) * 20, "binary"),
        ("cut.json", '[{"id": 1, "utt": ["a"], "speaker": ["b"]}, {"id"', "truncated"),
        ("cut.json.gz", gzip.compress(b"[]" * 999)[:-12], "truncated"),
        ("cut.vtt", "WEBVTT\n\n00:01.000 --> 00:02.000\nAnn: Hi\n\n00:02.000 --", "truncated"),
        ("cut.csv", 'speaker,text\nAnn,"Hello, and', "truncated"),
        ("cut.docx", FORMATS["teams.docx"](TALK)[:500], "truncated"),
        ("deep.json", "[" * 100_000, "nests"),
        ("columns.csv", "person_a,words\nAnn,Hi", "no column for speaker"),
        ("ragged.csv", "speaker,text\nAnn,Hello, there", "line 2 has 3 cells"),
        ("date.csv", "speaker,text,date\nAnn,Hi,01/02/2020", "day/month or month/day"),
        ("escape.zip", zipped({"../evil.txt": GOOD}), "outside the archive"),
        (
            "nested.zip",
            zipped({"a.zip": zipped({"b.zip": zipped({"c.zip": zipped({"d.txt": GOOD})})})}),
            "archives nest",
        ),
        ("huge.txt.gz", gzip.compress(b"a" * (65 << 20), 1), "over the limit"),
        ("whisper.json", '{"segments": [{"text": "Hello"}]}', "diarization"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 20 else "",
)
def test_the_message_names_the_file_and_the_cause(name, content, cause):
    with pytest.raises(MediaDialogError, match=cause) as caught:
        convert(write(name, content))
    assert name in str(caught.value)


@pytest.mark.parametrize("name", FORMATS)
@given(data=st.data())
def test_damage_never_crashes_a_reader(name, data):
    content = FORMATS[name](TALK)
    content = content if isinstance(content, bytes) else content.encode()
    start = data.draw(st.integers(0, 1000)) * len(content) // 1000  # an archive's length varies with the clock
    damaged = (
        content[:start]
        + data.draw(st.binary(max_size=3))
        + content[start + data.draw(st.sampled_from([0, 1, 9, 10**6])) :]
    )
    with suppress(MediaDialogError):
        assert all(turn["text"] and turn["speaker"] for turn in convert(write(name, damaged)))


def test_in_a_folder_a_bad_file_is_listed_and_the_rest_are_read():
    Path("in").mkdir()
    write("in/good.txt", GOOD)
    write("in/bad.txt", b"\0\1\2\xff" * 50)
    write("in/good.mp4", b"\0")
    done = cli("convert", "in")
    assert "recordings and pictures passed over: 1" in done.stderr
    assert len(done.stdout.splitlines()) == 2
    assert "Not read: in/bad.txt is binary" in done.stderr


def test_bad_input_exits_2_with_no_traceback_and_keeps_the_old_output():
    write("out.csv", "precious")
    done = cli("convert", write("a.txt", "no speakers"), "-o", "out.csv", status=2)
    assert done.stderr.count("\n") == 1
    assert Path("out.csv").read_text() == "precious"


def test_an_output_never_replaces_an_input_or_a_folder():
    write("a.csv", FORMATS["comma.csv"](TALK))
    Path("mine").mkdir()
    write("mine/thesis.tex", "x")
    with pytest.raises(MediaDialogError, match="overwrite an input"):
        convert("a.csv", "a.csv")
    with pytest.raises(MediaDialogError, match="is a folder"):
        convert("a.csv", "mine", to="convokit")
