"""Algorithm 1: learn with the current links, relink with what was learned, and stop when dev stops improving."""

import hashlib
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from mediadialog.corpus.draws import random_for
from mediadialog.corpus.records import Episode, Split
from mediadialog.generation.dialogs import Dialog
from mediadialog.generation.generator import Generator
from mediadialog.generation.model import GroundedModel
from mediadialog.linking.assignment import Losses, Ranking, best_of, document_losses, draw_pool, opening_of, targets_of
from mediadialog.linking.config import LinkerConfig
from mediadialog.linking.prior import Prior
from mediadialog.linking.records import AscentSummary
from mediadialog.linking.rounds import Rounds
from mediadialog.retrieval.own_story import OwnStories, OwnStory, own_story_found
from mediadialog.training.loop import mean_loss, train
from mediadialog.workspace.compute import ComputeConfig
from mediadialog.workspace.progress import note


class Linked(NamedTuple):
    """The best round's links. `control` is for test dialogs whose links were chosen on their targets."""

    links: Ranking
    control: Ranking
    summary: AscentSummary


@dataclass(frozen=True, kw_only=True)
class Ascent:
    """With no `prior` the likelihood alone decides, as in the paper. `own` is only ever reported."""

    episodes: Mapping[Split, Sequence[Episode]]
    candidates: Ranking
    titles: Sequence[str]
    keep: int
    config: LinkerConfig
    compute: ComputeConfig
    checkpoints: Path
    prior: Prior | None = None
    own: OwnStories = field(default_factory=dict)

    def run(self) -> Linked:
        config, linker = self.config, Generator.create(self.config)
        if isinstance(linker.model, GroundedModel):  # half of a small model's weights, and openings hold few words
            linker.model.lm.get_input_embeddings().requires_grad_(False)
        retrieved = {e.id: self.candidates.get(e.id, [])[: self.keep] for some in self.episodes.values() for e in some}
        rounds = Rounds.resume(self.checkpoints, self._identity(), retrieved, linker.model)
        while len(rounds.outcomes) < config.rounds and rounds.improving:
            self._round(linker, rounds)
        rounds.load_best(self.checkpoints, linker.model)
        links, control, tried = dict(rounds.links), Ranking(), config.sample * rounds.best
        if config.reassign:
            # Dev dialogs have had a sample in each round; test dialogs get as many candidates at once.
            pools = self._pools("test", links, "last", tried)
            links |= self._best(pools, self._losses(linker, "test", pools), rounds.outcomes[rounds.best - 1])
        summary: AscentSummary = {
            "protocol": "oracle" if config.oracle else "causal",
            "rounds": rounds.outcomes,
            "curve": rounds.curve,
            "best_round": rounds.best,
            "test_perplexity": self._perplexity(linker, "test", links),
        }
        if config.reassign and config.oracle and not config.opening_words:
            pools = {episode: self._unrelated(episode, len(pool)) for episode, pool in pools.items()}
            control = best_of(pools, self._losses(linker, "test", pools), self.keep)
            summary["control_perplexity"] = self._perplexity(linker, "test", control)
        if found := self._own_stories(retrieved):
            summary["own_story"] = {"retrieved": found, "linked": self._own_stories(links)}
        return Linked(links, control, summary)

    def _round(self, linker: Generator, rounds: Rounds) -> None:
        number, encode = len(rounds.outcomes) + 1, linker.encoder.encode
        examples = encode(self._training_dialogs(rounds.links, number)).sequences
        dev = encode(self._dialogs("dev", rounds.links)).sequences
        config = self.config.model_copy(update={"seed": self.config.seed + number})
        learned = train(linker.model, examples, dev, config, self.compute, checkpoints=self.checkpoints / "learning")
        links, outcome = dict(rounds.links), dict[str, float](round=number)
        for split in ("train", "dev") if config.reassign else ():
            pools = self._pools(split, links, number, config.sample)
            losses = self._losses(linker, split, pools)
            if self.prior and split == "train":
                outcome["recency"] = self.prior.estimate(pools, losses)
            links |= self._best(pools, losses, outcome)
        churn = float(np.mean([links[e.id][:1] != rounds.links[e.id][:1] for e in self.episodes["train"]]))
        outcome |= {"dev_perplexity": self._perplexity(linker, "dev", links), "churn": churn}
        if own := self._own_stories(links).get("dev"):
            outcome |= {"own_first": own["first"], "own_in_five": own["in_five"]}
        note(f"Round {number}: dev perplexity {outcome['dev_perplexity']:.2f}; {churn:.0%} of top links changed.")
        if all(outcome["dev_perplexity"] < earlier["dev_perplexity"] for earlier in rounds.outcomes):
            rounds.best, rounds.links = number, links
        rounds.outcomes.append(outcome)
        done = len(rounds.curve)
        rounds.curve += [
            {"epoch": done + point["epoch"], "dev_perplexity": math.exp(point["dev_loss"])} for point in learned.curve
        ]
        rounds.save(self.checkpoints, linker.model)

    def _explained(self, episode: Episode) -> Dialog:
        words = self.config.opening_words
        return opening_of(episode, words) if words else targets_of(episode)

    def _training_dialogs(self, links: Ranking, number: int) -> list[Dialog]:
        """Each target learns from one of its dialog's links, more often the first.

        With the first alone, a linker whose first links were all wrong would never learn to read a document. One
        that is pretrained can read already.
        """
        if self.config.model == "pretrained":
            return self._dialogs("train", links)
        dialogs = []
        for dialog in map(self._explained, self.episodes["train"]):
            linked, targets = links[dialog.id], dialog.targets
            weights = 1 / np.arange(1, max(len(linked), 1) + 1) ** min(number, 2)
            picks = random_for(self.config.seed, dialog.id, number).choice(
                len(weights), len(targets), p=weights / weights.sum()
            )
            for pick in np.unique(picks):
                own = [target for target, its in zip(targets, picks, strict=True) if its == pick]
                dialogs.append(replace(dialog, targets=own, grounding=[self.titles[linked[pick]]] if linked else []))
        return dialogs

    def _dialogs(self, split: Split, links: Ranking) -> list[Dialog]:
        dialogs = map(self._explained, self.episodes[split])
        return [replace(dialog, grounding=[self.titles[n] for n in links[dialog.id][:1]]) for dialog in dialogs]

    def _perplexity(self, linker: Generator, split: Split, links: Ranking) -> float:
        sequences = linker.encoder.encode(self._dialogs(split, links)).sequences
        return math.exp(mean_loss(linker.model, sequences, self.compute))

    def _pools(self, split: Split, links: Ranking, draw: object, size: int) -> Ranking:
        return {
            e.id: draw_pool(
                links[e.id], self.candidates.get(e.id, []), size, random_for(self.config.seed, e.id, draw, "pool")
            )
            for e in self.episodes[split]
        }

    def _losses(self, linker: Generator, split: Split, pools: Ranking) -> Losses:
        # Under the causal protocol a held-out dialog's targets have no say in its links.
        free = split == "train" or self.config.oracle
        dialogs = [
            self._explained(e) if free else opening_of(e, self.config.opening_words) for e in self.episodes[split]
        ]
        read = partial(document_losses, linker, dialogs, titles=self.titles, compute=self.compute)
        return self.prior.losses(pools, read) if self.prior else read(pools)

    def _best(self, pools: Ranking, losses: Losses, outcome: Mapping[str, float]) -> Ranking:
        if self.prior:
            losses = {e: -self.prior.posterior(e, pools[e], loss, outcome["recency"]) for e, loss in losses.items()}
        return best_of(pools, losses, self.keep)

    def _unrelated(self, episode: str, size: int) -> list[int]:
        related, total = set(self.candidates.get(episode, [])), len(self.titles)
        random = random_for(self.config.seed, episode, "control")
        drawn = random.choice(total, min(total, size + len(related)), replace=False)
        return [number for number in drawn.tolist() if number not in related][:size]

    def _own_stories(self, links: Ranking) -> dict[Split, OwnStory]:
        found = {split: own_story_found((e.id for e in some), links, self.own) for split, some in self.episodes.items()}
        return {split: shares for split, shares in found.items() if shares}

    def _identity(self) -> str:
        scored = self.prior.candidates if self.prior else self.candidates
        digest = hashlib.sha256(f"{self.config.model_dump_json()}{self.keep}{scored}{self.titles}{self.own}".encode())
        for split, episodes in self.episodes.items():
            for episode in episodes:
                digest.update(repr((split, episode.id, episode.turns)).encode())
        return digest.hexdigest()
