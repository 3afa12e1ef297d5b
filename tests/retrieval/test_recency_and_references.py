import datetime
import random
from dataclasses import replace
from types import SimpleNamespace

import pytest

from mediadialog.corpus.records import Article
from mediadialog.corpus.store import write_articles, write_episodes
from mediadialog.retrieval.config import RetrievalConfig
from mediadialog.retrieval.links import read_links
from mediadialog.stages import index, retrieve
from mediadialog.workspace.paths import Workspace
from tests.tiny import dialog

DAY = datetime.date(2020, 1, 1)


def corpus(ages):
    """A dialog speaks of one article, some days old. Each has a twin from long ago, which words cannot tell from it."""
    draw, words = random.Random(0), [f"w{n}" for n in range(300)]
    titles = [" ".join(draw.sample(words, 5)) for _ in range(400)]
    articles = [
        Article(f"{kind}{n}", title, "", DAY + datetime.timedelta(n - back), f"https://example.org/{kind}{n}")
        for n, title in enumerate(titles)
        for kind, back in (("new", 0), ("old", 400))
    ]
    episodes = []
    for n in range(360, 400):
        turns = [titles[n - draw.choice(ages)], " ".join(draw.sample(words, 30)), *["Yes."] * 5]
        split = "train" if n < 390 else "test"
        episodes.append(dialog(f"e{n}", turns, date=DAY + datetime.timedelta(n), split=split))
    return articles, episodes


def retrieved(folder, articles, episodes, **settings):
    workspace, parameters = Workspace(folder), SimpleNamespace(retrieval=RetrievalConfig(**settings))
    for name in ("valid", "split"):
        (workspace.data / name).mkdir(parents=True)
    write_articles(workspace.data / "valid/articles.parquet", articles)
    write_episodes(workspace.data / "split", episodes)
    index.run(workspace, parameters)
    retrieve.run(workspace, parameters)
    sources = ("retrieved", "retrieved-oracle", "own-story", "unrelated")
    return {source: read_links(workspace.data / source) for source in sources}


def test_the_prior_is_as_strong_as_the_links_show(tmp_path):
    articles, episodes = corpus([1, 2, 3])
    news = retrieved(tmp_path / "news", articles, episodes)["retrieved"]
    history = retrieved(tmp_path / "history", *corpus(range(1, 360)))["retrieved"]
    paper = retrieved(tmp_path / "paper", articles, episodes, recency=0)["retrieved"]
    assert news.summary["recency"] > 0.3 > 0.15 > history.summary["recency"]
    for links, kind in ((news, "new"), (paper, "old")):
        assert {links.by_episode[episode.id][0].id[:3] for episode in episodes} == {kind}


def test_neither_held_out_dialogs_nor_right_answers_move_the_prior(tmp_path):
    articles, episodes = corpus([1, 2, 30])
    edited = [
        replace(e, url="https://example.org/old0") if e.split == "train" else replace(e, turns=episodes[0].turns)
        for e in episodes
    ]
    before, after = (retrieved(tmp_path / name, articles, e) for name, e in (("a", episodes), ("b", edited)))
    assert before["retrieved-oracle"].summary["recency"] == after["retrieved-oracle"].summary["recency"] > 0


@pytest.mark.parametrize("candidates", [20, 800])
def test_the_ceiling_is_the_own_headline_and_the_control_is_as_many_others(tmp_path, candidates):
    articles, episodes = corpus([1])
    episodes[0].url, episodes[1].title, episodes[2].date = "https://example.org/new360", "Its own title", None
    found = retrieved(tmp_path, articles, episodes, candidates=candidates)
    ceiling = {episode: [link.title for link in links] for episode, links in found["own-story"].by_episode.items()}
    assert ceiling == {"e360": [articles[720].title], "e361": ["Its own title"]}
    assert [found[source].summary["protocol"] for source in ("own-story", "unrelated")] == ["oracle", "causal"]
    for episode in episodes:
        related, control = (found[source].by_episode.get(episode.id, []) for source in ("retrieved", "unrelated"))
        assert len(control) == len(related) == (5 if episode.date else 0)
        assert not {link.id for link in control} & {link.id for link in related}
        assert all(link.date < str(episode.date) for link in control)
