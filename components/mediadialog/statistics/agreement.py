"""Agreement between raters."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from itertools import combinations
from typing import NamedTuple


class Agreement(NamedTuple):
    kappa: float | None
    pairs: int


def cohen_kappa(first: Sequence[Hashable], second: Sequence[Hashable]) -> float | None:
    """None where chance alone would give full agreement, as when both always say yes."""
    total = len(first)
    agreed = sum(one == other for one, other in zip(first, second, strict=True))
    seconds = Counter(second)
    by_chance = sum(count * seconds[answer] for answer, count in Counter(first).items())
    return (total * agreed - by_chance) / (total**2 - by_chance) if by_chance < total**2 else None


def mean_kappa(items: Iterable[Mapping[str, Hashable]]) -> Agreement:
    """From each item's answers by rater: Cohen's kappa for every two raters, weighted by their shared items."""
    shared: dict[tuple[str, str], list[tuple[Hashable, Hashable]]] = {}
    for answers in items:
        for one, other in combinations(sorted(answers), 2):
            shared.setdefault((one, other), []).append((answers[one], answers[other]))
    kappas = [(cohen_kappa(*zip(*pairs, strict=True)), len(pairs)) for pairs in shared.values()]
    defined = [(kappa, count) for kappa, count in kappas if kappa is not None]
    weight = sum(count for _, count in defined)
    mean = sum(kappa * count for kappa, count in defined) / weight if weight else None
    return Agreement(mean, sum(count for _, count in kappas))
