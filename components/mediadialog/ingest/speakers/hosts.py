"""Who hosts an episode whose labels do not say."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence

from mediadialog.ingest.speakers.conduct import Conduct
from mediadialog.ingest.speakers.labels import Words, is_numbered, is_position
from mediadialog.ingest.speakers.people import Person
from mediadialog.ingest.speakers.vocabulary import OFFICES, QUESTIONERS

Conducts = Mapping[Person, Conduct]


class Regulars:
    """Who returns across the episodes read together, and how they behave when they do."""

    def __init__(self) -> None:
        self.episodes: Counter[Words] = Counter()
        self.led: Counter[Words] = Counter()
        self.kept_up: Counter[Words] = Counter()

    def count(self, people: Sequence[Person], conducts: Conducts) -> list[Person]:
        """Returns those who host by this episode's evidence alone."""
        hosts = [person for person in people if person.role == "host"]
        candidates = [] if hosts else host_candidates(people, conducts)
        hosts += [max(candidates, key=lambda person: _evidence(person, conducts[person]))] if candidates else []
        for person in people:
            if person.kind != "clip" and not is_numbered(person.words):
                self.episodes[person.words] += 1
                if person in hosts or (person in conducts and _keeps_up(conducts[person])):
                    self.led[person.words] += person in hosts
                    self.kept_up[person.words] += 1
        return hosts

    def leaning(self, person: Person) -> float:
        """From -1 for one who is always a guest to 1 for one who always leads. One episode says nothing."""
        episodes = self.episodes[person.words]
        return (2 * self.led[person.words] - episodes) / (episodes + 2) if episodes > 2 else 0


def host_candidates(people: Sequence[Person], conducts: Conducts) -> list[Person]:
    """A named reporter leads only a piece that nobody hands over to them."""
    if len(people) < 2:
        return []
    live = [person for person in people if person in conducts]
    return [p for p in live if p.role is None or (p.kind == "reporter" and (conducts[p].opens or _is_questioner(p)))]


def infer_hosts(candidates: Sequence[Person], conducts: Conducts, regulars: Regulars) -> None:
    """Gives each candidate a role, with its reason and doubt."""
    scores = {person: _evidence(person, conducts[person]) + 0.8 * regulars.leaning(person) for person in candidates}
    lead = max(candidates, key=lambda person: scores[person])
    others = {p: _co_hosting(p, conducts, lead, regulars) for p in candidates if p is not lead}
    rival = max((scores[person] for person, evidence in others.items() if evidence <= 0), default=-1)
    for person in candidates:
        margin = scores[lead] - rival if person is lead else others[person]
        if person is lead or margin > 0:
            person.role, person.kind = "host", None
        else:
            margin = min(-margin, scores[lead] - scores[person])
            if person.words[0] in ("journalist", "press"):
                person.role, person.kind = "guest", "reporter"
        person.reason = _reason(person, conducts[person], regulars)
        person.doubt = round(2 / (1 + math.exp(2.5 * margin)), 2)


def _is_questioner(person: Person) -> bool:
    return person.words[0] in QUESTIONERS and len(person.words) <= 2


def _holds_office(person: Person) -> bool:
    return person.words == ("pm",) or bool(
        OFFICES.intersection(person.words if is_position(person.words) else person.titles)
    )


def _evidence(person: Person, conduct: Conduct) -> float:
    """Opening counts for little: teasers and press conferences begin with the guest."""
    return (
        2 * conduct.asks
        + 1.5 * conduct.turns
        - 0.8 * conduct.talk
        + 0.4 * min(conduct.hosting, 3)
        - 0.8 * min(conduct.guesting, 1)
        + 0.3 * conduct.introduces
        + 0.25 * conduct.opens
        + min(1.5, 0.4 + 4 * conduct.turns) * _is_questioner(person)
        - 0.8 * _holds_office(person)
    )


def _keeps_up(conduct: Conduct) -> bool:
    """Heard throughout, and asking more than their share of the talk."""
    return conduct.spread >= 0.5 and conduct.asks > conduct.talk


def _co_hosting(person: Person, conducts: Conducts, lead: Person, regulars: Regulars) -> float:
    """Above 0 for another host."""
    conduct, words = conducts[person], person.words
    if _is_questioner(person):
        return min(1.5, 10 * (conduct.turns - 0.1))
    episodes = regulars.episodes[words]
    habit = (regulars.led[words] + regulars.kept_up[words]) / (2 * episodes) if episodes > 1 else 0
    has_guest = len(conducts) > 2
    if not has_guest and regulars.led[words] < 0.25 * episodes:  # a regular commentator
        habit = 0
    asking = math.log((conduct.asks + 0.03) / (conduct.talk + 0.03))
    return (
        -0.9
        + 0.9 * max(-1, min(1, asking)) * has_guest
        + 0.4 * min(conduct.hosting, 2) * has_guest
        + 0.5 * min(1, 5 * conduct.asks) * has_guest
        - 0.6 * min(conduct.guesting, 2)
        + 2.0 * min(1, 2 * habit) * (0.7 if episodes == 2 else 1)
        - 4 * max(0, 0.6 - conduct.spread)
        - 2 * _holds_office(person)
    )


def _reason(person: Person, conduct: Conduct, regulars: Regulars) -> str:
    episodes, led = regulars.episodes[person.words], regulars.led[person.words]
    signs = {
        "labelled as a questioner": _is_questioner(person),
        "holds an office": _holds_office(person),
        f"asks in {conduct.questions:,} turn{'s' * (conduct.questions != 1)}, has {conduct.talk:.0%} of the talk": True,
        "welcomes or thanks as a host does": conduct.hosting > conduct.guesting,
        "thanks as a guest does": conduct.guesting > conduct.hosting,
        "introduces another speaker": conduct.introduces and person.role == "host",
        f"leads {led} of the {episodes} episodes that they are in": episodes > 1,
    }
    return "; ".join(sign for sign, shown in signs.items() if shown)
