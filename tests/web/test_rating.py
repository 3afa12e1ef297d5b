"""Rating, on made-up results, so that no pipeline need run."""

import tarfile
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st
from playwright.sync_api import expect

import mediadialog
from mediadialog.corpus.store import write_episodes
from mediadialog.judgements import items
from mediadialog.judgements.blinding import blind_pairs
from mediadialog.judgements.exports import read_export
from mediadialog.judgements.summary import summarize_ratings
from mediadialog.retrieval.links import Link, write_links
from mediadialog.web.desk import Desk, Judgement, Sitting
from mediadialog.web.workspace_study import WorkspaceStudy
from mediadialog.workspace.paths import Workspace
from mediadialog.workspace.tables import write_table
from tests.tiny import ROOT, dialog, scope_of
from tests.web import talks
from tests.web.labelling import answer, begin

DIALOGS = [dialog(f"d{d}", [f"Turn {t} of {d}." for t in range(20)], split="test") for d in range(6)]
TIE, RELEVANT = dict.fromkeys(("history", "fluency", "engagement"), "tie"), {"relevance": "highly relevant"}


def write_results(root):
    """The two sources of links agree on every other dialog."""
    targets = [(each, turn) for each in DIALOGS for turn in range(4, 18, 2)]
    for folder in ("split", "retrieved", "linked/causal", "results/generators/base", "results/generators/plain"):
        (root / "data" / folder).mkdir(parents=True)
    write_episodes(root / "data/split", DIALOGS)
    for name in ("base", "plain"):
        replies = {
            "episode": [each.id for each, _ in targets],
            "turn": [turn for _, turn in targets],
            "reply": [f"Reply {len(name)} at {turn} of {each.id}?" for each, turn in targets],
            "gold": [each.turns[turn].text for each, turn in targets],
            "history": [[t.text for t in each.turns[max(0, turn - 5) : turn]] for each, turn in targets],
            "grounding": [[] for _ in targets],
        }
        write_table(root / "data/results/generators" / name / "replies.parquet", replies)
    for source in ("retrieved", "linked/causal"):
        links = {e.id: [Link("", source * (n % 2), "Text.", "2020-01-01", None)] for n, e in enumerate(DIALOGS)}
        write_links(root / "data" / source, links, {"protocol": "causal"})
    return root


@pytest.fixture
def root(tmp_path):
    return write_results(mediadialog.init(tmp_path / "w", transcripts=[talks.write(tmp_path / "talks")]))


def desk_of(root):
    return Desk(WorkspaceStudy(Workspace(root)))


def rate(root, *of, judge="a", most=99):
    """Returns the items rated. Each call is a new start of the app."""
    desk, sitting, rated = desk_of(root), Sitting(task="pair" if of[1:] else "link", judge=judge, of=of), []
    while len(rated) < most and (item := desk.offer(sitting))["item"]:
        desk.record(Judgement(item=item["item"], judge=judge, answers=TIE if of[1:] else RELEVANT))
        rated.append(item)
    return rated


def is_blind(pairs, candidates=list):
    met = Counter(text for pair in pairs for text in (*pair["history"], *candidates(pair["turns"])))
    return all(met[text] == 1 for pair in pairs for text in candidates(pair["turns"]))


def link_scores(root):
    return {row["source"]: row["items"] for row in summarize_ratings(scope_of(root))["links"]}


def test_a_real_turn_that_is_rated_is_in_no_other_items_history(root):
    rated = rate(root, "plain", "gold")
    assert is_blind(rated)
    assert len(rated) >= 2 * len(DIALOGS)
    assert [item["key"] for item in rate(root, "gold", "plain", judge="b")] == [item["key"] for item in rated]


def test_without_gold_no_item_is_withheld(root):
    assert len(rate(root, "plain", "base")) == 42


def test_a_second_comparison_repeats_no_turn_even_of_an_item_left_unrated(root):
    first = rate(root, "plain", "gold", most=4)
    left = desk_of(root).offer(Sitting(task="pair", judge="a", of=("plain", "gold")))
    second, third = rate(root, "base", "gold"), rate(root, "base", "plain")
    assert second
    assert third
    assert is_blind([*first, left, *second, *third])
    assert [item["key"] for item in rate(root, "plain", "gold")] == [left["key"]]


def test_any_way_through_the_comparisons_is_blind(root):
    comparisons = [("plain", "gold"), ("base", "gold"), ("base", "plain")]
    queues = [{str(pair): pair for pair in items.pairs(scope_of(root), names)} for names in comparisons]

    @given(st.lists(st.sampled_from(range(3)), max_size=30))
    def check(choices):
        seen = {}
        for choice in choices:
            seen |= [(key, pair) for key, pair in blind_pairs(queues[choice], seen).items() if key not in seen][:1]
        assert is_blind(seen.values(), dict.values)

    check()


def test_links_that_nobody_rated_get_no_score_from_those_that_they_share(root):
    rate(root, "retrieved")
    assert link_scores(root) == {"retrieved": 6}
    rate(root, "linked/causal", most=2)
    assert link_scores(root) == {"retrieved": 6, "linked/causal": 2}


@pytest.mark.parametrize("sources", [["retrieved"], ["linked/causal"], ["retrieved", "linked/causal"]])
def test_link_ratings_that_name_no_source_count_for_those_that_were_rated(root, sources):
    archive = desk_of(root).study.archive
    for link in (link for source in sources for link in items.links(scope_of(root), source)):
        del link["source"], link["speakers"]
        archive.store.record(archive.store.show("link", link, "a"), "a", RELEVANT)
    assert rate(root, sources[0]) == []
    assert link_scores(root) == dict.fromkeys(sources, 6)


def test_the_releases_ratings_are_counted_and_can_be_changed(tmp_path):
    with tarfile.open(ROOT / "tests/released/format-1.tar.xz") as released:
        released.extractall(root := tmp_path / "old", filter="tar")
    mediadialog.attach(workspace=root)
    desk = desk_of(root)
    for task, of, answers in (
        ("pair", ("mine", "gold"), TIE | {"grounding": "tie"}),
        ("link", ("retrieved",), RELEVANT),
    ):
        (listed,) = desk.listing(sitting := Sitting(task=task, judge="a", of=of))
        item = desk.offer(sitting.model_copy(update={"key": listed["key"]}))
        assert (item["done"], item["item"], bool(item["speakers"])) == (1, listed["key"], True)
        desk.record(Judgement(item=item["item"], judge="a", answers=answers))
        assert [row["answers"] for row in desk.listing(sitting)] == [answers]
    summary = summarize_ratings(scope_of(root))
    assert (len(summary["comparisons"]), summary["links"][0]["shares"], summary["outdated"]) == (4, [0, 0, 1], 0)


def test_the_page_names_the_speakers_and_files_a_rating_under_the_systems_in_sight(root, start, visit):
    with start(root) as server:
        begin(page := visit(server), "a", "/rate")
        for line in page.locator(".history p").all_text_contents():
            assert line.startswith(("Ann Lee (host): ", "Bo Park (guest): ")[int(line.split()[-3]) % 2])
        answer(page, "111")
        page.locator("[name=of]").first.select_option("gold")
        expect(page.locator("#error")).to_contain_text("two different")
        expect(page.locator("#judgement")).to_be_hidden()
        page.locator("[name=of]").first.select_option("base")
        expect(page.locator("#status")).to_contain_text("0 of")
        answer(page, "111")
        filed = [set(row["turns"]) for row in read_export(root / "data/ratings/pairs.jsonl")]
        assert filed == [{"plain", "gold"}, {"base", "gold"}]
        rate(root, "base", "gold")
        page.reload()
        expect(page.locator("#status")).to_contain_text("would not be blind")
        page.select_option("[name=task]", "link")
        expect(page.locator(".history p").first).to_contain_text("Ann Lee (host): Turn 0")
