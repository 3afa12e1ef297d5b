import random
from dataclasses import replace

import pytest

from mediadialog.linking import ascent
from mediadialog.linking.config import LinkerConfig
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


def run(models, folder, episodes, candidates, **settings):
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
    ).run()


def test_the_linker_recovers_the_explaining_document_and_beats_retrieval(models, tmp_path):
    episodes, candidates, truth = corpus({"train": 300, "dev": 30, "test": 30})
    links, summary = run(models, tmp_path / "linked", episodes, candidates)
    _, fixed = run(models, tmp_path / "fixed", episodes, candidates, reassign=False)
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
    before, summary = run(models, tmp_path / "a", episodes, candidates, links=links, rounds=1, epochs=1)
    after, _ = run(models, tmp_path / "b", changed, candidates, links=links, rounds=1, epochs=1)
    assert (before != after) == leaks == ("control_perplexity" in summary)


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
