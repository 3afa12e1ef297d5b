"""Labelling exchanges against ModernBERT-base in the Transformers pipeline, on the same text."""

from functools import partial

from benchmarks.harness import Comparison, timed
from mediadialog.discourse.exchange_model import ExchangeModel
from mediadialog.discourse.labeller import SHIPPED_FOLDER
from mediadialog.discourse.labeller_choice import find_labeller
from mediadialog.discourse.records import Exchange

RIVAL = "answerdotai/ModernBERT-base"


def host_turns(inputs):
    found = [
        Exchange(before.text, turn.text, after.text)
        for episode in inputs.two_party()
        for before, turn, after in zip(episode.turns, episode.turns[1:], episode.turns[2:], strict=False)
        if turn.role == "host"
    ]
    return found[: 40 * inputs.steps]


def our_labelling(inputs):
    labeller, exchanges = find_labeller(inputs.labeller), host_turns(inputs)
    labeller.label(exchanges[:16])
    with timed(len(exchanges)) as result:
        labeller.label(exchanges)
    return result


def stock_labelling(inputs, *, bf16):
    """Cut as ours is, and grouped by length. The pipeline's head is untrained, so only time is compared."""
    import torch
    from transformers import pipeline

    tokenizer = ExchangeModel.load(SHIPPED_FOLDER).tokenizer
    ids = sorted(([*history, *turn, *reply] for history, turn, reply in tokenizer(host_turns(inputs))), key=len)
    texts = tokenizer.words.decode_batch(ids)
    classify = pipeline("text-classification", RIVAL, device="cpu", dtype=torch.bfloat16 if bf16 else torch.float32)
    classify(texts[:16], batch_size=16)
    with timed(len(texts)) as result:
        classify(texts, batch_size=16)
    return result


def labelling(inputs):
    from mediadialog.training.devices import uses_bf16

    rivals = {"ModernBERT-base, fp32": partial(stock_labelling, inputs, bf16=False)}
    if uses_bf16("auto"):
        rivals["the same in bf16"] = partial(stock_labelling, inputs, bf16=True)
    return [Comparison("Labelling", "exchanges", partial(our_labelling, inputs), rivals)]
