from pathlib import Path

import polars as pl
import pytest

from mediadialog import analyze
from mediadialog.ingest.reading import Reading
from mediadialog.workspace import kept


@pytest.fixture
def folder(sample):
    Path("in").mkdir()
    for episode in sample[:2]:
        Path(f"in/{episode.id}.txt").write_text("\n".join(f"{turn.speaker}: {turn.text}" for turn in episode.turns))
    Path("in/new.txt").write_text("Host: Why now?\nRoy: It is time.\nHost: Is it safe?\nRoy: It is.")
    return "in"


def test_only_what_changed_is_labelled_again(folder, labelled_batches):
    first = analyze(folder)
    assert analyze(folder, by=["episode"]).questions.equals(first.questions)
    assert labelled_batches == [first.totals["host_turns"]]
    Path("in/new.txt").write_text("Host: Why now?\nRoy: It is time.\nHost: Is it safe?\nRoy: It is not.")
    analyze(folder)
    assert labelled_batches[1:] == [1]


def test_kept_labels_equal_fresh_ones_and_hold_no_text(folder):
    fresh = analyze(folder, cache=False)
    assert not Path("cache").exists()
    assert analyze(folder).to_dict() == analyze(folder).to_dict() == fresh.to_dict()
    kept = [pl.read_parquet(part) for part in Path("cache").rglob("*.parquet")]
    assert {name for part in kept for name in part.select(pl.col(pl.String)).columns} == {"answered"}


def test_a_damaged_or_unwritable_cache_costs_only_time(folder, labelled_batches, monkeypatch, capsys):
    first = analyze(folder)
    for part in Path("cache").rglob("*.parquet"):
        part.write_bytes(part.read_bytes()[:100])
    assert analyze(folder).estimates == first.estimates
    monkeypatch.setenv("MEDIADIALOG_CACHE", "in/new.txt/cache")
    assert analyze(folder).estimates == first.estimates
    assert "could not be kept" in capsys.readouterr().err


def test_a_large_collection_is_read_again_only_when_a_file_or_an_option_changes(folder, monkeypatch):
    readings, read = [], Reading.episodes
    monkeypatch.setattr(kept, "LEAST_BYTES", 0)
    monkeypatch.setattr(Reading, "episodes", lambda *given, **named: readings.append(1) or read(*given, **named))
    Path("in/bad.json").write_text("{")
    first = analyze(folder, types=False)
    assert (analyze(folder, types=False).to_dict(), len(readings)) == (first.to_dict(), 1)
    assert first.left_out == {"files that could not be read": 1}
    Path("in/new.txt").write_text(Path("in/new.txt").read_text().replace("Why", "How"))
    assert "How now?" in analyze(folder, types=False).questions["question"]
    for kind in ("clip", "caller"):
        analyze(folder, types=False, without=[kind])
    assert (len(readings), len(list(Path("cache/analyses/corpora").iterdir()))) == (4, 3)
