"""Writing many questions at once on a CPU, with ONNX Runtime and without torch."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import onnxruntime

from mediadialog.discourse.exchange_model import Floats
from mediadialog.suggestion.chat_format import ChatFormat
from mediadialog.suggestion.critic import merit_of
from mediadialog.suggestion.prompts import MOST_TOKENS, TEMPERATURE, TOP_K, is_over
from mediadialog.suggestion.records import Draft, Prompt
from mediadialog.suggestion.token_tree import TokenTree
from mediadialog.workspace.processes import thread_count


class Reading(NamedTuple):
    """A row for each node: the logits of the token after it, and its state part of the way up the model."""

    logits: Floats
    states: Floats


class TreeReader:
    """Keeps the keys and values of the nodes that it has read, for as long as the next tree begins alike."""

    def __init__(self, graph: Path) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = thread_count()
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
        self._session = onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
        caches = (value for value in self._session.get_inputs() if "old" in value.shape)
        self._cache = {value.name: np.zeros((*value.shape[:2], 0, value.shape[3]), np.float32) for value in caches}
        self._tree, self._read = TokenTree(), 0

    def read(self, tree: TokenTree, nodes: Sequence[int]) -> Reading:
        first = min(self._read, *nodes, len(tree) if tree is self._tree else tree.shared_with(self._tree))
        inputs = {
            "ids": np.array([tree.ids[first:]]),
            "positions": np.array([tree.positions[first:]]),
            "wanted": np.array(nodes) - first,
            "mask": np.where(tree.visible(first), np.float32(0), np.float32(-1e9)),
        }
        logits, states, *caches = self._session.run(
            None, inputs | {name: np.ascontiguousarray(cache[:, :, :first]) for name, cache in self._cache.items()}
        )
        self._tree, self._read, self._cache = tree, len(tree), dict(zip(self._cache, caches, strict=True))
        return Reading(logits, states)


class _Reply(NamedTuple):
    ids: list[int]
    log_probabilities: list[float]
    states: list[Floats]


class Int8Writer:
    """The `critic` comes with the shipped adapter, which has also learned the cues and so needs no opening."""

    def __init__(self, name: str, folder: Path, critic: Floats | None) -> None:
        self.name, self.version, self._critic = name, folder.name, critic
        self.drafts_a_point = 3 if critic is None else 6
        self._chat, self._reader = ChatFormat.load(folder), TreeReader(folder / "model.onnx")

    def write(self, prompts: Sequence[Prompt], seed: int) -> list[Draft]:
        chat, tree, draws = self._chat, TokenTree(), np.random.default_rng(seed)
        replies = [_Reply(chat.replying(prompt.opening if self._critic is None else ""), [], []) for prompt in prompts]
        ends = {row: tree.add([*chat.asking(prompt.text), *replies[row].ids]) for row, prompt in enumerate(prompts)}
        while ends:
            logits, states = self._reader.read(tree, list(ends.values()))
            for row, (token, score), state in zip(list(ends), _sampled(logits, draws), states, strict=True):
                ids, logs, read = replies[row]
                ids.append(token)
                logs.append(score)
                read.append(state)
                if token in chat.stops or len(ids) >= MOST_TOKENS or is_over(chat.words.decode(ids)):
                    del ends[row]
                else:
                    ends[row] = tree.add([token], ends[row])
        return [Draft(chat.words.decode(ids), merit_of(read[1:], logs, self._critic)) for ids, logs, read in replies]


def _sampled(logits: Floats, draws: np.random.Generator) -> list[tuple[int, float]]:
    """For each row, a token and its log probability."""
    logits = logits - logits.max(axis=1, keepdims=True)
    top = np.argpartition(logits, -TOP_K)[:, -TOP_K:]
    noisy = np.take_along_axis(logits, top, axis=1) / TEMPERATURE + draws.gumbel(size=top.shape)
    rows = np.arange(len(logits))
    tokens = top[rows, noisy.argmax(axis=1)]
    return list(zip(tokens.tolist(), (logits[rows, tokens] - np.log(np.exp(logits).sum(axis=1))).tolist(), strict=True))
