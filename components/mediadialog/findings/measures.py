"""What a share is a share of, and how a frame of exchanges records it.

An attribute has up to three columns: the labeller's answer under its own name, `NAME_probability`, and, on the rows of
a sample, `NAME_label`. A label is 1 or 0, or a half where its labellers are tied. `answered` takes two of each, of
which `unanswered` is for the answer `no`.
"""

from collections.abc import Collection, Sequence
from functools import reduce
from operator import mul
from typing import Literal, NamedTuple

import polars as pl

from mediadialog.discourse.attributes import ANSWERS, ATTRIBUTES

Source = Literal["reading", "probability", "label"]

FOLLOWED_UP = "followed_up"
BUILT_IN = (*ATTRIBUTES, FOLLOWED_UP)
DEFINITIONS = {
    "asks": "The host's turn calls for a response of substance: a question, a request, or a statement put to the guest "
    "to confirm or rebut. Greetings, thanks, introductions and the host's own remarks do not.",
    "polar": "Yes or no would answer it. A choice between alternatives is not polar, nor is a request for an account.",
    "subjective": "It invites an opinion, feeling, judgement or prediction, and not facts or a report.",
    "combative": "It doubts or contradicts the guest, puts a critic's charge, or presses a point that they avoided.",
    "follow_up": "It takes up what the guest has just said or failed to say, and does not move to a new point.",
    "answered": "Yes: the reply gives what was asked for. Partly: it keeps to the subject, but hedges or gives only "
    "some. No: it declines, claims not to know, attacks the question or talks of something else.",
    FOLLOWED_UP: "The host's turn after the reply asks a follow-up.",
}


def levels_of(attribute: str) -> tuple[str, ...]:
    return ANSWERS if attribute == "answered" else ("yes", "no")


def attributes_in(exchanges: pl.DataFrame) -> list[str]:
    """Those built in, then the user's own. Without a labeller there is only `asks`."""
    found = [name.removesuffix("_probability") for name in exchanges.columns if name.endswith("_probability")]
    own = [name for name in found if name not in (*BUILT_IN, "unanswered")]
    return [name for name in BUILT_IN if name in found or name == "asks"] + own


class Event(NamedTuple):
    """That an attribute has one of some values."""

    attribute: str
    values: tuple[str, ...] = ("yes",)

    @property
    def is_certain(self) -> bool:
        return len(self.values) == len(levels_of(self.attribute))

    def holds(self) -> pl.Expr:
        """As the labeller reads it. Null where the attribute does not apply."""
        value = pl.col(self.attribute)
        if self.attribute == "answered":
            return pl.any_horizontal(value == each for each in self.values)
        return value == value if self.is_certain else value == (self.values[0] == "yes")

    def chance(self, source: Literal["probability", "label"]) -> pl.Expr:
        """From 0 to 1, and null where the attribute does not apply or has no label."""
        yes = pl.col(f"{self.attribute}_{source}").cast(pl.Float64)
        no = pl.col(f"unanswered_{source}") if self.attribute == "answered" else 1 - yes
        chances = {"yes": yes, "no": no, "partly": 1 - yes - no}
        return sum((chances[value] for value in self.values[1:]), chances[self.values[0]])


ASKS = Event("asks")


class Measure(NamedTuple):
    """The share of exchanges in which `attribute` is yes, among those that meet `given`."""

    attribute: str
    given: tuple[Event, ...] = ()

    @property
    def items(self) -> tuple[Event, ...]:
        """Every attribute but `asks` is of questions, and of those to which it applies."""
        own = () if self.attribute == "asks" else (ASKS, Event(self.attribute, levels_of(self.attribute)))
        return tuple(dict.fromkeys((*own, *self.given)))

    @property
    def hits(self) -> tuple[Event, ...]:
        return (*self.items, Event(self.attribute))

    def is_checked(self, columns: Collection[str]) -> bool:
        """Whether a sample has labels for it. One of questions alone checks the rest, taking `asks` as read."""
        needed = {event.attribute for event in self.hits} - ({"asks"} if self.attribute != "asks" else set())
        return all(f"{name}_label" in columns for name in needed)


def joint(events: Sequence[Event], source: Source, columns: Collection[str]) -> pl.Expr:
    """The chance of all the events together, or 0 where one does not apply. Where that is known, true or false."""
    read, chances = [pl.col("asks").is_not_null()], []
    for event in events:
        if event.is_certain:
            read.append(pl.col(event.attribute).is_not_null())
        elif source == "reading" or (event == ASKS and "asks_label" not in columns):
            read.append(event.holds().fill_null(False))
        else:
            chances.append(event.chance(source).fill_null(0))
    holds = pl.all_horizontal(read)
    return pl.when(holds).then(reduce(mul, chances)).otherwise(0) if chances else holds
