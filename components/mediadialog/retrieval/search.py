"""What the two engines have in common."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray


class Query(NamedTuple):
    """Documents are numbered by date, so the date rule is a number: only the first `visible` may be found."""

    text: str
    visible: int
    excluded: Sequence[int] = ()


class Hits(NamedTuple):
    """Best first; equal scores go by document number."""

    documents: NDArray[np.int64]
    scores: NDArray[np.float32]


class Index(Protocol):
    def search(self, queries: Sequence[Query], limit: int) -> list[Hits]: ...
