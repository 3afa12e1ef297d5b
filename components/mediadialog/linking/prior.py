"""What retrieval believed of each candidate, by its words and its age, before the linker read it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mediadialog.linking.assignment import Losses, Ranking
from mediadialog.retrieval.links import Candidate
from mediadialog.retrieval.recency import Pool, estimate_recency, freshness, log_odds, spread

# A language model is far too sure of itself: at full weight it does worse than retrieval alone. Chosen on train.
_LIKELIHOOD_WEIGHT = 0.2
_HOPELESS = 5  # log odds behind the best, which reading seldom makes up


@dataclass(frozen=True, kw_only=True)
class Prior:
    """The candidates were scored with `recency`, among documents of these `days`, up to the `same_day` or not."""

    candidates: Mapping[str, Sequence[Candidate]]
    recency: float
    days: NDArray[np.int32]
    same_day: bool

    def losses(self, pools: Ranking, read: Callable[[Ranking], Losses]) -> Losses:
        """Only documents that have a chance are read, and only if there is a choice. The rest count as the worst."""
        contenders = {}
        for episode, pool in pools.items():
            odds = log_odds(self._of(episode, pool)[0])
            close = [number for number, its in zip(pool, odds, strict=True) if its > odds.max() - _HOPELESS]
            contenders[episode] = close if len(close) > 1 else []
        losses = {}
        for episode, found in read(contenders).items():
            known = dict(zip(contenders[episode], found, strict=True))
            losses[episode] = np.array([known.get(number, found.max(initial=0)) for number in pools[episode]])
        return losses

    def posterior(self, episode: str, pool: Sequence[int], losses: NDArray[Any], recency: float) -> NDArray[Any]:
        """Each document's log odds, given the dialog's loss with it."""
        scores, ages = self._of(episode, pool)
        return log_odds(scores * freshness(ages, recency - self.recency)) - _LIKELIHOOD_WEIGHT * losses

    def estimate(self, pools: Ranking, losses: Losses) -> float:
        """The recency under which these dialogs are likeliest, now that the linker has read their pools."""
        read = []
        for episode in spread([episode for episode, pool in pools.items() if pool]):
            pool = pools[episode]
            _, ages = self._of(episode, pool)
            day = self.days[pool[0]] + ages[0]
            visible = int(np.searchsorted(self.days, day, "right" if self.same_day else "left"))
            read.append(Pool(self.posterior(episode, pool, losses[episode], 0), ages, day, visible))
        return estimate_recency(read, self.days)

    def _of(self, episode: str, pool: Sequence[int]) -> tuple[NDArray[Any], NDArray[Any]]:
        known = {candidate.document: candidate for candidate in self.candidates.get(episode, ())}
        return np.array([known[n].score for n in pool]), np.array([known[n].age for n in pool], np.int32)
