"""Training a question-type labeller, and measuring it on labels that it never saw."""

import hashlib
from collections import Counter
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mediadialog.corpus.records import SPLITS, Split
from mediadialog.corpus.splits import hashed_split
from mediadialog.discourse.classifier import TextClassifier
from mediadialog.discourse.config import ClassifierConfig, LabelsConfig
from mediadialog.discourse.label_files import LabelledQuestion, attributes_of
from mediadialog.discourse.labeller import CARD, Labeller, encode_questions
from mediadialog.statistics.agreement import mean_kappa
from mediadialog.statistics.classification import score_predictions
from mediadialog.training.devices import rank
from mediadialog.workspace.compute import ComputeConfig
from mediadialog.workspace.errors import InputError
from mediadialog.workspace.outputs import atomic_folder, remove, write_stamped_json


def label_matrix(questions: Sequence[LabelledQuestion], attributes: Sequence[str]) -> NDArray[np.float32]:
    """[questions, attributes], with NaN where there is no label."""
    rows = [[question.label(attribute) for attribute in attributes] for question in questions]
    return np.array(rows, dtype=np.float32).reshape(-1, len(attributes))


def split_labels(
    questions: Sequence[LabelledQuestion], config: LabelsConfig, held_out: Collection[str] = ()
) -> dict[Split, list[LabelledQuestion]]:
    """By episode. Questions from the `held_out` episodes, on which generators are tested, never train a labeller."""
    parts: dict[Split, list[LabelledQuestion]] = {split: [] for split in SPLITS}
    for question in questions:
        split = hashed_split(question.episode, dev=config.dev, test=config.test, seed="labels")
        parts["test" if question.episode in held_out else split].append(question)
    if empty := [split for split in SPLITS if not parts[split]]:
        episodes = len({question.episode for question in questions})
        raise InputError(
            f"The {len(questions)} labelled questions, from {episodes} episodes, "
            f"leave nothing for {' or '.join(empty)}. "
            "Label more episodes, or set labels.seed_labels to true."
        )
    for attribute in attributes_of(questions):
        answers = {question.label(attribute) for question in parts["train"]} - {None}
        if len(answers) < 2:
            only = (
                "no training label"
                if not answers
                else f"only '{'yes' if answers.pop() else 'no'}' among its training labels"
            )
            raise InputError(
                f"The attribute '{attribute}' has {only}. Label examples of both answers, or remove its column."
            )
    return parts


def train_labeller(
    parts: dict[Split, list[LabelledQuestion]],
    config: ClassifierConfig,
    compute: ComputeConfig,
    folder: Path,
    *,
    checkpoints: Path,
) -> dict[str, Any]:
    """Stores the labeller in `folder`, and returns its card."""
    everything = [question for part in parts.values() for question in part]
    attributes = attributes_of(everything)
    classifier = TextClassifier.create(config, len(attributes))
    encoded = {
        split: encode_questions(classifier, [(q.history, q.question) for q in part], label_matrix(part, attributes))
        for split, part in parts.items()
    }
    thresholds = classifier.fit(encoded["train"], encoded["dev"], compute, checkpoints=checkpoints)
    card: dict[str, Any] = {
        "version": hashlib.sha256((config.model_dump_json() + encoded["train"].digest()).encode()).hexdigest()[:12],
        "config": config.model_dump(),
        "packs": classifier.packs,
        "thresholds": dict(zip(attributes, thresholds, strict=True)),
        "questions": {split: len(part) for split, part in parts.items()},
        "labellers": Counter(who for q in everything for who in sorted({who for a in q.answers.values() for who in a})),
        "agreement": {name: mean_kappa(q.answers.get(name, {}) for q in everything)._asdict() for name in attributes},
    }
    card["scores"] = measure(Labeller(classifier, card), parts["test"], compute)
    if rank() == 0:
        with atomic_folder(folder) as draft:
            classifier.save(draft)
            write_stamped_json(draft / CARD, card)
        remove(checkpoints)
    return card


def measure(
    labeller: Labeller, questions: Sequence[LabelledQuestion], compute: ComputeConfig | None = None
) -> dict[str, Any]:
    """Each attribute's scores beside those of always saying yes, with intervals by episode."""
    predicted = labeller.columns([(question.history, question.question) for question in questions], compute)
    episodes = np.array([question.episode for question in questions])
    scores = {}
    for attribute, labels in zip(
        labeller.thresholds, label_matrix(questions, list(labeller.thresholds)).T, strict=True
    ):
        known = ~np.isnan(labels)
        truth = labels[known] == 1
        scores[attribute] = {
            "questions": int(known.sum()),
            "model": score_predictions(truth, predicted[attribute][known], episodes[known]),
            "always_yes": score_predictions(truth, np.ones_like(truth), episodes[known]),
        }
    return scores
