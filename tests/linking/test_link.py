import json
import zlib
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from typer.testing import CliRunner

from mediadialog import MediaDialogError, link
from mediadialog.cli.app import app
from mediadialog.linking import collection, meaning
from mediadialog.workspace import kept

TALK = [
    "The harbour bridge closed on Monday after inspectors found rust in its cables. Maya Okafor has been on the quay.",
    "The cables of the harbour bridge are sixty years old, and the rust has eaten a third of them.",
    "How long will the bridge stay closed?",
    "Inspectors say that new cables will take two years, so the harbour ferry is running again.",
]
STORY = {"title": "Rust In Cables Closes Harbour Bridge", "date": "2020-06-01", "url": "https://example.org/bridge"}
OTHERS = [
    {"title": title, "date": f"2020-05-{day}"}
    for day, title in enumerate(["Violinist Wins Prize", "Wheat Prices Climb", "Senate Debates Budget"], 29)
]


def bag_of_words(_, texts):
    vectors = {text: np.full(512, 1e-3, np.float32) for text in texts}
    for text, vector in vectors.items():
        vector[[zlib.crc32(word.strip(".,?").encode()) % 512 for word in text.lower().split() if len(word) > 3]] = 1
    return {text: vector / np.linalg.norm(vector) for text, vector in vectors.items()}


@pytest.fixture(autouse=True)
def _tiny_encoder(models, monkeypatch, tmp_path):
    monkeypatch.setattr(meaning, "ENCODER", models.bert)
    monkeypatch.setenv("MEDIADIALOG_CACHE", str(tmp_path / "cache"))


@pytest.fixture
def linked(monkeypatch):
    """The shipped weights on vectors that mean something, as a tiny model's do not."""
    monkeypatch.setattr(meaning.Meaning, "vectors", bag_of_words)

    def run(articles, *, count=5, **heading):
        episode = {"id": "e", "date": "2020-06-01", "utt": TALK, "speaker": ["ANN LEE, HOST", "MAYA OKAFOR"] * 2}
        Path("talk.json").write_text(json.dumps([episode | heading]))
        if articles is not None:
            pl.DataFrame(articles).write_csv("articles.csv")
        return link("talk.json", "articles.csv", count=count)

    return run


def test_the_story_comes_first_and_an_absent_one_leaves_the_probability_unspent(linked):
    first, *rest = linked([*OTHERS, STORY], count=3)
    assert first == STORY | {"episode": "e", "rank": 1, "probability": first["probability"]}
    assert [found["rank"] for found in rest] == [2, 3]
    assert 0.9 < first["probability"] <= 1 - sum(found["probability"] for found in rest) + 1e-3
    assert sum(found["probability"] for found in linked(OTHERS)) < 0.1


def test_the_command_prints_a_line_a_link(linked):
    expected = linked([*OTHERS, STORY], count=2)
    printed = CliRunner().invoke(app, ["link", "talk.json", "--articles", "articles.csv", "--count", "2"]).stdout
    assert list(map(json.loads, printed.splitlines())) == expected


def test_articles_are_admitted_up_to_the_day_after_and_recent_ones_preferred(linked, capsys):
    copies = [STORY | {"date": date} for date in ("2019-06-01", "2020-06-02", "2020-06-03")]
    assert [found["date"] for found in linked(copies)] == ["2020-06-02", "2019-06-01"]
    assert linked(copies[2:]) == []
    assert "older than every article, left out: 1" in capsys.readouterr().err


@pytest.mark.parametrize(("episode_date", "undated"), [(None, 0), ("2020-06-01", 1), ("2020-06-01", 4), (None, 4)])
def test_either_side_may_be_undated(linked, episode_date, undated):
    rows = [STORY, *OTHERS]
    articles = [{"title": row["title"]} for row in rows[:undated]] + rows[undated:]
    first, *rest = linked(articles, date=episode_date)
    assert (first["title"], first["date"], len(rest)) == (STORY["title"], None if undated else STORY["date"], 3)
    assert first["probability"] > 0.5


def test_a_body_or_an_author_tells_two_of_one_title_apart(linked):
    twins = [{"title": "Traffic Update", "date": "2020-06-01", "url": url} for url in "ab"]
    bodies = ["Roadworks begin near the airport.", "Inspectors found rust in the cables of the harbour bridge."]
    assert linked([twin | {"text": body} for twin, body in zip(twins, bodies, strict=True)])[0]["url"] == "b"
    signed = [STORY | {"url": name, "author": name, "text": name[0]} for name in ("Tom Reyes", "Maya Okafor")]
    assert linked(signed)[0]["url"] == "Maya Okafor"


def test_an_author_of_everything_tells_nothing(linked):
    assert linked([row | {"byline": "Ann Lee"} for row in OTHERS]) == linked(OTHERS)


def test_only_the_turns_and_the_date_are_read_and_copies_count_once(linked):
    misled = linked([*OTHERS, STORY, STORY], title=OTHERS[0]["title"], url=STORY["url"], summary="Violinist")
    assert misled == linked([*OTHERS, STORY])


def test_the_index_is_kept_until_the_articles_change(linked, monkeypatch):
    built, build = [], collection.index_articles
    monkeypatch.setattr(kept, "LEAST_BYTES", 0)
    monkeypatch.setattr(collection, "index_articles", lambda *given: built.append(1) or build(*given))
    assert (linked(OTHERS), len(built)) == (linked(None), 1)
    assert (linked([*OTHERS, STORY])[0]["url"], len(built)) == (STORY["url"], 2)


@pytest.mark.parametrize(
    ("articles", "count", "message"),
    [
        ([{"name": "a"}], 5, "articles.csv has no column for title"),
        ([{"title": "", "date": "2020-01-01"}], 5, "No article was found in articles.csv"),
        ([{"title": "a", "date": "01/02/2020"}], 5, "--date-order"),
        (OTHERS, 0, "count must be from 1"),
    ],
)
def test_bad_input_is_named(linked, articles, count, message):
    with pytest.raises(MediaDialogError, match=message):
        linked(articles, count=count)


def test_a_texts_vector_does_not_depend_on_its_batch():
    encoder = meaning.Meaning()
    alone, together = encoder.vectors(["Yes."]), encoder.vectors(["Yes.", *TALK, ""])
    assert alone["Yes."] @ together["Yes."] == pytest.approx(1, abs=0.005)
    assert together["Yes."] @ together[TALK[0]] < 0.99
