"""The training loop. Every model in the project goes through it."""

import math
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor

from mediadialog.training.checkpoints import Checkpoints, Progress
from mediadialog.training.config import TrainingConfig
from mediadialog.training.devices import device, gathered, rank, world_size
from mediadialog.training.engine import start_engine
from mediadialog.training.objective import Objective
from mediadialog.training.passes import Budget, in_passes, tokens_per_pass
from mediadialog.training.sequences import Indices, Sequences, epoch_steps, split_step
from mediadialog.training.weights import fill_weights
from mediadialog.workspace.compute import ComputeConfig
from mediadialog.workspace.errors import ParameterError
from mediadialog.workspace.progress import note, progress

Point = dict[str, float]


def train(
    model: Objective,
    examples: Sequences,
    dev: Sequences | None,
    config: TrainingConfig,
    compute: ComputeConfig,
    *,
    checkpoints: Path,
    on_epoch: Callable[[Point], None] = lambda point: None,
) -> Progress:
    """Leaves `model` with the weights of its best epoch on `dev`, or of its last one without `dev`."""
    model.precision = config.precision
    engine = start_engine(model, config, compute)
    budget = Budget(tokens_per_pass(compute, model), model.pads)
    # The whole order is fixed in advance, so a resumed run sees what an unbroken one would.
    epochs = [
        epoch_steps(examples.lengths, config.tokens_per_step, seed=config.seed, epoch=n) for n in range(config.epochs)
    ]
    total = sum(map(len, epochs))
    identity = (
        config.model_dump_json(),
        examples.digest(),
        dev and dev.digest(),
        _digest(model),
        world_size(),
        compute.zero_stage,
    )
    store = Checkpoints(checkpoints, repr(identity), minutes=compute.checkpoint_minutes)
    store.check_space(model)
    state, best = store.resume(engine)
    for point in state.curve:
        on_epoch(point)

    with progress(None, "Training", unit="steps", total=total, initial=state.step, disable=rank() > 0) as bar:
        for epoch in range(len(state.curve), config.epochs):
            if epoch - state.best_epoch >= config.patience:
                break
            engine.train()
            done = state.step - sum(map(len, epochs[:epoch]))
            for step in epochs[epoch][done:]:
                _set_rate(engine, state.step, total, config.warmup)
                torch.manual_seed(hash((config.seed, state.step, rank())) % 2**63)
                state.epoch_loss += float(train_step(engine, examples, step, budget))
                state.epoch_items += int(examples.counts[step, 0].sum())
                state.step += 1
                if not math.isfinite(state.epoch_loss):
                    raise ParameterError(f"The loss diverged at step {state.step}. Lower learning_rate.")
                bar.set_postfix(loss=f"{state.epoch_loss / max(state.epoch_items, 1):.3f}", refresh=False)
                bar.update()
                store.save_if_due(engine, state, best)

            point = {"epoch": epoch + 1, "step": state.step, "train_loss": state.epoch_loss / max(state.epoch_items, 1)}
            if dev is not None:
                point["dev_loss"] = mean_loss(model, dev, compute)
            if not all(map(math.isfinite, point.values())):
                raise ParameterError(f"The loss diverged in epoch {epoch + 1}. Lower learning_rate.")
            if dev is None or all(point["dev_loss"] < earlier["dev_loss"] for earlier in state.curve):
                state.best_epoch = epoch + 1
                best = _snapshot(model) if dev is not None and epoch + 1 < config.epochs else None
            state.curve.append(point)
            state.epoch_loss, state.epoch_items = 0.0, 0
            on_epoch(point)
            if rank() == 0:
                note(", ".join(f"{name.replace('_', ' ')} {value:.4g}" for name, value in point.items()))
    if best is not None:
        fill_weights(_trainable(model), best, checkpoints)
    engine.destroy()
    model.eval()
    return state


def train_step(engine: Any, examples: Sequences, step: Indices, budget: Budget) -> Tensor:
    """One update. Returns the first loss, summed over all ranks."""
    model = engine.module
    # Each loss is divided once, by its items in the whole step. DeepSpeed then averages over the ranks.
    counts = np.maximum(examples.counts[step].sum(axis=0), 1)
    scale = np.array(model.loss_weights[: len(counts)]) * world_size() / counts
    weights = torch.tensor(scale, dtype=torch.float32, device=device())
    while (total := _accumulate(engine, examples, step, weights, budget)) is None:
        if engine.zero_optimization():  # it has already sent part of these gradients to the other ranks
            raise ParameterError(
                "Under ZeRO a step cannot be taken again with less memory. "
                f"Set compute.tokens_per_pass to {budget.tokens}, and run again to resume."
            )
        engine.zero_grad()
    if world_size() > 1:
        if not engine.zero_optimization():
            engine.allreduce_gradients()
        torch.distributed.all_reduce(total)
    engine.step()
    return total


def _accumulate(engine: Any, examples: Sequences, step: Indices, weights: Tensor, budget: Budget) -> Tensor | None:
    """This rank's gradients for one step. Returns its first loss, or None if memory ran out."""

    def learn(indices: Indices) -> Tensor:
        # A rank with nothing to do must still join in, so it runs one example for no weight.
        sums = engine(examples.batch(indices if len(indices) else step[:1], device())) * bool(len(indices))
        engine.backward(sums @ weights)
        return sums[0].detach()

    passes = split_step(step, examples.lengths, budget=budget.tokens, ranks=world_size(), padded=budget.padded)[rank()]
    total = torch.zeros((), device=device())
    for number, indices in enumerate(passes, 1):
        engine.set_gradient_accumulation_boundary(number == len(passes))
        if (loss := budget.attempt(partial(learn, indices), examples.lengths[indices])) is None:
            return None
        total += loss
    return total


@torch.no_grad()
def mean_loss(model: Objective, examples: Sequences, compute: ComputeConfig) -> float:
    model.eval()
    budget = Budget(tokens_per_pass(compute, model), model.pads)
    total = sum(in_passes(lambda group: float(model(examples.batch(group, device()))[0]), examples.lengths, budget))
    return sum(gathered(total)) / max(int(examples.counts[:, 0].sum()), 1)


def _set_rate(engine: Any, step: int, total: int, warmup: float) -> None:
    """Linear warm-up, then linear decay to zero."""
    rising = round(total * warmup)
    factor = (step + 1) / (rising + 1) if step < rising else (total - step) / (total - rising)
    for group in engine.optimizer.param_groups:
        group["lr"] = group["peak_lr"] * factor


def _trainable(model: Objective) -> dict[str, Tensor]:
    return {name: weight for name, weight in model.named_parameters() if weight.requires_grad}


def _snapshot(model: Objective) -> dict[str, Tensor]:
    return {name: weight.detach().to("cpu", copy=True) for name, weight in _trainable(model).items()}


def _digest(model: Objective) -> list[float]:
    """Enough of the starting weights to tell one base from another."""
    return [weight.detach().flatten()[:64].double().sum().item() for weight in model.parameters()]
