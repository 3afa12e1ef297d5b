"""The assignment phase: which documents best explain a dialog's turns."""

import sys
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from mediadialog.corpus.records import Episode
from mediadialog.corpus.targets import opening_turns, target_turns
from mediadialog.generation.dialogs import Dialog
from mediadialog.generation.generator import Generator
from mediadialog.workspace.compute import ComputeConfig

# Document numbers for each episode, best first.
Ranking = dict[str, list[int]]
Losses = dict[str, np.ndarray]

_DIALOGS_AT_ONCE = 1024


def targets_of(episode: Episode) -> Dialog:
    return Dialog(id=episode.id, turns=episode.turns, targets=target_turns(episode.turns))


def opening_of(episode: Episode, words: int | None) -> Dialog:
    """The turns before any target, or their first `words`, to be scored in the targets' place."""
    turns, left = [], words or sys.maxsize
    for turn in opening_turns(episode.turns):
        if said := turn.text.split()[:left]:
            turns.append(turn._replace(text=" ".join(said)))
            left -= len(said)
    return Dialog(id=episode.id, turns=turns, targets=range(len(turns)))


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
    dialogs: Sequence[Dialog],
    pools: Mapping[str, Sequence[int]],
    titles: Sequence[str],
    compute: ComputeConfig,
) -> Losses:
    """For each dialog, its loss given each document of its pool alone."""
    losses: Losses = {}
    for first in range(0, len(dialogs), _DIALOGS_AT_ONCE):
        group = dialogs[first : first + _DIALOGS_AT_ONCE]
        trials = [replace(dialog, grounding=[titles[n]]) for dialog in group for n in pools[dialog.id]]
        scores = linker.score(linker.encoder.encode(trials), compute)
        owners = np.repeat(np.arange(len(trials)), [len(trial.targets) for trial in trials]).astype(int)
        totals = np.bincount(owners, scores, len(trials))
        bounds = np.cumsum([len(pools[dialog.id]) for dialog in group])[:-1]
        losses.update(zip((dialog.id for dialog in group), np.split(totals, bounds), strict=True))
    return losses


def best_of(pools: Mapping[str, Sequence[int]], losses: Losses, keep: int) -> Ranking:
    """A tie goes to the incumbent."""
    return {
        episode: [pools[episode][index] for index in np.argsort(found, kind="stable")[:keep]]
        for episode, found in losses.items()
    }
