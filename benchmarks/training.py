"""Generator training against stock Transformers, with equal tokens a step and equal dropout."""

import math
import pickle
from functools import partial

from benchmarks.harness import Comparison, Result, isolated, timed
from mediadialog.workspace.gpus import visible_gpus
from mediadialog.workspace.progress import note

WARM_UP_STEPS = 3
RECIPES = {
    "padding-free, compiled": {"flatten": True, "compiled": True},
    "padding-free": {"flatten": True, "compiled": False},
    "grouped by length, compiled": {"flatten": False, "compiled": True},
}
RATES = (2e-5, 1e-4)


def training_config(inputs, history, **settings):
    from mediadialog.generation.config import GeneratorConfig

    return GeneratorConfig(
        links="none", base=inputs.base, history=history, tokens_per_step=inputs.tokens_per_step, **settings
    )


def encode(config, episodes):
    from mediadialog.generation.dialogs import make_dialogs
    from mediadialog.generation.encoding import Encoder
    from mediadialog.training.pretrained import load_tokenizer

    return Encoder(load_tokenizer(config.base), config).encode(make_dialogs(episodes, {}, config))


def _trainer(config, recipe):
    """A function that takes one step, its optimizer, and its language model."""
    from benchmarks.stock import StockTrainer
    from mediadialog.generation.generator import Generator
    from mediadialog.training.engine import start_engine
    from mediadialog.training.loop import train_step
    from mediadialog.training.passes import Budget, tokens_per_pass
    from mediadialog.workspace.compute import ComputeConfig

    if recipe:
        trainer = StockTrainer(config, **recipe)
        return trainer.step, trainer.optimizer, trainer.model
    engine = start_engine(Generator.create(config).model.train(), config, ComputeConfig())
    budget = Budget(tokens_per_pass(ComputeConfig(), engine.module), engine.module.pads)
    return partial(train_step, engine, budget=budget), engine.optimizer, engine.module


def _store_examples(inputs, split, history, path):
    from mediadialog.corpus.store import read_episodes

    encoded = encode(training_config(inputs, history), read_episodes(split, split="train"))
    path.write_bytes(pickle.dumps((encoded.sequences, len(encoded.targets))))


def throughput(inputs, history, stored, recipe=None):
    """Host turns a second: the timed steps' tokens a second, times the whole corpus's turns a token."""
    from mediadialog.training.sequences import epoch_steps

    config = training_config(inputs, history)
    with stored.open("rb") as stream:
        examples, turns = pickle.load(stream)
    take_step, _, _ = _trainer(config, recipe)
    steps = epoch_steps(examples.lengths, config.tokens_per_step, seed=0, epoch=0)
    for step in steps[:WARM_UP_STEPS]:
        take_step(examples, step)
    steps = steps[WARM_UP_STEPS : WARM_UP_STEPS + inputs.steps]
    tokens = sum(examples.lengths[step].sum() for step in steps)
    with timed(tokens * turns / examples.lengths.sum()) as result:
        for step in steps:
            take_step(examples, step)
    return result


def _learning_curve(inputs, history, recipe, rate, checks=6):
    """Seconds of training and dev loss, at intervals through one epoch."""
    import numpy as np
    import torch

    from benchmarks.stock import summed_loss
    from mediadialog.training.devices import autocast
    from mediadialog.training.loop import mean_loss
    from mediadialog.training.sequences import epoch_steps
    from mediadialog.workspace.compute import ComputeConfig

    config, episodes = training_config(inputs, history, learning_rate=rate), inputs.two_party()[: 6 * inputs.steps]
    held_out = len(episodes) // 5
    examples, dev = encode(config, episodes[held_out:]).sequences, encode(config, episodes[:held_out]).sequences
    take_step, optimizer, model = _trainer(config, recipe)
    steps, seconds = epoch_steps(examples.lengths, config.tokens_per_step, seed=0, epoch=0), 0.0

    def dev_loss():
        if not recipe:
            return mean_loss(model, dev, ComputeConfig())
        with autocast("auto"), torch.compiler.set_stance("force_eager"):
            return summed_loss(model.eval(), dev) / dev.counts.sum()

    curve = [(seconds, dev_loss())]
    for numbers in np.array_split(np.arange(len(steps)), checks):
        model.train()
        with timed() as stretch:
            for number in numbers:
                for group in optimizer.param_groups:
                    group["lr"] = group.get("peak_lr", rate) * (1 - number / len(steps))
                take_step(examples, steps[number])
        seconds += stretch.seconds
        curve.append((seconds, dev_loss()))
    return curve


def time_to_quality(inputs):
    """Each side's step size is tuned on dev. The goal is the rival's best dev loss."""

    def best_curve(history, recipe):
        curves = [isolated(partial(_curve_result, inputs, history, recipe, rate)) for rate in RATES]
        for rate, curve in zip(RATES, curves, strict=True):
            points = (f"{math.exp(loss):.2f} at {seconds:.0f} s" for seconds, loss in curve.output)
            note(f"history: {history}, step size {rate:g}: {', '.join(points)}")
        return min(curves, key=lambda curve: min(loss for _, loss in curve.output))

    recipe = "padding-free, compiled" if visible_gpus() else "padding-free"  # the quickest under `training`
    rival, ours = best_curve(5, RECIPES[recipe]), best_curve("dialog", None)
    goal = min(loss for _, loss in rival.output[1:])
    for side in (rival, ours):
        side.seconds = next((seconds for seconds, loss in side.output[1:] if loss <= goal), math.inf)
    yield Comparison("Time to the rival's best dev perplexity", "s", ours, {recipe: rival}, _perplexities)


def _perplexities(*curves):
    first, last = (" and ".join(f"{math.exp(curve[place][1]):.2f}" for curve in curves) for place in (0, -1))
    return f"untrained {first}; after an epoch {last}"


def _curve_result(*arguments):
    return Result(output=_learning_curve(*arguments))


def training(inputs):
    split = inputs.workspace(max(inputs.scales), through="split") / "data" / "split"
    sides = {}
    for history in ("dialog", 5):
        stored = inputs.scratch / f"examples-{history}.pickle"
        isolated(partial(_store_examples, inputs, split, history, stored))
        sides[history] = partial(throughput, inputs, history, stored)
    rivals = {name: isolated(partial(sides[5], recipe)) for name, recipe in RECIPES.items()}
    strongest = dict([max(rivals.items(), key=lambda rival: rival[1].rate)])
    yield Comparison("Training, whole dialogs", "turns", sides["dialog"], rivals)
    yield Comparison("Training, `history: 5`", "turns", sides[5], strongest)
