"""Perplexity across corpora (arXiv paper, Table 2). Both speakers' turns are targets."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import pyarrow as pa

from mediadialog.corpus.records import Episode, Split
from mediadialog.corpus.splits import stable_fraction
from mediadialog.corpus.station_business import holds_station_business
from mediadialog.corpus.store import read_episodes
from mediadialog.evaluation.harness import score_targets
from mediadialog.evaluation.likelihood import overall
from mediadialog.generation.config import CrossDomainConfig
from mediadialog.generation.dialogs import Dialog
from mediadialog.generation.encoding import Encoder
from mediadialog.generation.fitting import fit_generator
from mediadialog.generation.generator import Generator
from mediadialog.workspace.compute import ComputeConfig


def _as_conversation(episode: Episode) -> Dialog:
    """Whoever speaks first is called the host. A role that a reader guessed would tell of later turns."""
    first = episode.turns[0].speaker
    turns = [turn._replace(role="host" if turn.speaker == first else "guest") for turn in episode.turns]
    targets = [index for index, turn in enumerate(turns) if index and not holds_station_business(turn.text)]
    return Dialog(id=episode.id, turns=turns, targets=targets)


def _dialogs(episodes: Iterable[Episode], most_turns: int | None) -> list[Dialog]:
    """Whole dialogs, until there are `most_turns`."""
    dialogs, turns = [], 0
    for episode in sorted(episodes, key=lambda episode: stable_fraction("limit", episode.id)):
        if len(episode.turns) > 1 and (most_turns is None or turns < most_turns):
            dialogs.append(_as_conversation(episode))
            turns += len(episode.turns)
    return dialogs


def compare_domains(
    corpora: Mapping[str, Path], config: CrossDomainConfig, compute: ComputeConfig, *, checkpoints: Path
) -> dict[str, pa.Table]:
    """Tunes one model on one of the stored `corpora`, or on none, and scores it on the test split of each."""

    def part(corpus: str, split: Split) -> list[Dialog]:
        limit = config.most_turns and (config.most_turns if split == "train" else max(1, config.most_turns // 3))
        return _dialogs(read_episodes(corpora[corpus], split=split), limit)

    if config.tuned_on:
        training, dev = part(config.tuned_on, "train"), part(config.tuned_on, "dev")
        generator, _ = fit_generator(training, dev, config, compute, checkpoints=checkpoints)
    else:
        generator = Generator.create(config)
    generator.prepare_for_inference()
    if not config.tuned_on and config.layout != "script":
        generator = _in_a_known_layout(generator, part(next(iter(corpora)), "dev"), compute)
    return {corpus: score_targets(generator, part(corpus, "test"), compute) for corpus in corpora}


def _in_a_known_layout(untuned: Generator, dev: Sequence[Dialog], compute: ComputeConfig) -> Generator:
    """Plain text, unless the base was pretrained in the row's layout, as DialoGPT was, and so does better in it."""
    plain = untuned.config.model_copy(update={"layout": "script"})
    versions = (replace(untuned, config=plain, encoder=Encoder(untuned.encoder.tokenizer, plain)), untuned)
    return min(versions, key=lambda version: overall("perplexity", score_targets(version, dev, compute)))
