"""Algorithm 1: learn with the current links, relink with what was learned, and stop when dev stops improving."""

import hashlib
import math
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path

import numpy as np
from safetensors.torch import load_file, save_file

from mediadialog.corpus.draws import random_for
from mediadialog.corpus.records import Episode, Split
from mediadialog.corpus.targets import target_turns
from mediadialog.generation.dialogs import Dialog
from mediadialog.generation.generator import Generator
from mediadialog.linking.assignment import Evidence, Ranking, best_of, document_losses, draw_pool
from mediadialog.linking.config import LinkerConfig
from mediadialog.linking.records import AscentSummary
from mediadialog.training.devices import gathered, rank
from mediadialog.training.loop import mean_loss, train
from mediadialog.workspace.compute import ComputeConfig
from mediadialog.workspace.outputs import atomic_path, read_json, write_json
from mediadialog.workspace.progress import note


@dataclass
class _State:
    """What a finished round leaves: enough to start the next, or to go back to the best."""

    identity: str
    links: Ranking
    rounds: list[dict[str, float]] = field(default_factory=list)
    curve: list[dict[str, float]] = field(default_factory=list)
    best_round: int = 0


@dataclass(frozen=True, kw_only=True)
class Ascent:
    episodes: Mapping[Split, Sequence[Episode]]
    candidates: Ranking
    titles: Sequence[str]
    keep: int
    config: LinkerConfig
    compute: ComputeConfig
    checkpoints: Path

    @property
    def oracle(self) -> bool:
        return self.config.links == "retrieved-oracle"

    def run(self) -> tuple[Ranking, AscentSummary]:
        """The links of the best round, and a summary."""
        linker = Generator.create(self.config)
        state = self._resume(linker)
        while len(state.rounds) < self.config.rounds and state.best_round == len(state.rounds):
            self._round(linker, state)
        linker.model.load_state_dict(load_file(self._weights(state.best_round)))
        links = state.links
        if self.config.reassign:
            # Dev dialogs have had a sample in each round; test dialogs get as many candidates at once.
            links = links | self._relinked(linker, "test", links, "last", self.config.sample * state.best_round)
        summary: AscentSummary = {
            "protocol": "oracle" if self.oracle else "causal",
            "rounds": state.rounds,
            "curve": state.curve,
            "best_round": state.best_round,
            "test_perplexity": self._perplexity(linker, "test", links),
        }
        if self.oracle and self.config.reassign:
            summary["control_perplexity"] = self._perplexity(linker, "test", self._unrelated(linker, state.best_round))
        return links, summary

    def _round(self, linker: Generator, state: _State) -> None:
        number, encode = len(state.rounds) + 1, linker.encoder.encode
        examples = encode(self._training_dialogs(state.links, number)).sequences
        dev = encode(self._dialogs("dev", state.links)).sequences
        config = self.config.model_copy(update={"seed": self.config.seed + number})
        learned = train(linker.model, examples, dev, config, self.compute, checkpoints=self.checkpoints / "learning")
        links = dict(state.links)
        for split in ("train", "dev") if self.config.reassign else ():
            links |= self._relinked(linker, split, state.links, number, self.config.sample)
        moved = [links[episode.id][:1] != state.links[episode.id][:1] for episode in self.episodes["train"]]
        outcome = {
            "round": number,
            "dev_perplexity": self._perplexity(linker, "dev", links),
            "churn": float(np.mean(moved)),
        }
        note(
            f"Round {number}: dev perplexity {outcome['dev_perplexity']:.2f}; "
            f"{outcome['churn']:.0%} of top links changed."
        )
        if all(outcome["dev_perplexity"] < earlier["dev_perplexity"] for earlier in state.rounds):
            state.best_round, state.links = number, links
        state.rounds.append(outcome)
        done = len(state.curve)
        state.curve += [
            {"epoch": done + point["epoch"], "dev_perplexity": math.exp(point["dev_loss"])} for point in learned.curve
        ]
        self._save(linker, state)

    def _training_dialogs(self, links: Ranking, number: int) -> list[Dialog]:
        """Each target learns from one of its dialog's links, more often the first.

        With the first alone, a linker whose first links were all wrong would never learn to read a document.
        """
        dialogs = []
        for episode in self.episodes["train"]:
            linked, targets = links[episode.id], target_turns(episode.turns)
            weights = 1 / np.arange(1, max(len(linked), 1) + 1) ** min(number, 2)
            picks = random_for(self.config.seed, episode.id, number).choice(
                len(weights), len(targets), p=weights / weights.sum()
            )
            for pick in np.unique(picks):
                grounding = [self.titles[linked[pick]]] if linked else []
                own = [target for target, its in zip(targets, picks, strict=True) if its == pick]
                dialogs.append(Dialog(id=episode.id, turns=episode.turns, targets=own, grounding=grounding))
        return dialogs

    def _dialogs(self, split: Split, links: Ranking) -> list[Dialog]:
        return [
            Dialog(
                id=e.id,
                turns=e.turns,
                targets=target_turns(e.turns),
                grounding=[self.titles[n] for n in links[e.id][:1]],
            )
            for e in self.episodes[split]
        ]

    def _perplexity(self, linker: Generator, split: Split, links: Ranking) -> float:
        return math.exp(
            mean_loss(linker.model, linker.encoder.encode(self._dialogs(split, links)).sequences, self.compute)
        )

    def _relinked(self, linker: Generator, split: Split, links: Ranking, draw: object, size: int) -> Ranking:
        pools = {
            e.id: draw_pool(
                links[e.id], self.candidates.get(e.id, []), size, random_for(self.config.seed, e.id, draw, "pool")
            )
            for e in self.episodes[split]
        }
        # Under the causal protocol a held-out dialog's targets have no say in its links.
        evidence: Evidence = "targets" if split == "train" or self.oracle else "opening"
        return best_of(
            pools, document_losses(linker, self.episodes[split], pools, self.titles, evidence, self.compute), self.keep
        )

    def _unrelated(self, linker: Generator, rounds: int) -> Ranking:
        """The control: as many documents as the oracle chose from, drawn at random, and chosen in the same way."""
        pools = {}
        for episode in self.episodes["test"]:
            related = set(self.candidates.get(episode.id, []))
            size = min(len(related), self.keep + self.config.sample * rounds)
            drawn = random_for(self.config.seed, episode.id, "control").choice(
                len(self.titles), min(len(self.titles), size + len(related)), replace=False
            )
            pools[episode.id] = [number for number in drawn.tolist() if number not in related][:size]
        return best_of(
            pools, document_losses(linker, self.episodes["test"], pools, self.titles, "targets", self.compute), 1
        )

    def _weights(self, number: int) -> Path:
        return self.checkpoints / f"round-{number}.safetensors"

    def _resume(self, linker: Generator) -> _State:
        digest = hashlib.sha256(f"{self.config.model_dump_json()}{self.keep}{self.candidates}{self.titles}".encode())
        for split, episodes in self.episodes.items():
            for episode in episodes:
                digest.update(repr((split, episode.id, episode.turns)).encode())
        path = self.checkpoints / "state.json"
        if path.exists() and (state := _State(**read_json(path))).identity == digest.hexdigest():
            linker.model.load_state_dict(load_file(self._weights(state.best_round)))
            note(f"Resuming after round {len(state.rounds)}.")
            return state
        if rank() == 0:
            path.unlink(missing_ok=True)
        everyone = (episode.id for episodes in self.episodes.values() for episode in episodes)
        return _State(
            digest.hexdigest(), {episode: self.candidates.get(episode, [])[: self.keep] for episode in everyone}
        )

    def _save(self, linker: Generator, state: _State) -> None:
        if rank() == 0:
            if state.best_round == len(state.rounds):
                with atomic_path(self._weights(state.best_round)) as draft:
                    save_file({name: weight.cpu().clone() for name, weight in linker.model.state_dict().items()}, draft)
            write_json(self.checkpoints / "state.json", asdict(state))
            self._weights(state.best_round - 1).unlink(missing_ok=True)
        gathered(None)  # no rank reads the weights before they are written
