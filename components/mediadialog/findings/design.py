"""How a sheet was drawn, as its `draw` and `stratum` cells say. They are words, which no spreadsheet reformats."""

import re
from collections.abc import Sequence
from typing import NamedTuple, Self

from mediadialog.workspace.errors import InputError

STRATUM = "{} ({} turns)"
_DRAW = re.compile(r"\d+ of (\d+) host turns.*?, seed -?\d+(?:, where (.*))?", re.DOTALL)
_STRATUM = re.compile(r".*\((\d+) turns\)", re.DOTALL)
_AND = " && "


def describe_draw(rows: int, drawn_from: int, by: Sequence[str], seed: int, where: Sequence[str]) -> str:
    strata, conditions = f" by {', '.join(by)}" * bool(by), f", where {_AND.join(where)}" * bool(where)
    return f"{rows} of {drawn_from} host turns{strata}, seed {seed}{conditions}"


class Design(NamedTuple):
    draw: str
    stratum: str
    drawn_from: int
    stratum_size: int
    where: tuple[str, ...]

    @classmethod
    def read(cls, draw: str, stratum: str, place: str) -> Self | None:
        """None for a row that --draw did not write."""
        whole, part = _DRAW.fullmatch(draw), _STRATUM.fullmatch(stratum)
        if not (whole or part):
            return None
        if not (whole and part):
            raise InputError(
                f"{place}: the draw and stratum cells are not as they were drawn, so the row cannot be weighted. "
                "Restore them from the sheet that --draw wrote."
            )
        return cls(draw, stratum, int(whole[1]), int(part[1]), tuple(whole[2].split(_AND)) if whole[2] else ())
