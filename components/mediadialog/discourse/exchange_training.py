"""Training an exchange model that holds up on rough transcripts, and whose probabilities mean what they say."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from scipy.optimize import minimize
from scipy.special import logit

from mediadialog.discourse.attributes import REPLY_OUTPUTS
from mediadialog.discourse.config import ClassifierConfig
from mediadialog.discourse.exchange_model import ExchangeModel, Floats
from mediadialog.discourse.exchange_network import ExchangeNetwork
from mediadialog.discourse.records import Exchange
from mediadialog.training.loop import train
from mediadialog.training.sequences import Sequences
from mediadialog.workspace.compute import ComputeConfig

# The shares of training examples that lose their case and punctuation, their question marks, and their history.
_UNPUNCTUATED, _UNMARKED, _ALONE = 0.25, 0.08, 0.05
# How firmly calibration keeps to the model's own probabilities: about as ten labels would.
_PRIOR = 1.0


class Examples(NamedTuple):
    """`labels` is [exchanges, outputs]: 0, 1 or a teacher's probability, and NaN where nobody said."""

    exchanges: list[Exchange]
    labels: Floats


def unpunctuated(exchange: Exchange) -> Exchange:
    """As speech-to-text gives it."""
    history, question, answer = (" ".join(re.findall(r"\w+(?:['’]\w+)*", (text or "").lower())) for text in exchange)
    return Exchange(history, question, answer or None)


def fit(
    network: ExchangeNetwork,
    examples: Examples,
    dev: Examples,
    config: ClassifierConfig,
    compute: ComputeConfig,
    *,
    checkpoints: Path,
) -> None:
    network.freeze(config.frozen_layers)
    rough = _roughened(examples, network.outputs, config.seed)
    watched = _encoded(network, dev) if dev.exchanges else None
    train(network, _encoded(network, rough), watched, config, compute, checkpoints=checkpoints)


def calibrated(network: ExchangeNetwork, dev: Examples, found: Floats) -> ExchangeModel:
    """Platt's scaling of the probabilities `found` on `dev`, folded into the head."""
    with torch.no_grad():
        for column, (labels, probabilities) in enumerate(zip(dev.labels.T, found.T, strict=True)):
            known = ~np.isnan(labels)
            slope, shift = _platt(logit(probabilities[known].astype(float).clip(1e-6, 1 - 1e-6)), labels[known])
            network.head.weight[column] *= slope
            network.head.bias[column] = slope * network.head.bias[column] + shift
    return network.stored(dev.exchanges)


def _platt(logits: Floats, labels: Floats) -> tuple[float, float]:
    def loss(line: Floats) -> float:
        scaled = line[0] * logits + line[1]
        return float((np.logaddexp(0, scaled) - labels * scaled).sum() + _PRIOR * ((line[0] - 1) ** 2 + line[1] ** 2))

    slope, shift = minimize(loss, [1.0, 0.0], bounds=[(0.1, None), (None, None)]).x
    return float(slope), float(shift)


def _roughened(examples: Examples, outputs: Sequence[str], seed: int) -> Examples:
    draws = np.random.default_rng(seed).random((len(examples.exchanges), 2))
    exchanges, labels = [], examples.labels.copy()
    for row, (exchange, (marks, history)) in enumerate(zip(examples.exchanges, draws, strict=True)):
        if marks < _UNPUNCTUATED:
            exchange = unpunctuated(exchange)
        elif marks < _UNPUNCTUATED + _UNMARKED:
            exchange = exchange._replace(question=exchange.question.replace("?", "."))
        if history < _ALONE:
            exchange = exchange._replace(history="")
            labels[row, [output == "follow_up" for output in outputs]] *= 0  # there is nothing to follow up
        exchanges.append(exchange)
    return Examples(exchanges, labels)


def _encoded(network: ExchangeNetwork, examples: Examples) -> Sequences:
    """A reply that has no label teaches nothing, so it is left out."""
    unlabelled = np.isnan(examples.labels[:, np.isin(network.outputs, REPLY_OUTPUTS)]).all(axis=1)
    exchanges = [
        exchange._replace(answer=None) if drop else exchange
        for exchange, drop in zip(examples.exchanges, np.ravel(unlabelled), strict=True)
    ]
    return network.encode(exchanges, examples.labels)
