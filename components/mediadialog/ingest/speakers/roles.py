"""Who hosts an episode whose labels do not say."""

from collections.abc import Sequence

from mediadialog.corpus.questions import holds_question, is_punctuated
from mediadialog.ingest.speakers.people import Person


def infer_host(turns: Sequence[tuple[Person, str]], candidates: Sequence[Person]) -> Person:
    """The candidate who most opens, asks and keeps it short."""
    punctuated = is_punctuated(text for _, text in turns)
    asked = [person for person, text in turns if holds_question(text, punctuated=punctuated)]
    opener = next(person for person, _ in turns if person in candidates)
    mean_length = sum(len(text) for _, text in turns) / len(turns)

    def evidence(candidate: Person) -> float:
        lengths = [len(text) for person, text in turns if person is candidate]
        # The added 2 keeps one stray question from outweighing the rest.
        asks = asked.count(candidate) / (len(asked) + 2)
        brevity = mean_length / (mean_length + sum(lengths) / len(lengths))
        presence = len(lengths) / len(turns)
        return 0.7 * (candidate is opener) + 2 * asks + 0.5 * brevity + presence

    return max(candidates, key=evidence)
