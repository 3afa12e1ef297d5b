"""A trained exchange model, as it is stored and run: in int8, by ONNX Runtime, without torch."""

from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice
from pathlib import Path
from typing import Literal, NamedTuple, Self

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer

from mediadialog.discourse.exchange_tokens import ExchangeTokenizer, ExchangeTokens
from mediadialog.discourse.records import Exchange
from mediadialog.workspace.compute import ComputeConfig
from mediadialog.workspace.outputs import read_stamped_json, write_stamped_json
from mediadialog.workspace.processes import thread_count
from mediadialog.workspace.progress import progress

Floats = NDArray[np.float32]

_GRAPH, _TOKENIZER, _SHAPE = "model.onnx", "tokenizer.json", "model.json"
_CHUNK = 16


class Shape(NamedTuple):
    """What the weights alone do not say."""

    outputs: list[str]
    layers: int
    heads: int
    epsilon: float


@dataclass(frozen=True)
class ExchangeModel:
    shape: Shape
    tokenizer: ExchangeTokenizer
    graph: bytes

    @classmethod
    def load(cls, folder: Path) -> Self:
        stored = read_stamped_json(folder / _SHAPE)
        words = Tokenizer.from_buffer((folder / _TOKENIZER).read_bytes())
        tokenizer = ExchangeTokenizer(words, stored.pop("first"), stored.pop("separator"))
        return cls(Shape(**stored), tokenizer, (folder / _GRAPH).read_bytes())

    def save(self, folder: Path) -> None:
        (folder / _GRAPH).write_bytes(self.graph)
        (folder / _TOKENIZER).write_text(self.tokenizer.words.to_str(), encoding="utf-8")
        marks = {"first": self.tokenizer.first, "separator": self.tokenizer.separator}
        write_stamped_json(folder / _SHAPE, self.shape._asdict() | marks)

    @property
    def outputs(self) -> list[str]:
        return self.shape.outputs

    def probabilities(self, exchanges: Sequence[Exchange], compute: ComputeConfig) -> Floats:
        """[exchanges, outputs]"""
        return self.read(exchanges, "probabilities")[0]

    def read(self, exchanges: Sequence[Exchange], *names: Literal["probabilities", "states"]) -> list[Floats]:
        """`states` are the turn's mean state halfway up and at the top, and the reply's at the top.

        One exchange a pass, and one pass a core. In a batch, its neighbours would change how it is rounded.
        """
        session = self._session

        def read_chunk(start: int) -> list[list[Floats]]:
            return [session.run(names, _inputs(tokens)) for tokens in self.tokenizer(exchanges[start : start + _CHUNK])]

        widths = {output.name: output.shape[0] for output in session.get_outputs()}
        found = [np.zeros((len(exchanges), widths[name]), np.float32) for name in names]
        pool = ThreadPoolExecutor(workers := thread_count())

        def chunks() -> Iterator[list[list[Floats]]]:
            """Only a few are submitted ahead, since an interpreter that is stopping waits for them all."""
            jobs = (pool.submit(read_chunk, start) for start in range(0, len(exchanges), _CHUNK))
            ahead = deque(islice(jobs, 2 * workers))
            while ahead:
                yield ahead.popleft().result()
                ahead.extend(islice(jobs, 1))

        try:
            rows = chain.from_iterable(chunks())
            for index, row in enumerate(progress(rows, "Labelling", unit="turns", total=len(exchanges))):
                for table, values in zip(found, row, strict=True):
                    table[index] = values
        finally:
            pool.shutdown(cancel_futures=True)
        return found

    @cached_property
    def _session(self) -> onnxruntime.InferenceSession:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        # The graph is fused already. Fusing its norms too would put them in a kernel five times as slow.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
        return onnxruntime.InferenceSession(self.graph, options, providers=["CPUExecutionProvider"])


def _inputs(tokens: ExchangeTokens) -> dict[str, NDArray[np.int64]]:
    history, turn, reply = map(len, tokens)
    inputs = {
        "question_ids": tokens.history + tokens.turn,
        "question_types": [0] * history + [1] * turn,
        "question_positions": range(history + turn),
        "reply_ids": tokens.reply,
        "reply_types": [0] * reply,
        "reply_positions": range(history + turn, history + turn + reply),
    }
    return {name: np.array([values], np.int64) for name, values in inputs.items()}
