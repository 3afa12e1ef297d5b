"""Host matching (arXiv paper, section 4.1): among up to ten hosts, is a turn likeliest under the one who said it?"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from mediadialog.corpus.splits import stable_fraction
from mediadialog.generation.dialogs import Dialog
from mediadialog.generation.encoding import FIRST_HOST, UNKNOWN_HOST
from mediadialog.generation.generator import Generator
from mediadialog.workspace.compute import ComputeConfig

HOSTS = 10


def rank_scores(losses: NDArray[np.float64]) -> dict[str, NDArray[np.float64]]:
    """From [turns, hosts] with the true host first. A tie gets what a random order would give on average."""
    better, tied = (losses < losses[:, :1]).sum(axis=1), (losses == losses[:, :1]).sum(axis=1)
    harmonic = np.concatenate([[0], np.cumsum(1 / np.arange(1, losses.shape[1] + 1))])
    return {"first": (better == 0) / tied, "reciprocal_rank": (harmonic[better + tied] - harmonic[better]) / tied}


def losses_by_host(generator: Generator, dialogs: Sequence[Dialog], compute: ComputeConfig) -> NDArray[np.float64]:
    """[targets, hosts]. Each rival replaces the true host throughout the history too."""
    encoded = generator.encoder.encode(dialogs)
    sequences, speakers = encoded.sequences, encoded.sequences.tokens["speakers"]
    known = range(FIRST_HOST, FIRST_HOST + len(generator.encoder.hosts))
    rivals = np.zeros((len(sequences), max(0, min(HOSTS, len(known)) - 1)), dtype=speakers.dtype)
    for target in encoded.targets:
        true = speakers[sequences.offsets[target.sequence] + target.start - 1]
        others = sorted(
            (host for host in known if host != true), key=lambda host: stable_fraction(target.episode, host)
        )
        rivals[target.sequence] = others[: rivals.shape[1]]
    columns = [
        speakers,
        *(np.where(speakers >= UNKNOWN_HOST, rival.repeat(sequences.lengths), speakers) for rival in rivals.T),
    ]
    swapped = (
        replace(encoded, sequences=replace(sequences, tokens={**sequences.tokens, "speakers": column}))
        for column in columns
    )
    return np.column_stack([generator.score(version, compute) for version in swapped])


def match_hosts(
    generator: Generator,
    dialogs: Sequence[Dialog],
    replies: Mapping[tuple[str, int], str],
    learned: Collection[str],
    compute: ComputeConfig,
) -> pa.Table:
    """On the hosts' real turns, and as in the paper on turns that the model wrote for the true host.

    Only the `learned` hosts have an embedding to be told by. Every row ranks their turns, among as many of them.
    """
    hosts = min(HOSTS, len(learned))
    dialogs = [
        replace(dialog, targets=targets)
        for dialog in dialogs
        if hosts > 1 and (targets := [turn for turn in dialog.targets if dialog.turns[turn].speaker in learned])
    ]
    rewritten = [
        replace(
            dialog,
            turns=[*dialog.turns[:turn], dialog.turns[turn]._replace(text=replies[dialog.id, turn])],
            targets=[turn],
        )
        for dialog in dialogs
        for turn in dialog.targets
    ]
    columns = {"episode": pa.array([dialog.id for dialog in rewritten], pa.string()), "turns": np.ones(len(rewritten))}
    for name, versions in (("gold", dialogs), ("generated", rewritten)):
        # Every host gives a speaker-blind model the same input, and so the same loss.
        tied = np.zeros((len(rewritten), hosts))
        losses = losses_by_host(generator, versions, compute) if generator.config.speakers and versions else tied
        columns |= {f"{name}_{score}": values for score, values in rank_scores(losses).items()}
    return pa.table(columns)
