"""Sequences that begin alike, held as a tree, so that a model reads what they share only once."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

ROOT = -1


class TokenTree:
    """Nodes are numbered as they are added, so a parent comes before its children."""

    def __init__(self) -> None:
        self.ids: list[int] = []
        self.parents: list[int] = []
        self.positions: list[int] = []
        self._children: dict[tuple[int, int], int] = {}

    def __len__(self) -> int:
        return len(self.ids)

    def add(self, ids: Iterable[int], node: int = ROOT) -> int:
        """Hangs `ids` from `node`, and returns the node of the last."""
        for token in ids:
            child = self._children.setdefault((node, token), len(self))
            if child == len(self):
                self.ids.append(token)
                self.parents.append(node)
                self.positions.append(0 if node == ROOT else self.positions[node] + 1)
            node = child
        return node

    def shared_with(self, other: "TokenTree") -> int:
        """How many of the first nodes are the same in both."""
        pairs = zip(self._children, other._children, strict=False)
        return next((node for node, (ours, theirs) in enumerate(pairs) if ours != theirs), min(len(self), len(other)))

    def visible(self, first: int = 0) -> NDArray[np.bool_]:
        """[nodes from `first` on, all nodes]: each sees itself and its ancestors."""
        mask = np.zeros((len(self) - first, len(self)), bool)
        for row, node in enumerate(range(first, len(self))):
            mask[row, node], node = True, self.parents[node]
            if node >= first:
                mask[row] |= mask[node - first]
                continue
            while node != ROOT:
                mask[row, node], node = True, self.parents[node]
        return mask
