"""A generator as its users meet it: made or loaded, then asked to score or to write."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
import torch
import transformers
from numpy.typing import NDArray

from mediadialog.corpus.splits import stable_fraction
from mediadialog.generation.config import DecodingConfig, GeneratorConfig
from mediadialog.generation.dialogs import Dialog, Target
from mediadialog.generation.encoder_decoder import EncoderDecoder
from mediadialog.generation.encoding import Encoded, Encoder
from mediadialog.generation.model import GroundedModel
from mediadialog.generation.records import StoredGenerator
from mediadialog.generation.sampling import sample
from mediadialog.generation.turn_model import TurnModel
from mediadialog.training.devices import autocast, device, device_of, for_inference, gathered
from mediadialog.training.passes import Budget, in_passes, tokens_per_pass
from mediadialog.training.pretrained import load_model, load_tokenizer
from mediadialog.training.sequences import Indices
from mediadialog.training.weights import load_weights, save_weights
from mediadialog.workspace.compute import ComputeConfig
from mediadialog.workspace.errors import ParameterError

# Those that are not a pretrained model, each made from the size of the vocabulary and a row's settings.
NETWORKS: dict[str, Callable[[int, GeneratorConfig], TurnModel]] = {"memnet": EncoderDecoder, "rezero": EncoderDecoder}

_FEWEST_EPISODES_A_HOST = 2


class Reply(NamedTuple):
    target: Target
    text: str
    finished: bool
    log_probability: float


def frequent_hosts(dialogs: Iterable[Dialog]) -> list[str]:
    """Rarer hosts share one embedding, which is then ready for hosts never seen."""
    counts = Counter(host for d in dialogs for host in {turn.speaker for turn in d.turns if turn.role == "host"})
    return sorted(host for host, episodes in counts.items() if episodes >= _FEWEST_EPISODES_A_HOST)


@dataclass(frozen=True)
class Generator:
    config: GeneratorConfig
    encoder: Encoder
    model: TurnModel
    attributes: Sequence[str] = ()

    @classmethod
    def create(
        cls,
        config: GeneratorConfig,
        hosts: Sequence[str] = (),
        attributes: Sequence[str] = (),
        *,
        source: Path | None = None,
    ) -> Self:
        """`attributes` are the question types that it learns or can be asked for."""
        torch.manual_seed(config.seed)
        hosts = hosts if config.speakers else ()
        encoder = Encoder(load_tokenizer(source or config.base), config, hosts)
        if config.model != "pretrained":
            network = NETWORKS[config.model](len(encoder.tokenizer), config)
            if isinstance(network, EncoderDecoder) and not source:
                base = load_model(transformers.AutoModelForCausalLM, config.base)
                network.start_from_words(base.get_input_embeddings().weight)
            return cls(config, encoder, network.to(device()))
        lm = load_model(transformers.AutoModelForCausalLM, source or config.base, dropout=config.dropout)
        limits = [getattr(lm.config, key, None) for key in ("max_position_embeddings", "sliding_window")]
        if config.max_tokens > (limit := min(filter(None, limits), default=config.max_tokens)):
            raise ParameterError(
                f"max_tokens is {config.max_tokens}, but '{config.base}' reads {limit} at most. Lower it."
            )
        return cls(config, encoder, GroundedModel(lm, config, hosts=len(hosts), attributes=len(attributes)), attributes)

    @classmethod
    def load(cls, folder: Path, place: torch.device | None = None) -> Self:
        """Ready for inference."""
        config, hosts, attributes = StoredGenerator.read(folder)
        generator = cls.create(config, hosts, attributes, source=folder if config.epochs else None)
        if config.epochs:
            # Heads stored by release 0.1.0 read their inputs as they come.
            load_weights(generator.model, folder / "additions.safetensors", except_under="lm", optional="head_inputs")
        generator.prepare_for_inference(place)
        return generator

    def prepare_for_inference(self, place: torch.device | None = None) -> None:
        for_inference(self.model, self.config.precision, place)

    def save(self, folder: Path) -> None:
        """The language model is stored as Transformers stores it. An untuned row stores only its base's name."""
        StoredGenerator(self.config, self.encoder.hosts, self.attributes).write(folder)
        if self.config.epochs:
            if isinstance(self.model, GroundedModel):
                self.model.lm.save_pretrained(folder)
            self.encoder.tokenizer.save_pretrained(folder)
            save_weights(self.model, folder / "additions.safetensors", except_under="lm")

    @torch.no_grad()
    def score(self, encoded: Encoded, compute: ComputeConfig) -> NDArray[np.float64]:
        """Each target's summed loss, in nats."""
        sequences, losses, place = encoded.sequences, np.zeros(len(encoded.targets)), device_of(self.model)

        def score_group(group: Indices) -> tuple[Indices, NDArray[np.float32]]:
            batch = sequences.batch(group, place)
            scored, token_losses = self.model.scored_tokens(batch)
            return batch.tokens["targets"][scored].cpu().numpy(), token_losses.cpu().numpy()

        budget = Budget(tokens_per_pass(compute, self.model), self.model.pads)
        with autocast(self.config.precision, place):  # around all passes, so that fp32 weights are cast only once
            for targets, token_losses in in_passes(score_group, sequences.lengths, budget, "Scoring"):
                np.add.at(losses, targets, token_losses)
        return np.sum(gathered(losses), axis=0)

    @torch.inference_mode()
    def write(
        self, encoded: Encoded, decoding: DecodingConfig, compute: ComputeConfig, *, samples: int = 1
    ) -> list[Reply]:
        """`samples` replies for each target, in the targets' order."""
        by_sequence: list[list[Target]] = [[] for _ in range(len(encoded.sequences))]
        for target in encoded.targets:
            by_sequence[target.sequence] += [target] * samples
        lengths = np.array([targets[-1].start for targets in by_sequence], dtype=np.int64)
        stops, place = {self.encoder.layout.end, self.encoder.tokenizer.eos_token_id}, device_of(self.model)

        def write_group(group: Indices) -> list[Reply]:
            rows = [(number, target) for number, sequence in enumerate(group) for target in by_sequence[sequence]]
            sequences, starts = torch.tensor([(number, target.start) for number, target in rows], device=place).T
            seeds = [int(stable_fraction(t.episode, t.turn, row % samples) * 2**53) for row, (_, t) in enumerate(rows)]
            with autocast(self.config.precision, place):
                decoder = self.model.decoder(encoded.sequences.batch(group, place, lengths[group]), sequences, starts)
                drawn = sample(decoder, seeds, decoding, stops=stops, limit=self.config.target_tokens)
            replies = []
            for (_, target), (ids, finished, log_probability) in zip(rows, drawn, strict=True):
                text, broken, _ = self.encoder.tokenizer.decode(ids).lstrip().partition("\n")
                replies.append(Reply(target, text.strip(), finished or bool(broken), log_probability))
            return replies

        # Decoding keeps no activations, so it has room for more tokens than training.
        budget = Budget(4 * tokens_per_pass(compute, self.model), padded=True)
        shares = gathered(in_passes(write_group, lengths, budget, "Writing"))
        everyone = [reply for share in shares for replies in share for reply in replies]
        return sorted(everyone, key=lambda reply: (reply.target.sequence, reply.target.start))
