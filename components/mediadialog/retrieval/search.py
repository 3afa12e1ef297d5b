"""What the two engines have in common."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray


class Query(NamedTuple):
    """Documents are numbered by date, so the date rule is a number: only the first `visible` may be found.

    Their ages count from `day`.
    """

    text: str
    visible: int
    excluded: Sequence[int] = ()
    day: int = 0


class Hits(NamedTuple):
    """Best first; equal scores go by document number."""

    documents: NDArray[np.int64]
    scores: NDArray[np.float32]


class Index(Protocol):
    def search(self, queries: Sequence[Query], limit: int, recency: float = 0) -> list[Hits]:
        """Each score is multiplied by the document's `recency.freshness`."""
