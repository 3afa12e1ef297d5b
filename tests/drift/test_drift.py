import random
from dataclasses import replace

import pytest

from mediadialog.corpus.store import write_episodes
from mediadialog.discourse.labeller import Labeller
from mediadialog.drift.comparison import episode_features, measure_drift
from mediadialog.drift.config import DriftConfig

PLANTS = {
    "host": lambda turn: turn._replace(speaker="New Host") if turn.role == "host" else turn,
    "question_rate": lambda turn: turn._replace(text=f"{turn.text}?"),
    "text": lambda turn: turn._replace(text=turn.text.replace(" the ", " cricket ").replace(" a ", " wicket ")),
    None: lambda turn: turn,
}


@pytest.mark.parametrize("column", PLANTS)
def test_planted_drift_trips_the_check_and_clean_data_does_not(sample, tmp_path, column):
    episodes = random.Random(0).sample(sample, len(sample))
    old, new = (
        episodes[:41],
        [replace(episode, turns=list(map(PLANTS[column], episode.turns))) for episode in episodes[41:]],
    )
    write_episodes(tmp_path, old + new)
    labeller = Labeller()
    reference, current = (episode_features(tmp_path, [episode.id for episode in side], labeller) for side in (old, new))
    result = measure_drift(reference, current, DriftConfig(), tmp_path / "drift.html")
    assert result["columns"].keys() >= {"text", "host", "turns", "question_rate", "polar_share"}
    assert result["columns"][column]["drifted"] if column else not result["drifted"]
