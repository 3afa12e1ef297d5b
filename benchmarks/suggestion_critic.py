"""Fits the critic that ranks the shipped adapter's drafts. Run it whenever the adapter changes.

    python -m benchmarks.suggestion_critic JUDGED.jsonl

JUDGED has the lines that `suggestion_adapter` reads, holding the adapter's own drafts. Each has a `grade`: 1 where it
could be asked, 1.5 where it is as sharp as a good host's question, and otherwise 0.
"""

import json
import sys
from pathlib import Path

import numpy as np
from safetensors.numpy import save_file
from scipy.special import log_softmax
from sklearn.linear_model import Ridge

from mediadialog.corpus.records import Turn
from mediadialog.suggestion.chat_format import ChatFormat
from mediadialog.suggestion.critic import features_of
from mediadialog.suggestion.int8_writer import TreeReader
from mediadialog.suggestion.prompts import prompt_for
from mediadialog.suggestion.records import Point
from mediadialog.suggestion.scene import scene_of
from mediadialog.suggestion.token_tree import TokenTree
from mediadialog.suggestion.writers import DEFAULT_MODEL, SHIPPED_ADAPTER, converted

PENALTY = 3000
FREER = 6  # the two plain features are shrunk far less than each of the state's


def features(example, chat, reader):
    scene = scene_of([Turn("", turn["role"], turn["text"]) for turn in example["turns"]])
    for draft in example["questions"]:
        tree, ids = TokenTree(), chat.replying(draft["question"])
        start = tree.add(chat.asking(prompt_for(scene, Point(draft["takes_up"], draft["reason"]), draft["type"]).text))
        logits, states = reader.read(tree, range(start, tree.add(ids[:-1], start) + 1))
        yield features_of(states[1:], log_softmax(logits, axis=1)[range(len(ids)), ids])


def fit(rows, grades):
    """Weights for the features as they come, the last of which is a constant."""
    scale = rows[:, :-1].std(axis=0) + 1e-6
    scale[-2:] /= FREER
    model = Ridge(PENALTY).fit(rows[:, :-1] / scale, grades)
    return np.append(model.coef_ / scale, model.intercept_).astype(np.float32)


def main():
    examples = [json.loads(line) for line in Path(sys.argv[1]).read_text().splitlines()]
    folder = converted(DEFAULT_MODEL, SHIPPED_ADAPTER)
    chat, reader = ChatFormat.load(folder), TreeReader(folder / "model.onnx")
    rows = np.array([row for example in examples for row in features(example, chat, reader)])
    grades = [draft["grade"] for example in examples for draft in example["questions"]]
    save_file({"weights": fit(rows, grades)}, SHIPPED_ADAPTER / "critic.safetensors")


if __name__ == "__main__":
    main()
