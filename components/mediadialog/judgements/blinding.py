"""Keeps a comparison blind: a turn that a judge meets twice gives away who wrote it."""

from collections.abc import Mapping

from mediadialog.judgements.exports import Row

_Said = tuple[str, int, str]  # episode, turn, text


def blind_pairs(queue: Mapping[str, Row], seen: Mapping[str, Row]) -> dict[str, Row]:
    """The pairs that one judge can rate, given those that they have `seen` in any comparison.

    A turn that is up for judging appears in no other pair, as a candidate or in the history.
    """
    judged, read, blind = set[_Said](), set[_Said](), {}

    def meet(pair: Row) -> None:
        judged.update(_candidates(pair))
        read.update(_candidates(pair), _history(pair))

    for pair in seen.values():
        meet(pair)
    for key, pair in queue.items():
        if key in seen or (read.isdisjoint(_candidates(pair)) and judged.isdisjoint(_history(pair))):
            meet(pair)
            blind[key] = pair
    return blind


def _candidates(pair: Row) -> list[_Said]:
    return [(pair["episode"], pair["turn"], text) for text in pair["turns"].values()]


def _history(pair: Row) -> list[_Said]:
    first = pair["turn"] - len(pair["history"])
    return [(pair["episode"], turn, text) for turn, text in enumerate(pair["history"], first)]
