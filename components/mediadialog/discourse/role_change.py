"""Role change: from the sentences so far, will someone else speak next? (arXiv paper, section 4.2)"""

from collections.abc import Iterable, Mapping
from pathlib import Path

import numpy as np

from mediadialog.corpus.records import Episode, Split
from mediadialog.corpus.sentences import split_sentences
from mediadialog.corpus.splits import stable_fraction
from mediadialog.discourse.classifier import Piece, TextClassifier, predict, to_sequences
from mediadialog.discourse.config import RoleChangeConfig
from mediadialog.discourse.records import RoleChangeSummary
from mediadialog.statistics.classification import best_threshold, score_predictions
from mediadialog.training.loop import train
from mediadialog.training.pretrained import tokenize
from mediadialog.training.sequences import Sequences
from mediadialog.workspace.compute import ComputeConfig


def encode_sentences(
    classifier: TextClassifier, episodes: Iterable[Episode], most: int | None
) -> tuple[Sequences, list[str]]:
    """An example for each sentence but an episode's last, with the newest tokens kept; and each one's episode."""
    tokenizer, room = classifier.tokenizer, classifier.config.max_tokens - 2
    parts = []
    owners: list[str] = []
    for episode in sorted(episodes, key=lambda episode: stable_fraction("role change", episode.id)):
        if most is not None and len(owners) >= most:
            break
        sentences = [(turn, sentence) for turn in episode.turns for sentence in split_sentences(turn.text)]
        pieces = [
            Piece(ids, 0, 1 if turn.role == "host" else 2)
            for (turn, _), ids in zip(
                sentences, tokenize(tokenizer, [f" {sentence}" for _, sentence in sentences]), strict=True
            )
        ]
        examples = [
            [Piece([tokenizer.cls_token_id], 0), *_newest(pieces, last, room), Piece([tokenizer.sep_token_id], 1)]
            for last in range(len(pieces) - 1)
        ]
        changes = [sentences[index][0] is not sentences[index + 1][0] for index in range(len(examples))]
        parts.append(to_sequences(examples, np.array(changes, dtype=np.float32)[:, None]))
        owners += [episode.id] * len(examples)
    return Sequences.joined(parts), owners


def _newest(pieces: list[Piece], last: int, room: int) -> list[Piece]:
    kept = []
    for index in range(last, -1, -1):
        if room <= 0:
            break
        kept.append(pieces[index]._replace(ids=pieces[index].ids[-room:], type=int(index == last)))
        room -= len(kept[-1].ids)
    return kept[::-1]


def detect_role_change(
    episodes: Mapping[Split, Iterable[Episode]], config: RoleChangeConfig, compute: ComputeConfig, *, checkpoints: Path
) -> RoleChangeSummary:
    """Trains a detector, and returns its test scores beside the two constant answers'."""
    classifier = TextClassifier.create(config, 1, speakers=config.speakers)
    most = config.most_examples
    examples, _ = encode_sentences(classifier, episodes["train"], most)
    dev, _ = encode_sentences(classifier, episodes["dev"], most and most // 8)
    test, owners = encode_sentences(classifier, episodes["test"], most and most // 2)
    train(classifier.model, examples, dev, config, compute, checkpoints=checkpoints)
    threshold = best_threshold(dev.values["labels"][:, 0] == 1, predict(classifier.model, dev, compute)[:, 0])
    truth = test.values["labels"][:, 0] == 1
    answers = {
        "model": predict(classifier.model, test, compute)[:, 0] >= threshold,
        "always_change": np.ones_like(truth),
        "never_change": np.zeros_like(truth),
    }
    return {
        "config": config.model_dump(),
        "threshold": threshold,
        "sentences": {"train": len(examples), "dev": len(dev), "test": len(test)},
        "change_share": float(truth.mean()),
        "scores": {name: score_predictions(truth, predicted, owners) for name, predicted in answers.items()},
    }
