"""The assignment phase: which documents best explain a dialog's turns."""

from collections.abc import Mapping, Sequence
from typing import Literal

import numpy as np

from mediadialog.corpus.records import Episode
from mediadialog.corpus.targets import opening_turns, target_turns
from mediadialog.generation.dialogs import Dialog
from mediadialog.generation.generator import Generator
from mediadialog.workspace.compute import ComputeConfig

# Document numbers for each episode, best first.
Ranking = dict[str, list[int]]
Evidence = Literal["targets", "opening"]

_DIALOGS_AT_ONCE = 1024


def draw_pool(
    incumbents: Sequence[int], candidates: Sequence[int], size: int, random: np.random.Generator
) -> list[int]:
    """The incumbents, and `size` other candidates. Retrieval's order is the prior, so early ones come up more."""
    others = [(rank, number) for rank, number in enumerate(candidates) if number not in incumbents]
    if len(others) > size:
        prior = np.array([1 / (rank + 1) for rank, _ in others])
        others = [
            others[index] for index in sorted(random.choice(len(others), size, replace=False, p=prior / prior.sum()))
        ]
    return [*incumbents, *(number for _, number in others)]


def document_losses(
    linker: Generator,
    episodes: Sequence[Episode],
    pools: Mapping[str, Sequence[int]],
    titles: Sequence[str],
    evidence: Evidence,
    compute: ComputeConfig,
) -> dict[str, np.ndarray]:
    """For each episode, its loss given each document of its pool alone."""
    losses: dict[str, np.ndarray] = {}
    for first in range(0, len(episodes), _DIALOGS_AT_ONCE):
        group = episodes[first : first + _DIALOGS_AT_ONCE]
        trials = []
        for episode in group:
            turns = episode.turns if evidence == "targets" else opening_turns(episode.turns)
            targets = target_turns(turns) if evidence == "targets" else range(len(turns))
            trials += [
                Dialog(id=episode.id, turns=turns, targets=targets, grounding=[titles[n]]) for n in pools[episode.id]
            ]
        scores = linker.score(linker.encoder.encode(trials), compute)
        owners = np.repeat(np.arange(len(trials)), [len(trial.targets) for trial in trials]).astype(int)
        totals = np.bincount(owners, scores, len(trials))
        bounds = np.cumsum([len(pools[episode.id]) for episode in group])[:-1]
        losses.update(zip((episode.id for episode in group), np.split(totals, bounds), strict=True))
    return losses


def best_of(pools: Mapping[str, Sequence[int]], losses: Mapping[str, np.ndarray], keep: int) -> Ranking:
    """A tie goes to the incumbent."""
    return {
        episode: [pools[episode][index] for index in np.argsort(found, kind="stable")[:keep]]
        for episode, found in losses.items()
    }
