import random
from dataclasses import replace

import numpy as np
import pytest

from mediadialog.linking import ascent
from mediadialog.linking.config import LinkerConfig
from mediadialog.linking.prior import Prior
from mediadialog.retrieval.links import Candidate
from mediadialog.workspace.compute import ComputeConfig
from tests.tiny import dialog

TOPICS = ["water", "money", "school", "people", "city", "year", "night", "house", "work", "time", "state", "road"]
TITLES = [f"about {topic}" for topic in TOPICS]


def corpus(sizes):
    """The host keeps to one topic, which only one candidate names, and retrieval never ranks that one first."""
    draw, episodes, candidates, truth = random.Random(0), {}, {}, {}
    for split, size in sizes.items():
        for number in range(size):
            name = f"{split}{number}"
            truth[name], *others = draw.sample(range(len(TOPICS)), 6)
            others.insert(draw.randint(1, 5), truth[name])
            candidates[name] = others
            episodes.setdefault(split, []).append(dialog(name, [f"{TOPICS[truth[name]]}?", "yes"] * 4 + ["bye"]))
    return episodes, candidates, truth


def run(models, folder, episodes, candidates, *, prior=None, own=None, **settings):
    # One turn of history, the guest's, so that the host's earlier words do not give the topic away.
    defaults = {
        "links": "retrieved",
        "base": models.gpt2,
        "history": 1,
        "layers": 2,
        "width": 64,
        "epochs": 3,
        "rounds": 3,
        "sample": 3,
    }
    config = LinkerConfig(**defaults | {"learning_rate": 0.003, "tokens_per_step": 400, "precision": "fp32"} | settings)
    return ascent.Ascent(
        episodes=episodes,
        candidates=candidates,
        titles=TITLES,
        keep=3,
        config=config,
        compute=ComputeConfig(),
        checkpoints=folder,
        prior=prior,
        own=own or {},
    ).run()


def test_the_linker_recovers_the_explaining_document_and_beats_retrieval(models, tmp_path):
    episodes, candidates, truth = corpus({"train": 300, "dev": 30, "test": 30})
    links, _, summary = run(models, tmp_path / "linked", episodes, candidates)
    *_, fixed = run(models, tmp_path / "fixed", episodes, candidates, reassign=False)
    assert sum(links[episode.id][0] == truth[episode.id] for episode in episodes["train"]) >= 0.9 * 300
    assert summary["test_perplexity"] < 0.8 * fixed["test_perplexity"]
    assert summary["rounds"][0]["churn"] > 0.5


@pytest.mark.parametrize(("links", "leaks"), [("retrieved", False), ("retrieved-oracle", True)])
def test_only_the_oracle_reads_a_held_out_dialogs_targets(models, tmp_path, links, leaks):
    episodes, candidates, _ = corpus({"train": 60, "dev": 8, "test": 8})

    def edited(episode):
        return replace(
            episode, turns=[turn._replace(text="road road") if n >= 4 else turn for n, turn in enumerate(episode.turns)]
        )

    changed = episodes | {split: [edited(episode) for episode in episodes[split]] for split in ("dev", "test")}
    before, control, summary = run(models, tmp_path / "a", episodes, candidates, links=links, rounds=1, epochs=1)
    after, *_ = run(models, tmp_path / "b", changed, candidates, links=links, rounds=1, epochs=1)
    assert (before != after) == leaks == ("control_perplexity" in summary) == bool(control)
    assert all(len(chosen) == 3 and not {*chosen} & {*candidates[episode]} for episode, chosen in control.items())


def test_it_resumes_at_a_round(models, tmp_path, monkeypatch, capsys):
    episodes, candidates, _ = corpus({"train": 40, "dev": 6, "test": 6})
    unbroken, train = run(models, tmp_path / "a", episodes, candidates, epochs=1), ascent.train

    def dying(model, examples, dev, config, *arguments, **options):
        if config.seed == 2:
            raise KeyboardInterrupt
        return train(model, examples, dev, config, *arguments, **options)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):  # noqa: PT012
        patch.setattr(ascent, "train", dying)
        run(models, tmp_path / "b", episodes, candidates, epochs=1)
    assert run(models, tmp_path / "b", episodes, candidates, epochs=1) == unbroken
    assert "Resuming after round 1" in capsys.readouterr().err


PRETRAINED = {"model": "pretrained", "history": "dialog", "epochs": 1, "rounds": 2, "links": "retrieved-oracle"}


def prior_of(candidates, scores):
    """All the documents are of one day."""
    scored = {e: [Candidate(n, scores(e, n), 0) for n in found] for e, found in candidates.items()}
    return Prior(candidates=scored, recency=0, days=np.zeros(len(TITLES), np.int32), same_day=True)


def test_a_linker_that_cannot_read_keeps_what_retrieval_is_sure_of_and_reports_it(models, tmp_path):
    episodes, candidates, truth = corpus({"train": 20, "dev": 10, "test": 10})
    prior = prior_of(candidates, lambda episode, number: 100 if number == truth[episode] else 1)
    own = {episode: [number] for episode, number in truth.items() if episode != "dev0"}
    links, control, summary = run(models, tmp_path, episodes, candidates, prior=prior, own=own, **PRETRAINED)
    assert ({episode: found[0] for episode, found in links.items()}, control) == (truth, {})
    held = np.mean([truth[e.id] in candidates[e.id][:3] for e in episodes["dev"][1:]])
    assert summary["own_story"]["retrieved"]["dev"] == {"dialogs": 9, "first": 0, "in_five": held}
    assert summary["own_story"]["linked"]["test"] == {"dialogs": 10, "first": 1, "in_five": 1}
    assert [outcome["own_first"] for outcome in summary["rounds"]] == [1, 1]


def test_a_pretrained_linker_reads_no_target_and_no_right_answer(models, tmp_path):
    episodes, candidates, truth = corpus({"train": 20, "dev": 5, "test": 5})
    changed = {
        split: [replace(e, turns=[*e.turns[:4], *(t._replace(text="road") for t in e.turns[4:])]) for e in some]
        for split, some in episodes.items()
    }
    settings = PRETRAINED | {"prior": prior_of(candidates, lambda *_: 1)}
    before = run(models, tmp_path / "a", episodes, candidates, **settings)
    after = run(models, tmp_path / "b", changed, candidates, own={e: [n] for e, n in truth.items()}, **settings)
    assert before.links == after.links != {episode: found[:3] for episode, found in candidates.items()}
    assert before.summary["curve"] == after.summary["curve"]


def test_the_prior_follows_the_ages_of_the_documents_that_explain_the_dialogs():
    days, pool = np.arange(100, dtype=np.int32), [99, 60, 5]
    found = {"e": [Candidate(number, 1.0, 100 - number) for number in pool]}
    prior = Prior(candidates=found, recency=0, days=days, same_day=False)
    newest, oldest = (prior.estimate({"e": pool}, {"e": np.array(losses)}) for losses in ([0, 50, 50], [50, 50, 0]))
    assert (newest, oldest) == (1, 0)


def test_dialogs_with_one_candidate_or_none_need_no_reading(models, tmp_path):
    episodes, candidates, _ = corpus({"train": 6, "dev": 2, "test": 2})
    few = {episode: found[:1] for episode, found in candidates.items() if not episode.endswith("0")}
    linked = run(models, tmp_path, episodes, few, prior=prior_of(few, lambda *_: 1), **PRETRAINED)
    assert linked.links == few | {"train0": [], "dev0": [], "test0": []}
