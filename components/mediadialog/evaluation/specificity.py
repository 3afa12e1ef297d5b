"""Normalised inverse document frequency (See et al., 2019)."""

import math
import re
from collections import Counter
from collections.abc import Iterable

_WORD = re.compile(r"\w+(?:'\w+)?")


class Specificity:
    """A word scores 0 if it is in the most training turns, and 1 if it is in the fewest."""

    def __init__(self, turns: Iterable[str]) -> None:
        self._counts: Counter[str] = Counter()
        for turn in turns:
            self._counts.update(set(_WORD.findall(turn.lower())))
        self._most = math.log(max(self._counts.values(), default=1))
        self._span = self._most - math.log(min(self._counts.values(), default=1)) or 1.0

    def of(self, text: str) -> float | None:
        """Unknown words are skipped, so that gibberish earns nothing. None when no word is known."""
        counts = [self._counts[word] for word in _WORD.findall(text.lower()) if word in self._counts]
        return sum(self._most - math.log(count) for count in counts) / self._span / len(counts) if counts else None
