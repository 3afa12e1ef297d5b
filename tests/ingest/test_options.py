"""Dates, metadata, encodings, columns and frames."""

import csv
import os
from pathlib import Path

import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from mediadialog import MediaDialogError, check, convert
from mediadialog.corpus.store import read_casts, read_episodes, read_metadata
from mediadialog.ingest.config import CorpusConfig
from mediadialog.ingest.options import ReadingOptions
from mediadialog.ingest.parsing import stored_corpus
from mediadialog.ingest.readers import arrow_rows, files, turn_tables
from mediadialog.ingest.reading import Reading
from mediadialog.ingest.sources import copy_local
from mediadialog.workspace.settings import parse_settings
from tests.ingest.test_formats import said, table, write
from tests.tiny import cli

GOOD = "Ann: Why?\nBo: Because."


def folder(contents):
    for name, text in contents.items():
        Path("in", name).parent.mkdir(parents=True, exist_ok=True)
        write(f"in/{name}", text)
    return "in"


def by_episode(key, *arguments, **options):
    return {turn["episode"]: turn.get(key) for turn in convert(*arguments, **options)}


@pytest.mark.parametrize(
    ("name", "header"),
    [
        ("2021-03-14 talk.txt", ""),
        ("GMT20210314-090000_Recording.txt", ""),
        ("talk-march-14-2021.txt", ""),
        ("talk_03-14-2021.txt", ""),
        ("2021_03_14/talk.txt", ""),
        ("2020-01-01.txt", "RADIO INTERVIEW, 14TH MARCH, 2021\n"),
        ("a.txt", "On March 2, 2021, she sat down with us. The interview aired Sunday, March 14, 2021.\n"),
    ],
)
def test_dates_in_names_and_headers(name, header):
    assert convert(folder({name: header + GOOD}))[0]["date"] == "2021-03-14"


def test_a_folder_settles_the_order_of_day_and_month():
    dated = {f"{name}.txt": f"Date: {date}\n{GOOD}" for name, date in {"a": "01/02/2020", "b": "25/02/2020"}.items()}
    assert by_episode("date", folder(dated)) == {"a": "2020-02-01", "b": "2020-02-25"}
    with pytest.raises(MediaDialogError, match=r"a\.txt.*--date-order"):
        convert("in/a.txt")
    write("in/b.txt", GOOD)
    assert by_episode("date", "in") == {"b": None}
    assert by_episode("date", "in", date_order="mdy") == {"a": "2020-01-02", "b": None}


def test_an_ambiguous_date_is_settled_by_the_text_or_else_not_guessed():
    assert convert(write("a.txt", f"Date: 01/02/2020\n1 February 2020\n{GOOD}"))[0]["date"] == "2020-02-01"
    assert "date" not in convert(write("01-02-2020.txt", GOOD))[0]


def test_metadata_among_the_transcripts_is_joined_and_the_users_own_has_the_last_word():
    listed = "File;Date;Party\na.txt;25/02/2020;Green\nsub/b;01/02/2020;Blue\n"
    folder({"a.txt": f"Date: 01/02/2019\n{GOOD}", "sub/b.txt": GOOD, "c.txt": GOOD, "metadata.csv": listed})
    assert by_episode("date", "in") == {"a": "2020-02-25", "c": None, "sub/b": "2020-02-01"}
    write("in/mine.csv", "episode,party,Seat Held\na,Red,yes\n")
    with stored_corpus(reading := Reading(metadata="in/mine.csv"), "in") as corpus:
        assert read_metadata(corpus).to_pydict() == {
            "episode": ["a", "c", "sub/b"],
            "party": ["Red", None, "Blue"],
            "seat_held": ["yes", None, None],
        }
    assert not reading.ledger.findings
    convert("in", "out.csv", metadata="in/mine.csv")
    assert next(csv.DictReader(Path("out.csv").read_text().splitlines()))["party"] == "Red"


@pytest.mark.parametrize(
    ("listed", "cause"),
    [("file,party\nz.txt,Red", "No row"), ("file,party\na,Red\na,Blue", "twice"), ("party\nRed", "no column for file")],
)
def test_metadata_that_cannot_be_joined(listed, cause):
    with pytest.raises(MediaDialogError, match=cause):
        convert(write("a.txt", GOOD), metadata=write("m.csv", listed))


def test_a_corpus_of_format_1_has_no_metadata_casts_or_seconds():
    with stored_corpus(Reading(), write("a.txt", GOOD)) as corpus:
        for name, added in {"episodes": ["metadata", "cast"], "turns": ["seconds"]}.items():
            pq.write_table(pq.read_table(corpus / f"{name}.parquet").drop(added), corpus / f"{name}.parquet")
        assert (read_metadata(corpus).to_pydict(), read_casts(corpus)) == ({"episode": ["a"]}, {})
        assert [(turn.text, turn.seconds) for turn in next(read_episodes(corpus)).turns] == [
            ("Why?", None),
            ("Because.", None),
        ]


def test_silence_is_not_spoken_and_a_shared_cue_is_divided():
    cues = [
        "00:00.000 --> 00:02.000\nAnn: So.",
        "00:30.000 --> 00:33.000\nAnn: Why?",
        "00:40.000 --> 00:44.000\nBo: Rust.\nCy: Salt.",
    ]
    write("a.vtt", "WEBVTT\n\n" + "\n\n".join(cues))
    with stored_corpus(Reading(), "a.vtt") as corpus:
        assert [turn.seconds for turn in next(Reading().episodes(corpus)).turns] == [5, 2, 2]


@pytest.mark.parametrize("suffix", ["txt", "csv"])
def test_encodings(suffix):
    text = "speaker,text\nZoë,Is the café’s crème good?\nBo,Yes."
    for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp1252"):
        assert said(convert(write(f"a.{suffix}", text.encode(encoding))))[0] == ("Zoë", "Is the café’s crème good?")
    stray, russian = text.encode() + b" It\x92s fine.", "speaker,text\nАнна,Почему закрыто?".encode("cp1251")
    for content, encoding, name in ((stray, "utf-8", "Zoë"), (russian, "cp1251", "Анна")):
        with pytest.raises(MediaDialogError, match=r"garbled, as at line 2.*--encoding"):
            convert(write(f"a.{suffix}", content))
        assert convert(f"a.{suffix}", encoding=encoding)[0]["speaker"] == name


def test_a_name_that_is_not_utf_8_is_read_stored_and_printed():
    folder({"good.txt": GOOD, os.fsdecode(b"caf\xe9.txt"): GOOD, os.fsdecode(b"bad\xff.txt"): ""})
    done = cli("convert", "in", "-o", "out.parquet")
    assert "bad\\xff.txt is empty" in done.stderr
    assert set(pq.read_table("out.parquet")["episode"].to_pylist()) == {"good", "caf\\xe9"}


def test_links_do_not_read_a_transcript_twice():
    folder({"b.txt": GOOD})
    Path("in/latest").symlink_to(".")
    Path("in/a.txt").symlink_to("b.txt")
    assert [turn["episode"] for turn in convert("in")] == ["b", "b"]
    copy_local(Path("in"), Path("copy"))
    assert [path.name for path in Path("copy").iterdir()] == ["b.txt"]


def test_the_pipeline_takes_every_option():
    assert CorpusConfig.model_fields.keys() == ReadingOptions.__annotations__.keys()
    config = parse_settings(CorpusConfig, {"metadata": "m.csv", "without": ["clip"], "date_order": None})
    assert config.options(Path("root")) == {
        "speakers": Path("root/data/speakers.csv"),
        "metadata": Path("root/m.csv"),
        "without": ["clip"],
    }
    with pytest.raises(MediaDialogError, match="date_order"):
        parse_settings(CorpusConfig, {"date_order": "ymd"})


def test_the_users_own_columns():
    write("a.csv", "name,Wer,Was\nx,Ann,Why?\nx,Bo,Because.")
    with pytest.raises(MediaDialogError, match="--text-column"):
        convert("a.csv")
    assert said(convert("a.csv", speaker_column="wer", text_column="Was")) == [("Ann", "Why?"), ("Bo", "Because.")]


@pytest.mark.parametrize("library", [pd, pl])
def test_a_frame_reads_as_its_file_does(library):
    columns = {"episode": [1, 1, 2, 2], "Speaker": ["Ann", "Bo"] * 2, "text": ["Why?", "So."] * 2}
    frame = library.DataFrame(columns | {"party": ["Red", "Red", "Blue", None], "score": [1, 2, 3, 4]})
    (frame.write_csv if library is pl else lambda name: frame.to_csv(name, index=False))("a.csv")
    assert convert(frame) == convert("a.csv")
    assert (by_episode("party", frame), by_episode("score", frame)) == (
        {"1": "Red", "2": "Blue"},
        {"1": None, "2": None},
    )
    assert check(frame).tables["turns"].records == 4


def test_a_table_too_large_to_hold_is_streamed(monkeypatch):
    monkeypatch.setattr(files, "_OPENING", 100)
    monkeypatch.setattr(turn_tables, "_ROWS_IN_MEMORY", 7)
    lines = [(n % 3, "AB"[n // 3 % 2], f"café {n}") for n in range(60)]
    turns = convert(write("a.csv", table(lines, header=("episode", "speaker", "text"))))
    assert [turn["text"] for turn in turns] == [text for *_, text in sorted(lines, key=lambda line: line[0])]


def test_parquet_is_limited_by_what_it_unpacks_to(monkeypatch):
    monkeypatch.setattr(arrow_rows, "LARGEST_TABLE", 1 << 20)
    pq.write_table(pa.table({"speaker": ["Ann"] * 5000, "text": ["word " * 200] * 5000}), "a.parquet")
    with pytest.raises(MediaDialogError, match="over the limit"):
        convert("a.parquet")


@pytest.mark.parametrize("form", ["[{0}, {1}]", "{0}\n{1}"])
def test_json_is_limited_in_depth_all_the_way_and_may_hold_nan(form):
    first = '{"speaker": "Ann", "score": NaN, "text": "%s"}' % ("word " * 20_000)
    assert len(convert(write("a.json", form.format(first, '{"speaker": "Bo", "text": "No."}')))) == 2
    with pytest.raises(MediaDialogError, match=r"record 2.* nests over 64"):
        convert(write("a.json", form.format(first, '{"x": ' + "[" * 70 + "]" * 70 + "}")))


def test_a_mistyped_option_is_refused():
    with pytest.raises(TypeError, match="host"):
        convert(write("a.txt", GOOD), host="Ann")
    with pytest.raises(MediaDialogError, match="no encoding 'utf-9'"):
        convert("a.txt", encoding="utf-9")
