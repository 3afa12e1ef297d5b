"""Table 3: how well a generator's states tell the dialog pattern and the question type.

The heads read the gold turn, so their scores are recognition and not prediction. A linear probe on frozen
states gives the same figure for rows with no head, and again from the context alone.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from mediadialog.evaluation.records import DiscourseScores
from mediadialog.generation.dialogs import Dialog
from mediadialog.generation.generator import Generator
from mediadialog.generation.heads import UNLABELLED, DiscourseLabels, discourse_labels
from mediadialog.generation.model import GroundedModel
from mediadialog.statistics.bootstrap import Estimate, cluster_totals, divide, estimate, resampled
from mediadialog.statistics.classification import best_threshold, confusion
from mediadialog.training.devices import autocast, device, gathered
from mediadialog.training.passes import Budget, in_passes, tokens_per_pass
from mediadialog.training.sequences import Indices
from mediadialog.workspace.compute import ComputeConfig

Array = NDArray[Any]


@torch.inference_mode()
def read_states(
    generator: Generator, dialogs: Sequence[Dialog], compute: ComputeConfig
) -> tuple[dict[str, Array], DiscourseLabels, Array]:
    """By target: the pooled states and the heads' probabilities; the labels; the episodes."""
    model, encoded = generator.model, generator.encoder.encode(dialogs)
    assert isinstance(model, GroundedModel)

    def read(group: Indices) -> dict[str, torch.Tensor]:
        with autocast(generator.config.precision):
            views = model.views(encoded.sequences.batch(group, device()))
            found = {
                "numbers": views.numbers,
                "probe": views.pooled(),
                "context_probe": views.pooled(context_only=True),
            }
            found |= {name: logits.float().sigmoid() for name, logits in model.head_logits(views).items()}
        return {name: values.cpu() for name, values in found.items()}

    budget = Budget(tokens_per_pass(compute, model), padded=False)
    parts = [part for share in gathered(in_passes(read, encoded.sequences.lengths, budget)) for part in share]
    joined = {name: torch.cat([part[name] for part in parts]) for name in parts[0]}
    order = joined.pop("numbers").argsort()
    arrays = {name: values[order].numpy() for name, values in joined.items()}
    return (
        arrays,
        discourse_labels(dialogs, encoded.targets, generator.attributes),
        np.array([t.episode for t in encoded.targets]),
    )


def score_discourse(
    generator: Generator,
    training: Sequence[Dialog],
    dev: Sequence[Dialog],
    test: Sequence[Dialog],
    compute: ComputeConfig,
) -> DiscourseScores:
    (known_states, known_labels, _), (dev_states, dev_labels, _), (states, labels, episodes) = (
        read_states(generator, dialogs, compute) for dialogs in (training, dev, test)
    )
    scores: DiscourseScores = {}
    for task, measure in (("patterns", _pattern_scores), ("types", _type_scores)):
        known, on_dev, wanted = (getattr(part, task) for part in (known_labels, dev_labels, labels))
        usable, tuning, scored = ((part != UNLABELLED).any(axis=1) for part in (known, on_dev, wanted))
        if not (usable.any() and scored.any()):
            continue
        values, counts = np.unique(known[usable], axis=0, return_counts=True)
        commonest = values[counts.argmax()] if task == "patterns" else known[usable].mean(axis=0) >= 0.5
        answers = {"majority": np.tile(commonest == 1, (len(wanted), 1))}
        chances = {
            name: _probe(known_states[name][usable], known[usable], dev_states[name], states[name])
            for name in ("context_probe", "probe")
        }
        chances |= {"head": [dev_states[task], states[task]]} if task in states else {}
        for name, (dev_chances, test_chances) in chances.items():
            answers[name] = (
                test_chances > 0.5
                if task == "patterns"
                else name_types(test_chances, known[usable].mean(axis=0), dev_chances[tuning], on_dev[tuning])
            )
        for name, predicted in answers.items():
            scores.setdefault(name, {}).update(measure(wanted[scored] == 1, predicted[scored], episodes[scored]))
    return scores


def name_types(chances: Array, shares: Array, dev_chances: Array, dev_labels: Array) -> Array:
    """Says yes where a type is likelier than its share in training, or by as much more or less as dev advises.

    At a probability of one half, a well calibrated head would never name a rare type.
    """
    shares = shares.clip(0.01, 0.99)
    on_test, on_dev = (p * (1 - shares) / (p * (1 - shares) + (1 - p) * shares) for p in (chances, dev_chances))
    return on_test > [best_threshold(*pair) for pair in zip(dev_labels.T == 1, on_dev.T, strict=True)]


def _probe(features: Array, labels: Array, *unseen: Array) -> list[Array]:
    """[targets, labels] probabilities for each of `unseen`."""

    def chances(column: Array) -> list[Array]:
        if column.min() == column.max():
            return [np.full(len(part), column[0]) for part in unseen]
        probe = make_pipeline(StandardScaler(), LogisticRegression(C=0.01, max_iter=500)).fit(features, column)
        return [probe.predict_proba(part)[:, 1] for part in unseen]

    return [np.column_stack(columns) for columns in zip(*map(chances, labels.T), strict=True)]


def _pattern_scores(truth: Array, predicted: Array, episodes: Array) -> dict[str, Estimate]:
    right = truth == predicted
    columns = {
        "pattern_exact": right.all(axis=1),
        "pattern_by_position": right.mean(axis=1),
        "all": np.ones(len(right)),
    }
    totals = resampled(cluster_totals(episodes, columns))
    return {name: estimate(100 * totals[name] / totals["all"]) for name in ("pattern_exact", "pattern_by_position")}


def _type_scores(truth: Array, predicted: Array, episodes: Array) -> dict[str, Estimate]:
    """F1 averaged over the attributes, against the labeller's answers and not people's."""
    attributes = range(truth.shape[1])
    cells = {f"{name}{a}": cell[:, a] for name, cell in confusion(truth, predicted).items() for a in attributes}
    totals = resampled(cluster_totals(episodes, cells))
    f1 = [divide(2 * totals[f"tp{a}"], 2 * totals[f"tp{a}"] + totals[f"fp{a}"] + totals[f"fn{a}"]) for a in attributes]
    return {"types_f1": estimate(100 * np.nan_to_num(f1).mean(axis=0))}
