import datetime
import json
import math
import random
import re
import ssl
from collections import Counter

import numpy as np
import psutil
import pytest
import trustme
from opensearchpy import helpers

from mediadialog import MediaDialogError
from mediadialog.corpus.records import Article
from mediadialog.corpus.store import write_articles, write_episodes
from mediadialog.retrieval import embedded
from mediadialog.retrieval.candidates import make_queries
from mediadialog.retrieval.config import RetrievalConfig
from mediadialog.retrieval.connection import connect
from mediadialog.retrieval.days import day_of
from mediadialog.retrieval.documents import Documents
from mediadialog.retrieval.engines import build_index, open_index
from mediadialog.retrieval.links import make_links, readable_text
from mediadialog.retrieval.search import Query
from mediadialog.retrieval.server import data_folder, local_server
from mediadialog.workspace.outputs import remove
from tests.loopback import serve
from tests.tiny import dialog

DAY = datetime.date(2020, 6, 1)


def indexed(folder, articles, episodes=(), **settings):
    folder.mkdir(exist_ok=True)
    write_articles(folder / "articles.parquet", articles)
    write_episodes(folder, episodes)
    config = RetrievalConfig(**settings)
    build_index(folder, folder, folder, config, owner=folder)
    documents = Documents(folder / "documents.parquet")
    return documents, lambda: open_index(folder, documents, config, owner=folder)


def random_corpus():
    draw = random.Random(0)
    words, weights = [f"w{n}" for n in range(400)], [1 / (n + 1) for n in range(400)]
    texts = [" ".join(draw.choices(words, weights, k=draw.randint(5, 38))) for _ in range(400)]
    articles = [Article(f"{n:03}", "", text, DAY + datetime.timedelta(n)) for n, text in enumerate(texts[:300])]
    return articles, [
        Query(text + " (w1 OR:* w2", seen := draw.randint(0, 300), draw.sample(range(300), 30), day_of(DAY) + seen)
        for text in texts[300:]
    ]


def plain_scores(articles, query, scoring):
    bags = [Counter(article.text.split()) for article in articles]
    holding, mean = Counter(term for bag in bags for term in bag), np.mean([bag.total() for bag in bags])

    def weight(term, bag):
        if scoring == "tfidf":
            return (math.log((len(bags) + 1) / (holding[term] + 1)) + 1) * math.sqrt(bag[term] / bag.total())
        rarity = math.log(1 + (len(bags) - holding[term] + 0.5) / (holding[term] + 0.5))
        return rarity * bag[term] / (bag[term] + 1.2 * (0.25 + 0.75 * bag.total() / mean))

    terms = re.findall(r"w\d+", query.text)
    return {
        n: sum(weight(t, bags[n]) for t in terms if t in bags[n])
        for n in range(query.visible)
        if n not in query.excluded
    }


def assert_ranks_as_the_formula(index, articles, queries, scoring):
    for query, *found in zip(queries, index.search(queries, 10), index.search(queries, 10, 0.3), strict=True):
        plain = plain_scores(articles, query, scoring)
        fresh = {n: score / (1 + abs(query.day - day_of(articles[n].date))) ** 0.3 for n, score in plain.items()}
        for expected, hits in zip((plain, fresh), found, strict=True):
            best = sorted(filter(None, expected.values()), reverse=True)[:10]
            assert [expected[number] for number in hits.documents] == pytest.approx(best, rel=1e-4)


@pytest.mark.parametrize("scoring", ["bm25", "tfidf"])
def test_the_embedded_index_matches_the_formula(tmp_path, scoring, monkeypatch):
    monkeypatch.setattr(embedded, "BLOCK", 64)
    monkeypatch.setattr(embedded, "_QUERY_CHUNK", 40)
    articles, queries = random_corpus()
    with indexed(tmp_path, articles, scoring=scoring)[1]() as index:
        assert_ranks_as_the_formula(index, articles, queries, scoring)
        assert_ranks_as_the_formula(index, articles, [*queries[:2], Query("", 300)], scoring)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    owner = tmp_path_factory.mktemp("server")
    with local_server(owner) as url:
        (java,) = [child for child in psutil.Process().children(recursive=True) if child.name() == "java"]
        yield url
    assert not java.is_running()
    remove(data_folder(owner))


@pytest.fixture
def client(server):
    with connect(server) as client:
        yield client
        client.indices.delete(index="mediadialog-*")


@pytest.mark.parametrize("scoring", ["bm25", "tfidf"])
def test_opensearch_matches_the_formula_and_rebuilds_a_lost_index(tmp_path, server, client, scoring):
    articles, queries = random_corpus()
    _, opened = indexed(tmp_path, articles, engine=server, scoring=scoring)
    (name,) = client.indices.get(index="mediadialog-*")
    client.indices.delete(index=name)
    client.index(index=name, id=0, body={"terms": "a late write, which makes a stock index", "number": 0})
    with opened() as index:
        assert_ranks_as_the_formula(index, articles, [*queries, Query("", 300)], scoring)
        assert len(index.search([Query(" ".join(f"w{n}" for n in range(5000)), 300)], 10)[0].documents) == 10


def test_two_workspaces_fill_one_index_at_once(tmp_path, server, client, monkeypatch):
    (articles, queries), bulk, indexes = random_corpus(), helpers.bulk, []

    def overtaken_bulk(connection, actions, **options):
        monkeypatch.setattr(helpers, "bulk", bulk)
        actions = list(actions)
        bulk(connection, actions[:100], **options)
        indexes.append(client.cat.indices(index="mediadialog-*", h="uuid"))
        indexed(tmp_path / "second", articles, engine=server)
        indexes.append(client.cat.indices(index="mediadialog-*", h="uuid"))
        bulk(connection, actions[100:], **options)

    monkeypatch.setattr(helpers, "bulk", overtaken_bulk)
    with indexed(tmp_path / "first", articles, engine=server)[1]() as index:
        assert_ranks_as_the_formula(index, articles, queries, "bm25")
    assert indexes[0] == indexes[1] != ""


@pytest.mark.parametrize(("status", "passing"), [(401, False), (403, False), (400, False), (429, True), (500, True)])
@pytest.mark.parametrize("failing", ["request", "document"])
def test_only_a_failure_that_may_pass_is_tried_again(status, passing, failing):
    outcome = json.dumps({"errors": True, "items": [{"index": {"status": status, "error": {"reason": "no"}}}]})
    with serve() as site:
        site.pages["/_bulk"] = [
            (status if failing == "request" else 200, {"Content-Type": "application/json"}, outcome)
        ]
        with pytest.raises(MediaDialogError) as failure, connect(site.url) as client:
            helpers.bulk(client, [{"_index": "a", "number": 0}])
    assert (failure.value.passing, len(site.requests)) == (passing, 1)
    assert ("OPENSEARCH_PASSWORD" in str(failure.value)) == (status in (401, 403))


def test_tls_is_verified_and_credentials_come_from_the_environment(tmp_path, monkeypatch):
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    monkeypatch.setenv("OPENSEARCH_USERNAME", "me")
    monkeypatch.setenv("OPENSEARCH_PASSWORD", "pw")
    with serve(context) as site:
        site.pages["/"] = [(200, {"Content-Type": "application/json"}, "{}")]
        with pytest.raises(MediaDialogError, match="CERTIFICATE_VERIFY_FAILED") as failure, connect(site.url) as client:
            client.info()
        assert not failure.value.passing
        monkeypatch.setenv("OPENSEARCH_CA_FILE", str(tmp_path / "ca.pem"))
        with connect(site.url) as client:
            client.info()
        assert [headers["Authorization"] for _, _, headers in site.requests] == ["Basic bWU6cHc="]


def test_the_date_and_own_story_rules_apply_before_the_cut(tmp_path):
    opening = [
        "The harbour bridge closed after rust was found in its cables.",
        "Engineers expect the harbour repairs to take several years.",
        "Go on.",
    ]
    episode = dialog(
        "e", [*opening, "Yes.", "Ferries?", "Ferries.", "Bye."], date=DAY, url="https://example.org/2020/06/01/555555/a"
    )
    before, strong = DAY - datetime.timedelta(1), "harbour bridge rust cables engineers"
    articles = [
        Article("weak", "Bridge", "bridge opens", before),
        Article("own page", "", strong, before, "https://example.org/transcripts/555555"),
        Article("own words", "", " ".join(opening).upper(), before),
        Article("same day", "", strong, DAY),
        Article("later", "", strong, DAY + datetime.timedelta(1)),
        Article("later topic", "", "ferries", before),
    ]
    documents, opened = indexed(tmp_path, articles)

    def found(episode, protocol, limit):
        with opened() as index:
            (hits,) = index.search(
                make_queries([episode], [readable_text(episode, protocol)], documents, protocol), limit
            )
        return set(documents.catalog["id"].gather(hits.documents))

    assert found(episode, "causal", 1) == found(episode, "causal", 50) == {"weak"}
    assert found(episode, "oracle", 50) == {article.id for article in articles} - {"later"}
    episode.date = None
    assert not found(episode, "causal", 50)


def test_without_articles_the_documents_are_training_episodes(tmp_path):
    episodes = [dialog(split, ["About bridges."], date=DAY, split=split) for split in ("train", "dev", "test")]
    assert indexed(tmp_path, [], episodes)[0].catalog["id"].to_list() == ["train"]


def test_a_link_carries_its_best_passage(tmp_path):
    filler = "Nothing much happened in the town that day at all. " * 6
    documents, _ = indexed(tmp_path, [Article("a", "Title", f"{filler}The harbour cables rusted. {filler}", DAY)])
    assert make_links(documents.path, [[0]], ["harbour cables"])[0][0].passage.startswith("The harbour cables")
