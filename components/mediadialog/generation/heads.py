"""The two discourse losses of the EMNLP paper (sections 5.2 and 5.3): look-ahead pattern, and question type."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import torch
import torch.nn.functional as F
from numpy.typing import NDArray
from torch import Tensor, nn

from mediadialog.corpus.questions import holds_question, is_punctuated
from mediadialog.generation.dialogs import Dialog, Target
from mediadialog.generation.encoding import UNSCORED, Encoded
from mediadialog.generation.kinds import LEAD_IN
from mediadialog.training.sequences import Batch, Sequences

PATTERN_LENGTH = 3
UNLABELLED = -1
_START = 2  # after A and Q
_WIDTH = 256
_LEAST_DEVIATION = 1e-3


class DiscourseLabels(NamedTuple):
    """[targets, 3] and [targets, attributes], of 0 and 1. A target without a label has a row of -1."""

    patterns: NDArray[np.int8]
    types: NDArray[np.int8]


def discourse_labels(
    dialogs: Sequence[Dialog], targets: Sequence[Target], attributes: Sequence[str]
) -> DiscourseLabels:
    by_id = {dialog.id: (dialog, is_punctuated(turn.text for turn in dialog.turns)) for dialog in dialogs}
    labels = DiscourseLabels(
        *(np.full((len(targets), width), UNLABELLED, np.int8) for width in (PATTERN_LENGTH, len(attributes)))
    )
    for row, target in enumerate(targets):
        dialog, punctuated = by_id[target.episode]
        triplet = list(dialog.turns[target.turn : target.turn + PATTERN_LENGTH])
        if dialog.requests.get(target.turn + PATTERN_LENGTH - 1) == LEAD_IN:
            triplet[-1] = dialog.turns[target.turn + PATTERN_LENGTH]
        if [turn.role for turn in triplet] == ["host", "guest", "host"]:
            labels.patterns[row] = [holds_question(turn.text, punctuated=punctuated) for turn in triplet]
        if kind := dialog.types.get(target.turn):
            labels.types[row] = [kind[attribute] for attribute in attributes]
    return labels


def with_labels(encoded: Encoded, labels: DiscourseLabels) -> Sequences:
    """Writes each target's labels at its last token, and counts them for the loop."""
    sequences = encoded.sequences
    owners = np.array([target.sequence for target in encoded.targets])
    lasts = sequences.offsets[owners] + [target.end - 1 for target in encoded.targets]
    tokens, counts = dict(sequences.tokens), [sequences.counts[:, 0]]
    for name, values in labels._asdict().items():
        tokens[name] = np.full((len(tokens["ids"]), values.shape[1]), UNLABELLED, np.int8)
        tokens[name][lasts] = values
        counts.append(np.bincount(owners, (values != UNLABELLED).sum(axis=1), len(sequences)).astype(np.int64))
    return replace(sequences, tokens=tokens, counts=np.column_stack(counts))


class TargetViews:
    """What each target's heads may see of a batch: its own sequence, up to its own last token."""

    def __init__(self, batch: Batch, states: Sequence[Tensor]) -> None:
        targets = batch.tokens["targets"]
        scored = targets != UNSCORED
        self.firsts = (scored & (targets != targets.roll(1))).nonzero()[:, 0]
        self.lasts = (scored & (targets != targets.roll(-1))).nonzero()[:, 0]
        self.numbers = targets[self.lasts]
        self.states = F.layer_norm(
            torch.cat(list(states))[: len(targets)].float(), states[0].shape[1:]
        )  # [tokens, width]
        self._places = torch.arange(len(targets), device=targets.device)
        self._starts = self.lasts - batch.tokens["positions"][self.lasts]

    def visible(self, *, context_only: bool = False) -> Tensor:
        """[targets, tokens]"""
        ends = self.firsts - 1 if context_only else self.lasts
        return (self._places >= self._starts[:, None]) & (self._places <= ends[:, None])

    def pooled(self, *, context_only: bool = False) -> Tensor:
        """[targets, 2 * width]: the mean of all that is visible, as in the paper, and the mean of the target alone.

        In a whole dialog the first would drown the target. With `context_only` the second is the context's last state.
        """
        visible = self.visible(context_only=context_only)
        newest = visible & (self._places >= self.firsts[:, None] - int(context_only))
        with torch.autocast(visible.device.type, enabled=False):
            return torch.cat(
                [part.float() @ self.states / part.sum(dim=1, keepdim=True) for part in (visible, newest)], dim=1
            )


class Standardiser(nn.Module):
    """Changes nothing until it has measured."""

    mean: Tensor
    deviation: Tensor

    def __init__(self, width: int) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(width))
        self.register_buffer("deviation", torch.ones(width))

    def measure(self, rows: Tensor) -> None:
        self.mean, deviation = rows.mean(dim=0), rows.std(dim=0, correction=0)
        self.deviation = deviation.clamp(min=_LEAST_DEVIATION)

    def forward(self, rows: Tensor) -> Tensor:
        return (rows - self.mean) / self.deviation


class HeadInputs(nn.Module):
    """A few features of GPT-2's states are huge and all but constant. Left so, they hide the rest from a head."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.states, self.pooled = Standardiser(width), Standardiser(2 * width)


class PatternHead(nn.Module):
    """An LSTM that starts from the pooled states, and attends to the states for each symbol."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.start, self.query = nn.Linear(2 * width, _WIDTH), nn.Linear(_WIDTH, width)
        self.symbols, self.cell = nn.Embedding(_START + 1, 16), nn.LSTMCell(16, _WIDTH)
        self.output = nn.Linear(width + _WIDTH, 1)

    def forward(self, views: TargetViews, inputs: HeadInputs, gold: Tensor | None = None) -> Tensor:
        """[targets, 3] logits for Q. Each symbol follows the `gold` one before it, or else the head's own."""
        hidden, hidden_from_view = self.start(inputs.pooled(views.pooled())).tanh().float(), ~views.visible()
        states = inputs.states(views.states)
        memory, symbol, logits = torch.zeros_like(hidden), torch.full_like(views.lasts, _START), []
        for position in range(PATTERN_LENGTH):
            hidden, memory = self.cell(self.symbols(symbol), (hidden, memory))
            scores = self.query(hidden) @ states.T * states.shape[1] ** -0.5
            attended = scores.float().masked_fill(hidden_from_view, -torch.inf).softmax(dim=1) @ states
            logits.append(self.output(torch.cat([attended.float(), hidden.float()], dim=1))[:, 0].float())
            symbol = (logits[-1] > 0).long() if gold is None else gold[:, position].clamp(min=0)
        return torch.stack(logits, dim=1)


def labelled_loss(logits: Tensor, labels: Tensor) -> Tensor:
    known = (labels != UNLABELLED).float()
    return F.binary_cross_entropy_with_logits(logits.float(), labels.clamp(min=0).float(), known, reduction="sum")
