"""Which turns a generator learns and is scored on."""

from collections.abc import Sequence

from mediadialog.corpus.records import Turn
from mediadialog.corpus.station_business import holds_station_business

# Both papers leave out greetings and sign-offs this way.
TURNS_BEFORE = 3
TURNS_AFTER = 2


def inner_host_turns(turns: Sequence[Turn]) -> list[int]:
    """The papers' targets."""
    return [index for index in range(TURNS_BEFORE, len(turns) - TURNS_AFTER) if turns[index].role == "host"]


def target_turns(turns: Sequence[Turn]) -> list[int]:
    """A turn that holds station business is only ever history."""
    return [index for index in inner_host_turns(turns) if not holds_station_business(turns[index].text)]


def opening_turns(turns: Sequence[Turn]) -> Sequence[Turn]:
    """The turns before the first possible target: all that the causal protocol may read of a dialog."""
    first = next((i for i in range(TURNS_BEFORE, len(turns)) if turns[i].role == "host"), len(turns))
    return turns[:first]


def targets_by_paragraph(turns: Sequence[Turn]) -> int:
    """The count under the authors' loader, which takes paragraphs as turns and counts only the host's."""
    return max(0, sum(turn.lines for turn in turns if turn.role == "host") - TURNS_BEFORE - TURNS_AFTER)
