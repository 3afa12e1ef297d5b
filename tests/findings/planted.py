"""A corpus whose truth is written in its text, and a labeller that errs on it in a known way."""

import csv
import datetime
from pathlib import Path

import numpy as np
import polars as pl

from mediadialog import analyze
from mediadialog.corpus.records import Episode, Turn
from mediadialog.corpus.store import write_episodes
from mediadialog.discourse.labeller import Labeller
from mediadialog.ingest.parsing import write_speakers
from mediadialog.ingest.speakers.table import SpeakerTable

COMBATIVE = {"Red": 0.5, "Blue": 0.1}


def write_corpus(folder):
    """Red has a fifth of the episodes. Combative questions are dodged more often, and a dodge is mostly followed up."""
    random, episodes = np.random.default_rng(0), []
    for episode in range(150):
        party, turns, dodged = "Blue" if episode % 5 else "Red", [], False
        for turn in range(16):
            asks, combative = random.random() < 0.8, random.random() < COMBATIVE[party]
            follows = random.random() < (0.8 if dodged else 0.2)
            dodged = asks and random.random() < (0.6 if combative else 0.2)
            words = {"asks": asks, "combative": combative, "follow_up": follows, party: True}
            words |= {"polar": random.random() < 0.2 + 0.004 * episode, "money": random.random() < 0.3}
            said = " ".join(word for word, holds in words.items() if holds)
            turns.append(Turn("Host", "host", f"And what is it, {episode} {turn} {said} there?"))
            turns.append(Turn("Guest", "guest", f"I think that you have {'dodged' if dodged else 'it'} {episode}."))
        date = datetime.date(1990 + episode // 5, 6, 15)
        spelling = party.lower() if episode == 1 else party
        episodes.append(Episode(id=f"e{episode}", date=date, turns=turns, metadata={"party": spelling}))
    folder.mkdir()
    write_episodes(folder, episodes)
    write_speakers(folder, SpeakerTable())
    return folder


def says(word, column="question"):
    return pl.col(column).str.contains(f" {word} ", literal=True)


def plant_labeller(monkeypatch):
    """It calls a third of Blue's mild questions combative, misses a third of Red's combative ones, and no more."""
    read = []

    def label_with_states(self, exchanges):
        read.append(len(exchanges))
        slips = pl.col("question").str.extract(r"\d+ (\d+)").cast(int) % 3 == 1
        combative = pl.when(slips).then(says("Blue")).otherwise(says("combative"))
        found = {name: says(name) for name in ("asks", "polar", "subjective", "combative", "follow_up")}
        found |= {"combative": combative, "answered": ~says("dodged", "answer"), "unanswered": says("dodged", "answer")}
        labels = exchanges.select(
            **{name: found[name] for name in list(found)[:5]},
            answered=found["answered"].replace_strict({True: "yes", False: "no"}),
            **{f"{name}_probability": 0.02 + 0.96 * holds for name, holds in found.items()},
        )
        noise = np.random.default_rng(0).random((len(exchanges), 8))
        return labels, np.hstack([noise, exchanges.select(says("money"))]).astype(np.float32)

    monkeypatch.setattr(Labeller, "label_with_states", label_with_states)
    monkeypatch.setattr(Labeller, "label", lambda self, exchanges: label_with_states(self, exchanges)[0])
    return read


def truly_labelled(sheet, *own):
    asks = says("asks")
    truths = {name: says(name) for name in ("polar", "combative", "follow_up", *own)}
    truths |= {
        "answered": ~says("dodged", "answer"),
        "followed_up": says("asks", "next_turn") & says("follow_up", "next_turn"),
    }
    words = {True: "yes", False: "no"}
    return sheet.with_columns(
        asks=asks.replace_strict(words), **{n: pl.when(asks).then(t.replace_strict(words)) for n, t in truths.items()}
    )


def write_sample(corpus, rows=400, *own, path="sheet.csv", **options):
    truly_labelled(analyze(**corpus, draw=rows, **options).sheet, *own).write_csv(path)
    return path


def read_rows(path):
    return list(csv.DictReader(Path(path).read_text("utf-8-sig").splitlines()))


def share_of(analysis, attribute, group="all"):
    (row,) = [row for row in analysis.estimates if (row["attribute"], row["group"]) == (attribute, group)]
    return row
