"""The EMNLP paper's Table 5 and its link ratings, from the judgements that match today's outputs."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any, TypedDict

import numpy as np

from mediadialog.judgements import items
from mediadialog.judgements.exports import Row, export_path, read_export
from mediadialog.judgements.scope import Scope
from mediadialog.judgements.store import item_id
from mediadialog.statistics.agreement import mean_kappa
from mediadialog.statistics.significance import preference_p_value


class Tally(TypedDict):
    items: int
    judgements: int
    shares: list[float]
    kappa: float | None


class Comparison(Tally):
    systems: Sequence[str]
    criterion: str
    p_value: float | None


class Relevance(Tally):
    source: str


class Ratings(TypedDict):
    comparisons: list[Comparison]
    links: list[Relevance]
    outdated: int


def answers_by_item(rows: Iterable[Row], question: str) -> list[dict[str, Any]]:
    """For each item, each judge's answer."""
    grouped: dict[str, dict[str, Any]] = {}
    for row in rows:
        if question in row["answers"]:
            grouped.setdefault(row["item"], {})[row["judge"]] = row["answers"][question]
    return list(grouped.values())


def summarize_ratings(scope: Scope) -> Ratings:
    pairs, links = (read_export(export_path(scope, task)) for task in ("pair", "link"))
    comparisons, relevance, counted = [], list[Relevance](), set()
    available = items.systems(scope)
    for names in sorted({tuple(sorted(row["turns"], key=lambda name: (name == items.GOLD, name))) for row in pairs}):
        current = (
            {item_id("pair", item) for item in items.pairs(scope, names)} if set(names) <= set(available) else set()
        )
        rows = [row for row in pairs if row["item"] in current]
        comparisons += [
            _compare(names, criterion, answers)
            for criterion in items.CRITERIA
            if (answers := answers_by_item(rows, criterion))
        ]
        counted |= current
    for source, current in _rated_links(scope, {row["item"] for row in links}).items():
        if answers := answers_by_item((row for row in links if row["item"] in current), "relevance"):
            relevance.append({"source": source, **_tally(answers, items.RELEVANCE)})
        counted |= current
    return {
        "comparisons": comparisons,
        "links": relevance,
        "outdated": sum(row["item"] not in counted for row in (*pairs, *links)),
    }


def _rated_links(scope: Scope, rated: set[str]) -> dict[str, set[str]]:
    """The items that count for each source.

    A rating of format 1 names no source. It counts for those with its link that are known to have been rated, as one
    is that alone has a rated link. Failing any, it counts for the first, which the page offers by default.
    """
    own: dict[str, set[str]] = {}
    holders: dict[str, list[str]] = {}
    for source in items.link_sources(scope) if rated else ():
        links = items.links(scope, source)
        own[source] = rated & {item_id("link", link) for link in links}
        for item in rated & set(map(items.id_without_source, links)):
            holders.setdefault(item, []).append(source)
    known = {source for source in own if own[source] or [source] in holders.values()}
    for item, sources in holders.items():
        for source in known.intersection(sources) or sources[:1]:
            own[source].add(item)
    return own


def _tally(answers: Sequence[dict[str, Any]], choices: Sequence[str]) -> Tally:
    counts = Counter(answer for item in answers for answer in item.values())
    return {
        "items": len(answers),
        "judgements": counts.total(),
        "shares": [counts[choice] / counts.total() for choice in choices],
        "kappa": mean_kappa(answers).kappa,
    }


def _compare(names: Sequence[str], criterion: str, answers: Sequence[dict[str, Any]]) -> Comparison:
    """An answer is the name of the preferred system, or None for a tie."""
    score = {names[0]: 1, names[1]: -1, None: 0}
    margins = np.array([np.mean([score[answer] for answer in item.values()]) for item in answers])
    return {"systems": names, "criterion": criterion, **_tally(answers, names), "p_value": preference_p_value(margins)}
