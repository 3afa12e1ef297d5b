"""The knowledge-grounded generator: any causal language model, with segment and speaker embeddings."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from mediadialog.generation.config import GeneratorConfig
from mediadialog.generation.encoding import FIRST_HOST, NO_SPEAKER, Segment
from mediadialog.generation.heads import HeadInputs, PatternHead, TargetViews, labelled_loss
from mediadialog.generation.sampling import Decoder
from mediadialog.generation.shared_prefix import RereadingDecoder, SharedPrefixDecoder
from mediadialog.generation.turn_model import NextTokenModel
from mediadialog.training.attention import PACKED, Attender, Packing
from mediadialog.training.devices import autocast, device
from mediadialog.training.patches import attention_of, blocks_of, centre_head, restore_head, takes_our_attention
from mediadialog.training.sequences import Batch, Sequences, epoch_steps

_SHAPE_STEP = 64
_MEASURED_TARGETS = 64


class GroundedModel(NextTokenModel):
    def __init__(self, lm: Any, config: GeneratorConfig, *, hosts: int = 0, attributes: int = 0) -> None:
        super().__init__()
        self.lm, self.precision, self.longest = lm, config.precision, config.max_tokens
        width = lm.get_input_embeddings().embedding_dim
        # Both start at zero, so that an untrained generator is exactly its base.
        self.segments = _zero_embedding(len(Segment), width) if config.segments else None
        self.speakers = _zero_embedding(FIRST_HOST + hosts, width, NO_SPEAKER) if config.speakers else None
        self.pattern_head = PatternHead(width) if config.pattern_weight else None
        self.types_head = nn.Linear(2 * width, attributes) if config.types_weight else None
        if self.types_head:
            nn.init.zeros_(self.types_head.weight)
        self.head_inputs = HeadInputs(width) if self.pattern_head or self.types_head else None
        self.loss_weights = (config.dialog_weight, config.pattern_weight, config.types_weight)
        self.packs = _tune(lm)
        words = lm.get_input_embeddings()
        # A tied matrix gets a dense gradient from the head, and the look-up's few rows are added to that.
        words.sparse = device().type == "cpu" and words.weight is lm.get_output_embeddings().weight

    def new_parameters(self) -> Iterator[nn.Parameter]:
        return (weight for name, weight in self.named_parameters() if not name.startswith("lm."))

    def head_parameters(self) -> Iterator[nn.Parameter]:
        return (weight for head in (self.pattern_head, self.types_head) if head for weight in head.parameters())

    def compile_for_training(self) -> None:
        """Block by block takes seconds, where the whole model takes minutes."""
        for block in blocks_of(self.lm):
            block.compile(dynamic=True)

    def embed(self, tokens: dict[str, Tensor]) -> Tensor:
        """[tokens, width]"""
        embedded = self.lm.get_input_embeddings()(tokens["ids"])
        if self.segments is not None:
            embedded = embedded + self.segments(tokens["segments"])
        if self.speakers is not None:
            embedded = embedded + self.speakers(tokens["speakers"])
        return embedded

    def logits(self, batch: Batch, at: Tensor, attender: Attender | None = None) -> Tensor:
        embedded = self.embed(batch.tokens)
        if not self.packs:
            apart = [
                self.lm(inputs_embeds=one[None], use_cache=False).logits[0] for one in embedded.split(batch.lengths)
            ]
            return torch.cat(apart)[at]
        positions, lengths, wanted = batch.tokens["positions"], batch.lengths, len(at)
        if attender is None and not embedded.is_cuda and len(embedded) > 16 * _SHAPE_STEP:
            # oneDNN generates code for each new shape. A short blank sequence at the end keeps the shapes few.
            spare = _SHAPE_STEP - len(embedded) % _SHAPE_STEP
            embedded, positions, lengths = (
                F.pad(embedded, (0, 0, 0, spare)),
                F.pad(positions, (0, spare)),
                [*lengths, spare],
            )
            at = F.pad(at, (0, -wanted % (_SHAPE_STEP // 2)))
        attender = attender or Packing(lengths, embedded.device, longest=self.longest)
        return _packed_logits(self.lm, embedded, positions, at, attender)[:wanted]

    def decoder(self, batch: Batch, sequences: Tensor, starts: Tensor) -> Decoder:
        return (SharedPrefixDecoder if self.packs else RereadingDecoder)(self.logits, batch, sequences, starts)

    def losses(self, batch: Batch) -> Tensor:
        if "patterns" not in batch.tokens:
            return super().losses(batch)
        with self._capturing_states() as states:
            dialog = self.scored_tokens(batch)[1].sum()
        views = TargetViews(batch, states)
        labels = {name: batch.tokens[name][views.lasts] for name in ("patterns", "types")}
        logits = self.head_logits(views, labels["patterns"])
        discourse = [labelled_loss(logits[name], labels[name]) if name in logits else dialog * 0 for name in labels]
        return torch.stack([dialog, *discourse])

    def views(self, batch: Batch) -> TargetViews:
        with self._capturing_states() as states:
            self.logits(batch, batch.tokens["positions"][:1])
        return TargetViews(batch, states)

    def head_logits(self, views: TargetViews, gold_patterns: Tensor | None = None) -> dict[str, Tensor]:
        if not (inputs := self.head_inputs):
            return {}
        logits = {"patterns": self.pattern_head(views, inputs, gold_patterns)} if self.pattern_head else {}
        return logits | ({"types": self.types_head(inputs.pooled(views.pooled()))} if self.types_head else {})

    @torch.no_grad()
    def measure_head_inputs(self, examples: Sequences) -> None:
        """Once, on a sample, so that the heads' inputs depend on no batch, and on no size of pass."""
        assert self.head_inputs
        states, pooled = list[Tensor](), list[Tensor]()
        for group in epoch_steps(examples.lengths, 1, seed=0, epoch=0):
            with autocast(self.precision):
                views = self.views(examples.batch(group, device()))
            states.append(views.states)
            pooled.append(views.pooled())
            if sum(map(len, pooled)) >= _MEASURED_TARGETS:
                break
        self.head_inputs.states.measure(torch.cat(states))
        self.head_inputs.pooled.measure(torch.cat(pooled))

    @contextmanager
    def _capturing_states(self) -> Iterator[list[Tensor]]:
        states: list[Tensor] = []
        with self.lm.base_model.register_forward_hook(lambda _module, _inputs, output: states.append(output[0][0])):
            yield states


def _zero_embedding(count: int, width: int, fixed: int | None = None) -> nn.Embedding:
    return nn.Embedding.from_pretrained(torch.zeros(count, width), freeze=False, padding_idx=fixed)


def _packed_logits(lm: Any, embedded: Tensor, positions: Tensor, at: Tensor, attender: Attender) -> Tensor:
    output = lm(
        inputs_embeds=embedded[None],
        position_ids=positions[None],
        logits_to_keep=at,
        attender=attender,
        use_cache=False,
    )
    return output.logits.squeeze(0)


@torch.no_grad()
def _tune(lm: Any) -> bool:
    """Switches `lm` to packed attention and a centred head, if a trial shows that it predicts the same.

    A model that fails the trial, such as one with recurrent layers, runs a sequence at a time instead.
    """
    lm.to(device()).eval()
    head, stock = lm.get_output_embeddings(), attention_of(lm)
    ids = torch.arange(5, 17, device=device())
    expected = lm(input_ids=ids[None, 5:], use_cache=False).logits[0].log_softmax(dim=1)
    if not takes_our_attention(lm):
        return False
    lm.set_attn_implementation(PACKED)
    centre_head(head)
    places = torch.arange(12, device=device())
    try:
        positions = torch.cat([places[:5], places[:7]])
        packing = Packing([5, 7], device(), longest=7)
        logits = _packed_logits(lm, lm.get_input_embeddings()(ids), positions, places[5:], packing)
        if torch.allclose(logits.log_softmax(dim=1), expected, atol=1e-3):
            return True
    except (TypeError, RuntimeError):
        pass
    lm.set_attn_implementation(stock)
    restore_head(head)
    return False
