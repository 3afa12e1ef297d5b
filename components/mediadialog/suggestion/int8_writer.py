"""Writing many questions at once on a CPU, with ONNX Runtime and without torch."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from mediadialog.suggestion.chat_format import ChatFormat
from mediadialog.suggestion.prompts import MOST_TOKENS, TEMPERATURE, TOP_K, is_over
from mediadialog.suggestion.records import Draft, Prompt
from mediadialog.suggestion.token_tree import TokenTree
from mediadialog.workspace.processes import thread_count

Floats = NDArray[np.float32]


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

    def logits(self, tree: TokenTree, nodes: Sequence[int]) -> Floats:
        """[nodes, vocabulary], of the token after each."""
        first = min(self._read, *nodes, len(tree) if tree is self._tree else tree.shared_with(self._tree))
        inputs = {
            "ids": np.array([tree.ids[first:]]),
            "positions": np.array([tree.positions[first:]]),
            "wanted": np.array(nodes) - first,
            "mask": np.where(tree.visible(first), np.float32(0), np.float32(-1e9)),
        }
        logits, *caches = self._session.run(
            None, inputs | {name: np.ascontiguousarray(cache[:, :, :first]) for name, cache in self._cache.items()}
        )
        self._tree, self._read, self._cache = tree, len(tree), dict(zip(self._cache, caches, strict=True))
        return logits


class Int8Writer:
    def __init__(self, name: str, folder: Path, *, knows_cues: bool) -> None:
        self.name, self.version, self._knows_cues = name, folder.name, knows_cues
        self._chat, self._reader = ChatFormat.load(folder), TreeReader(folder / "model.onnx")

    def write(self, prompts: Sequence[Prompt], seed: int) -> list[Draft]:
        chat, tree, draws = self._chat, TokenTree(), np.random.default_rng(seed)
        replies = [chat.replying("" if self._knows_cues else prompt.opening) for prompt in prompts]
        ends = {row: tree.add([*chat.asking(prompt.text), *replies[row]]) for row, prompt in enumerate(prompts)}
        scores: list[list[float]] = [[] for _ in prompts]
        while ends:
            logits = self._reader.logits(tree, list(ends.values()))
            for row, (token, score) in zip(list(ends), _sampled(logits, draws), strict=True):
                replies[row].append(token)
                scores[row].append(score)
                if token in chat.stops or len(replies[row]) >= MOST_TOKENS or is_over(chat.words.decode(replies[row])):
                    del ends[row]
                else:
                    ends[row] = tree.add([token], ends[row])
        return [Draft(chat.words.decode(ids), float(np.mean(logs))) for ids, logs in zip(replies, scores, strict=True)]


def _sampled(logits: Floats, draws: np.random.Generator) -> list[tuple[int, float]]:
    """For each row, a token and its log probability."""
    logits = logits - logits.max(axis=1, keepdims=True)
    top = np.argpartition(logits, -TOP_K)[:, -TOP_K:]
    noisy = np.take_along_axis(logits, top, axis=1) / TEMPERATURE + draws.gumbel(size=top.shape)
    rows = np.arange(len(logits))
    tokens = top[rows, noisy.argmax(axis=1)]
    return list(zip(tokens.tolist(), (logits[rows, tokens] - np.log(np.exp(logits).sum(axis=1))).tolist(), strict=True))
