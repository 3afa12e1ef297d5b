"""Perplexity across corpora (arXiv paper, Table 2). Roles play no part: every turn but the first is a target."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from mediadialog.corpus.records import Episode, Split
from mediadialog.corpus.splits import stable_fraction
from mediadialog.corpus.store import read_episodes
from mediadialog.evaluation.harness import score_targets
from mediadialog.evaluation.likelihood import LIKELIHOOD
from mediadialog.generation.config import CrossDomainConfig
from mediadialog.generation.dialogs import Dialog
from mediadialog.generation.fitting import fit_generator
from mediadialog.statistics.bootstrap import Estimate, estimate, resampled_statistics
from mediadialog.workspace.compute import ComputeConfig


def _dialogs(episodes: Iterable[Episode], most_turns: int | None) -> list[Dialog]:
    """Whole dialogs, until there are `most_turns`."""
    dialogs, turns = [], 0
    for episode in sorted(episodes, key=lambda episode: stable_fraction("limit", episode.id)):
        if len(episode.turns) > 1 and (most_turns is None or turns < most_turns):
            dialogs.append(Dialog(id=episode.id, turns=episode.turns, targets=range(1, len(episode.turns))))
            turns += len(episode.turns)
    return dialogs


def compare_domains(
    corpora: Mapping[str, Path], config: CrossDomainConfig, compute: ComputeConfig, *, checkpoints: Path
) -> dict[str, Estimate]:
    """Tunes one model on one of the stored `corpora`, or on none, and scores it on the test split of each."""

    def part(corpus: str | None, split: Split) -> list[Dialog]:
        limit = config.most_turns and (config.most_turns if split == "train" else max(1, config.most_turns // 3))
        return _dialogs(read_episodes(corpora[corpus], split=split), limit) if corpus else []

    tuning = config if config.tuned_on else config.model_copy(update={"epochs": 0})
    generator, _ = fit_generator(
        part(config.tuned_on, "train"), part(config.tuned_on, "dev"), tuning, compute, checkpoints=checkpoints
    )
    generator.prepare_for_inference()
    scores = {corpus: score_targets(generator, part(corpus, "test"), compute) for corpus in corpora}
    return {corpus: estimate(resampled_statistics(table, LIKELIHOOD)["perplexity"]) for corpus, table in scores.items()}
