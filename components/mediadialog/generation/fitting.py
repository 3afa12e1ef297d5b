"""Training one generator: a search for its step size, then the run, which must beat the untuned model on dev."""

import hashlib
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from mediadialog.generation.config import GeneratorConfig
from mediadialog.generation.dialogs import Dialog, some_dialogs
from mediadialog.generation.generator import Generator, frequent_hosts
from mediadialog.generation.heads import discourse_labels, with_labels
from mediadialog.generation.model import GroundedModel
from mediadialog.generation.records import Fit, Trial
from mediadialog.training.devices import device, gathered, rank
from mediadialog.training.loop import Point, mean_loss, train
from mediadialog.training.sequences import Sequences
from mediadialog.workspace.compute import ComputeConfig
from mediadialog.workspace.outputs import read_json, write_json
from mediadialog.workspace.progress import note


def fit_generator(
    dialogs: Sequence[Dialog],
    dev: Sequence[Dialog],
    config: GeneratorConfig,
    compute: ComputeConfig,
    *,
    checkpoints: Path,
    attributes: Sequence[str] = (),
    on_epoch: Callable[[Point], None] = lambda point: None,
) -> tuple[Generator, Fit]:
    """The generator at its best epoch, and a summary of its training."""
    row = _Row(config, frequent_hosts(dialogs), attributes, compute)
    if not config.epochs:
        return row.untuned(), {"curve": [], "best_epoch": 0}
    trials = _search(row, dialogs, dev, checkpoints) if config.rate_factors else []
    rate = min(trials, key=lambda trial: trial["dev_loss"])["learning_rate"] if trials else config.learning_rate
    generator = row.untuned()
    (examples, cut), held_out = row.prepare(generator, dialogs), generator.encoder.encode(dev).sequences
    before, chosen = mean_loss(generator.model, held_out, compute), config.model_copy(update={"learning_rate": rate})
    outcome = train(generator.model, examples, held_out, chosen, compute, checkpoints=checkpoints, on_epoch=on_epoch)
    gained = outcome.curve[outcome.best_epoch - 1]["dev_loss"] < before
    if not gained and rank() == 0:
        note(f"No epoch beat the untuned model's dev loss of {before:.4g}, so that model is kept.")
    return generator if gained else row.untuned(), {
        "curve": outcome.curve,
        "best_epoch": outcome.best_epoch if gained else 0,
        "learning_rate": rate,
        "search": trials,
        "untuned_dev_loss": before,
        "targets": sum(len(dialog.targets) for dialog in dialogs),
        "targets_cut": cut,
        "sequences": len(examples),
        "tokens": int(examples.lengths.sum()),
    }


@dataclass(frozen=True)
class _Row:
    config: GeneratorConfig
    hosts: Sequence[str]
    attributes: Sequence[str]
    compute: ComputeConfig

    def untuned(self) -> Generator:
        generator = Generator.create(self.config, self.hosts, self.attributes)
        generator.model.to(device()).eval()
        return generator

    def prepare(self, generator: Generator, dialogs: Sequence[Dialog]) -> tuple[Sequences, int]:
        """Readies any heads for these dialogs. Returns the examples, and how many of their targets were cut."""
        encoded = generator.encoder.encode(dialogs)
        examples = encoded.sequences
        if isinstance(generator.model, GroundedModel) and generator.model.head_inputs:
            generator.model.measure_head_inputs(examples)
            examples = with_labels(encoded, discourse_labels(dialogs, encoded.targets, self.attributes))
        return examples, sum(target.cut for target in encoded.targets)


def _search(row: _Row, dialogs: Sequence[Dialog], dev: Sequence[Dialog], checkpoints: Path) -> list[Trial]:
    """One epoch on a few dialogs for each step size. Finished trials are kept for a resumed run."""
    config, count = row.config, math.ceil(row.config.search_share * len(dialogs))
    dialogs, dev = some_dialogs(dialogs, count), some_dialogs(dev, count)
    identity = hashlib.sha256(repr((config, row.hosts, dialogs, dev)).encode()).hexdigest()
    path = checkpoints / f"search-{identity[:12]}.json"
    trials: list[Trial] = gathered(read_json(path) if path.exists() else [])[0]
    for factor in config.rate_factors[len(trials) :]:
        short = config.model_copy(update={"learning_rate": config.learning_rate * factor, "epochs": 1})
        generator = row.untuned()
        examples, held_out = row.prepare(generator, dialogs)[0], generator.encoder.encode(dev).sequences
        (point,) = train(
            generator.model, examples, held_out, short, row.compute, checkpoints=checkpoints / "trial"
        ).curve
        trials.append({"learning_rate": short.learning_rate, "dev_loss": point["dev_loss"]})
        if rank() == 0:
            write_json(path, trials)
    return trials
