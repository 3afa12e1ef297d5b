"""What the labeller says of an exchange."""

from collections.abc import Iterable

KINDS = ("polar", "subjective", "combative")
ATTRIBUTES = ("asks", *KINDS, "follow_up", "answered")
ANSWERS = ("yes", "partly", "no")
# A model's outputs are all yes or no, so `answered` takes two: whether it is `yes`, and whether it is `no`.
REPLY_OUTPUTS = ("answered", "unanswered")
OUTPUTS = (*ATTRIBUTES, "unanswered")


def kinds_among(names: Iterable[str]) -> list[str]:
    """The kinds of question, which a generator can be asked for: the papers' three, and any of the user's own."""
    return [name for name in names if name in KINDS or name not in OUTPUTS]


def in_order(names: Iterable[str]) -> list[str]:
    """Those built in, and then the user's own."""
    found = set(names)
    return [name for name in OUTPUTS if name in found] + sorted(found - set(OUTPUTS))
