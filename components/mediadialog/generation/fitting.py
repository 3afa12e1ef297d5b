"""Training one generator."""

from collections.abc import Callable, Sequence
from pathlib import Path

from mediadialog.generation.config import GeneratorConfig
from mediadialog.generation.dialogs import Dialog
from mediadialog.generation.generator import Generator, frequent_hosts
from mediadialog.generation.heads import discourse_labels, with_labels
from mediadialog.generation.records import Fit
from mediadialog.training.loop import Point, train
from mediadialog.workspace.compute import ComputeConfig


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
    generator = Generator.create(config, frequent_hosts(dialogs), attributes)
    if not config.epochs:
        return generator, {"curve": [], "best_epoch": 0}
    encoded = generator.encoder.encode(dialogs)
    examples = encoded.sequences
    if config.pattern_weight or config.types_weight:
        examples = with_labels(encoded, discourse_labels(dialogs, encoded.targets, attributes))
    held_out = generator.encoder.encode(dev).sequences
    outcome = train(generator.model, examples, held_out, config, compute, checkpoints=checkpoints, on_epoch=on_epoch)
    return generator, {
        "curve": outcome.curve,
        "best_epoch": outcome.best_epoch,
        "targets": len(encoded.targets),
        "targets_cut": sum(target.cut for target in encoded.targets),
        "sequences": len(examples),
        "tokens": int(examples.lengths.sum()),
    }
