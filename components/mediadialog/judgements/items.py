"""What there is to rate in a workspace, in the order in which it is offered."""

from collections.abc import Mapping, Sequence
from typing import Any, TypedDict

from mediadialog.corpus.records import Turn
from mediadialog.corpus.splits import stable_fraction
from mediadialog.corpus.store import read_episodes
from mediadialog.corpus.targets import opening_turns
from mediadialog.judgements.scope import Scope
from mediadialog.judgements.store import item_id
from mediadialog.retrieval.links import read_links
from mediadialog.workspace.errors import InputError
from mediadialog.workspace.outputs import read_json
from mediadialog.workspace.paths import Workspace
from mediadialog.workspace.tables import read_records


class Pair(TypedDict):
    """`turns` holds each system's, and `speakers` says who speaks in the history."""

    episode: str
    turn: int
    history: list[str]
    speakers: list[str]
    grounding: list[str]
    turns: dict[str, str]


class TopLink(TypedDict):
    source: str
    episode: str
    title: str | None
    opening: list[str]
    speakers: list[str]
    headline: str
    passage: str


GOLD = "gold"
CRITERIA = {
    "history": "Relevance to the history",
    "grounding": "Relevance to the grounding",
    "fluency": "Fluency",
    "engagement": "Engagement",
}
RELEVANCE = ("irrelevant", "somewhat relevant", "highly relevant")


def thresholds(workspace: Workspace) -> dict[str, float]:
    """For each kind of question. A card of format 1 has no other attributes."""
    path = workspace.result("analysis", "summary.json")
    card = read_json(path)["labeller"] if path.exists() else None
    if not card:
        raise InputError("This workspace has no labelled questions yet. Run `mediadialog run analyze` first.")
    return {kind: card["thresholds"][kind] for kind in card.get("kinds", card["thresholds"])}


def systems(scope: Scope) -> list[str]:
    return [*(row for row in scope.generators if scope.workspace.result("generators", row).exists()), GOLD]


def pairs(scope: Scope, names: Sequence[str]) -> list[Pair]:
    """Both systems' turns for each target. The grounding shown is both systems', so that it gives neither away."""
    if len(set(names)) != 2 or not set(names) <= set(systems(scope)):
        raise InputError(f"Choose two different systems from {', '.join(systems(scope))}.")
    targets: dict[tuple[str, int], Pair] = {}
    speakers = {e.id: _speakers(e.turns) for e in read_episodes(scope.workspace.data / "split", split="test")}
    for name in sorted(set(names) - {GOLD}):
        for row in read_records(scope.workspace.result("generators", name, "replies.parquet")):
            episode, turn, history = row["episode"], row["turn"], row["history"]
            before = speakers.get(episode, [])[turn - len(history) : turn]
            blank = Pair(episode=episode, turn=turn, history=history, speakers=before, grounding=[], turns={})
            item = targets.setdefault((episode, turn), blank)
            item["grounding"] = sorted({*item["grounding"], *row["grounding"]})
            item["turns"] |= {name: row["reply"]} | ({GOLD: row["gold"]} if GOLD in names else {})
    return [
        targets[key]
        for key in sorted(targets, key=lambda key: stable_fraction("rate", *sorted(names), *key))
        if len(targets[key]["turns"]) == 2
    ]


def link_sources(scope: Scope) -> list[str]:
    sources = ("retrieved", *(f"linked/{name}" for name in scope.linkers))
    return [source for source in sources if (scope.workspace.data / source).exists()]


def links(scope: Scope, source: str) -> list[TopLink]:
    """Each dialog with its top link. A rating is of one source, since the links that two share are the easy ones."""
    if source not in link_sources(scope):
        raise InputError(f"Choose links from {', '.join(link_sources(scope)) or 'a workspace that has run'}.")
    linked = read_links(scope.workspace.data / source).by_episode
    items: list[TopLink] = [
        {
            "source": source,
            "episode": e.id,
            "title": e.title,
            "opening": [t.text for t in opening_turns(e.turns)],
            "speakers": _speakers(opening_turns(e.turns)),
            "headline": link.title,
            "passage": link.passage,
        }
        for e in read_episodes(scope.workspace.data / "split")
        for link in linked.get(e.id, [])[:1]
    ]
    return sorted(items, key=lambda item: stable_fraction("rate", item["episode"]))


def id_without_source(link: Mapping[str, Any]) -> str:
    """What a rating of format 1 calls this link."""
    return item_id("link", {name: value for name, value in link.items() if name != "source"})


def _speakers(turns: Sequence[Turn]) -> list[str]:
    return [turn.speaker if turn.speaker.lower() == turn.role else f"{turn.speaker} ({turn.role})" for turn in turns]
