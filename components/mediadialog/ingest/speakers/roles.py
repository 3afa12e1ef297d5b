"""Each person's role, from the user's word, the labels, the header or else their conduct."""

from collections.abc import Mapping, Sequence

from mediadialog.corpus.records import Role, RoleSource
from mediadialog.ingest.speakers.conduct import Conduct, observe
from mediadialog.ingest.speakers.hosts import Regulars, host_candidates, infer_hosts
from mediadialog.ingest.speakers.labels import is_position, name_words, read_label
from mediadialog.ingest.speakers.people import Person
from mediadialog.ingest.turns import Draft


def named(name: str, people: Sequence[Person]) -> Person | None:
    """The one person whom `name` gives in full, or by first name or surname."""
    words, whole = read_label(name).words, name_words(name)
    matches = [person for person in people if whole == name_words(person.name)]
    matches = matches or [person for person in people if person.words == words]
    matches = matches or [person for person in people if words in (person.words[:1], person.words[-1:])]
    matches = matches or [person for person in people if person.words in (words[:1], words[-1:])]
    return matches[0] if len(matches) == 1 else None


def apply_billing(billing: Mapping[str, Role], people: Sequence[Person]) -> None:
    for name, role in list(billing.items())[:50]:
        if (person := named(name, people)) and person.role is None:
            person.role, person.reason = role, "named so above the transcript"


def _only_announces(host: Person, draft: Draft) -> bool:
    """A bare `PRESENTER` may say a few words and hand over to the interviewer."""
    return is_position(host.words) and sum(run[0] is host for run in draft.runs) < 0.15 * len(draft.runs)


def conduct_of(draft: Draft) -> dict[Person, Conduct]:
    """Nothing, where a host is known already."""
    hosts = [person for person in draft.people if person.role == "host"]
    if not all(_only_announces(host, draft) for host in hosts):
        return {}
    live = [(run[0], run[2]) for run in draft.runs if not run[1] and run[0].role != "other"]
    return observe(live) if live else {}


def assign_roles(draft: Draft, hosts: Sequence[str], conducts: dict[Person, Conduct], regulars: Regulars) -> RoleSource:
    given = [person for host in hosts if (person := named(host, draft.people))]
    if any(person.role != "host" for person in given):
        for person in draft.people:
            if person in given:
                person.role, person.kind, person.reason, person.doubt = "host", None, "named by you", 0
            elif person.role == "host":
                person.role, person.reason = "guest", "you named another host"
        return "given"
    if given or any(person.role == "host" and person.reason for person in draft.people):
        return "labels"
    conducts = conducts or conduct_of(draft)
    candidates = host_candidates(draft.people, conducts)
    if is_hosted := any(person.role == "host" for person in draft.people):
        candidates = [person for person in candidates if conducts[person].asks > 0.4 > conducts[person].talk]
    if not candidates:
        return "labels" if is_hosted else "none"
    infer_hosts(candidates, conducts, regulars)
    return "inferred"
