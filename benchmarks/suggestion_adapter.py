"""Trains the adapter that ships with `suggest`. Its model card describes the examples.

    python -m benchmarks.suggestion_adapter EXAMPLES.jsonl NEW_FOLDER

A line of EXAMPLES has `turns`, each with `role` and `text`, and `questions`, each with `question`, `takes_up`, `reason`
and `type`, as `suggest --json` gives them.
"""

import argparse
import json
import random
from pathlib import Path

import numpy as np
import torch
import transformers

from mediadialog.corpus.records import Turn
from mediadialog.suggestion.chat_format import ChatFormat
from mediadialog.suggestion.prompts import prompt_for
from mediadialog.suggestion.records import Point
from mediadialog.suggestion.scene import scene_of
from mediadialog.suggestion.token_tree import TokenTree
from mediadialog.suggestion.writers import DEFAULT_MODEL
from mediadialog.training.config import TrainingConfig
from mediadialog.training.cross_entropy import token_losses
from mediadialog.training.devices import for_inference
from mediadialog.training.loop import train
from mediadialog.training.objective import Objective
from mediadialog.training.pretrained import load_model, load_tokenizer
from mediadialog.training.sequences import Sequences
from mediadialog.workspace.compute import ComputeConfig

CHANCE_OF_A_CUE = 0.65


class Adapted(Objective):
    """An example is a tree: one scene, with a branch for each question. The loss is on the questions alone."""

    def __init__(self, network, trees):
        super().__init__()
        self.network, self.trees = network, trees

    def losses(self, batch):
        model, total = self.network.get_base_model(), 0
        for number in batch.values["number"].tolist():
            tree, nodes, labels = self.trees[number]
            ids, positions, visible = (
                torch.as_tensor(values, device=model.device)[None]
                for values in (tree.ids, tree.positions, tree.visible()[None])
            )
            states = model.model(ids, visible, positions, use_cache=False).last_hidden_state[0]
            total += token_losses(model.lm_head(states[nodes]), torch.tensor(labels, device=model.device)).sum()
        return total[None]


def tree_of(example, chat, draws):
    """The tree, the nodes that predict a question's tokens, and those tokens."""
    scene = scene_of([Turn("", turn["role"], turn["text"]) for turn in example["turns"]])
    tree, nodes, labels = TokenTree(), [], []
    for written in example["questions"]:
        kind = {attribute: holds for attribute, holds in written["type"].items() if draws.random() < CHANCE_OF_A_CUE}
        node = tree.add(chat.asking(prompt_for(scene, Point(written["takes_up"], written["reason"]), kind).text))
        reply = chat.replying(written["question"])
        nodes += [node, *(node := tree.add([token], node) for token in reply[:-1])]
        labels += reply
    return tree, nodes, labels


def sequences(trees, numbers):
    chosen = [trees[number] for number in numbers]
    return Sequences(
        {"ids": np.concatenate([tree.ids for tree, _, _ in chosen])},
        np.array([len(tree) for tree, _, _ in chosen]),
        np.array([[len(labels)] for _, _, labels in chosen]),
        {"number": np.array(numbers)},
    )


def main():
    import peft

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("examples", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--base", default=DEFAULT_MODEL)
    given = parser.parse_args()
    torch.manual_seed(0)
    chat, draws = ChatFormat.of(load_tokenizer(given.base)), random.Random(0)
    trees = [tree_of(json.loads(line), chat, draws) for line in given.examples.read_text().splitlines()]
    base = load_model(transformers.AutoModelForCausalLM, given.base)
    for_inference(base, "auto")
    # The lower layers stay as they are, which spares most of their backward pass.
    layers = list(range(base.config.num_hidden_layers))[-20:]
    matrices = [f"{name}_proj" for name in ("q", "k", "v", "o", "gate", "up", "down")]
    network = peft.get_peft_model(
        base, peft.LoraConfig(r=16, lora_alpha=32, target_modules=matrices, layers_to_transform=layers)
    )
    config = TrainingConfig(epochs=1, learning_rate=7e-4, warmup=0.03, tokens_per_step=1500)
    compute, dev = ComputeConfig(tokens_per_pass=512, checkpoint_minutes=5), len(trees) // 80
    parts = (sequences(trees, numbers) for numbers in (range(dev, len(trees)), range(dev)))
    train(Adapted(network, trees), *parts, config, compute, checkpoints=given.folder.with_suffix(".checkpoints"))
    network.half().save_pretrained(given.folder)


if __name__ == "__main__":
    main()
