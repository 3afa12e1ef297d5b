import datetime
import json
import re
from collections import Counter
from pathlib import Path
from types import SimpleNamespace

import pytest

from mediadialog import MediaDialogError, check
from mediadialog.corpus.config import SplitConfig
from mediadialog.corpus.splits import assign_split, split_corpus
from mediadialog.corpus.store import read_episodes, write_episodes
from mediadialog.ingest.parsing import parse_corpus
from mediadialog.ingest.reading import Reading
from mediadialog.quality.config import ValidationConfig
from mediadialog.stages import validate
from mediadialog.workspace.paths import Workspace
from mediadialog.workspace.tables import read_table
from tests.tiny import SAMPLE, cli


@pytest.fixture
def faulty():
    episodes = json.loads((SAMPLE / "transcripts" / "morning-ledger.json").read_text())
    episodes[0]["utt"][2] = " "
    for key in ("utt", "speaker"):
        episodes[1][key].insert(0, episodes[1][key][0])
    episodes[2]["utt"][1] += " UNIDENTIFIED WOMAN: Can I come in here?"
    episodes[3]["speaker"] = ["AL ROY"] * len(episodes[3]["utt"])
    episodes[4]["date"], episodes[5]["date"] = "2019-02-30", "2999-01-01"
    episodes[6]["utt"][3] = "\ufffd" * 30
    episodes.append(
        episodes[7] | {"id": "rerun", "date": "2024-01-01", "utt": ["Here is an old one.", *episodes[7]["utt"][1:]]}
    )
    episodes.append({"id": "broken", "utt": ["a"], "speaker": []})
    Path("faulty.json").write_text(json.dumps(episodes))
    Path("articles.csv").write_text("Headline,Date,Body\nA,2020-01-02,x\nA,2020-01-02,x\n,2020-01-02,y\nB,,z\n")
    return [episode["id"] for episode in episodes]


def test_the_sample_is_clean():
    assert check(SAMPLE / "transcripts", articles=SAMPLE / "articles", max_share=0).passed


def test_each_fault_is_found_with_its_reason_and_fails_the_gate(faulty):
    done = cli("check", "faulty.json", "--json", "--docs", "docs", status=1)
    verdict = json.loads(done.stdout)
    assert {(row["record"], row["reason"]) for row in verdict["quarantined"] + verdict["repaired"]} == {
        (faulty[0], "empty turn"),
        (faulty[1], "duplicate turn"),
        (faulty[2], "missed speaker label"),
        (faulty[3], "no host"),
        (faulty[4], "impossible date"),
        (faulty[5], "impossible date"),
        (faulty[6], "garbled text"),
        ("rerun", "near-duplicate episode"),
        ("broken", "malformed record"),
    }
    assert (verdict["tables"]["turns"]["passed"], verdict["tables"]["episodes"]["passed"]) == (True, False)
    assert Path("docs/index.html").exists()


def test_data_docs_fail_when_faults_pass_the_limit_only_together():
    rows = [f"{n},{'Al Roy' if n == 0 else 'HOST'},Say {n}?,{2999 if n == 1 else 2020}-01-02" for n in range(10)]
    rows = [*rows, "<script>x</script>,Al Roy,Alone.,2020-01-02"]
    Path("a.csv").write_text("\n".join(["episode,speaker,text,date", *rows]))
    episodes = check("a.csv", max_share=0.2, docs="docs").tables["episodes"]
    assert max(episodes.reasons.values()) / episodes.records < episodes.limit
    page = Path("docs/index.html").read_text()
    assert "The data failed its quality gate" in page
    assert "3 of 11 episodes (27.3%) are faulty" in page
    assert "host values must never be null" in page
    assert "&lt;script&gt;x" in page
    assert not re.search(r"<script|https?:", page)
    check("a.csv", max_share=0.3, docs="docs")
    assert "The data passed its quality gate" in Path("docs/index.html").read_text()


def test_data_docs_replace_no_other_page():
    Path("index.html").write_text("<title>My site</title>")
    with pytest.raises(MediaDialogError, match="another page"):
        check(SAMPLE / "transcripts", docs=".")


@pytest.mark.parametrize("name", ["study [2024]", "x$y"])
def test_validate_sets_quarantined_records_aside_in_a_workspace_of_any_name(faulty, tmp_path, name):
    workspace = Workspace(tmp_path / name)
    parsed, valid = workspace.data / "parsed", workspace.data / "valid"
    parsed.mkdir(parents=True)
    parse_corpus(Reading(), [Path("faulty.json")], [Path("articles.csv")], parsed)
    lenient = ValidationConfig(episodes=1, articles=1)
    validate.run(workspace, SimpleNamespace(validation=lenient, split=SplitConfig()))
    assert (workspace.reports / "quality" / "index.html").exists()
    assert set(faulty) - {episode.id for episode in read_episodes(valid)} == {*faulty[3:7], "rerun", "broken"}
    assert read_table(valid / "articles.parquet")["title"].to_pylist() == ["A"]


def test_hundreds_of_faults_are_all_listed():
    Path("a.csv").write_text("episode,speaker,text\n" + "".join(f"{n},Ann,Alone.\n" for n in range(700)))
    assert len(check("a.csv").findings) == 700


def test_the_hash_split_is_80_10_10():
    counts = Counter(assign_split(str(n), None, None, SplitConfig()) for n in range(10_000))
    assert [counts[split] / 10_000 for split in ("train", "dev", "test")] == pytest.approx([0.8, 0.1, 0.1], abs=0.015)


def test_a_released_split_and_a_split_by_date():
    assert {assign_split(str(n), None, "dev", SplitConfig()) for n in range(20)} == {"dev"}
    config = SplitConfig(method="date", dev_from="2020-01-01", test_from="2021-01-01")
    assert [assign_split("a", datetime.date(year, 1, 1), "dev", config) for year in (2019, 2020, 2021)] == [
        "train",
        "dev",
        "test",
    ]


def split(episodes, folder, **settings):
    (folder / "out").mkdir(parents=True)
    write_episodes(folder, episodes)
    split_corpus(folder, folder / "out", SplitConfig(**settings))
    return {episode.id: episode for episode in read_episodes(folder / "out")}


def test_adding_episodes_moves_none(sample, tmp_path):
    before, after = split(sample[:45], tmp_path / "a"), split(sample, tmp_path / "b")
    assert len(before) < len(after)
    assert all(after[name].split == episode.split for name, episode in before.items())


def test_multi_party_episodes_are_only_ever_trained_on(sample, tmp_path):
    assert all(episode.two_party for episode in split(sample, tmp_path / "a").values())
    assert {e.split for e in split(sample, tmp_path / "b", multi_party=True).values() if not e.two_party} == {"train"}


def test_too_few_episodes_are_explained(sample, tmp_path):
    with pytest.raises(MediaDialogError, match="No dialog falls in"):
        split(sample[:1], tmp_path)
