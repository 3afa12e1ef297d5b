"""`--by` and `--where`: the columns that exchanges can be grouped and filtered on."""

import operator
import re
from collections.abc import Sequence
from typing import NamedTuple

import polars as pl

from mediadialog.findings.measures import ASKS, Event, levels_of
from mediadialog.workspace.errors import InputError

UNKNOWN = "(unknown)"
TIMES = ("year", "month", "date")
_ALIASES = {"programme": "program", "show": "program", "kind": "guest_kind", "speaker": "guest"}
_CONDITION = re.compile(r"\s*([\w -]+?)\s*(!=|<=|>=|==?|<|>)\s*(.*?)\s*")
_ORDERINGS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_TRUTHS = {"true": "yes", "1": "yes", "false": "no", "0": "no"}
_FORMS = {"date": (r"\d{4}-\d\d-\d\d", "YYYY-MM-DD"), "month": (r"\d{4}-\d\d", "YYYY-MM")}


class Grouping(NamedTuple):
    """One column or several crossed, or none for the whole. `attributes` are those of them that a labeller gives."""

    columns: tuple[str, ...] = ()
    attributes: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return ":".join(self.columns) or "all"

    @property
    def facts(self) -> list[str]:
        return [column for column in self.columns if column not in self.attributes]

    @property
    def time(self) -> str | None:
        return next((column for column in self.columns if column in TIMES), None)


class Selection(NamedTuple):
    """Conditions on facts choose rows. Those on attributes are uncertain, so they are estimated with the shares."""

    conditions: tuple[tuple[str, str, pl.Expr], ...] = ()
    given: tuple[Event, ...] = ()

    def of(self, frame: pl.DataFrame) -> pl.DataFrame:
        for text, column, predicate in self.conditions:
            kept = frame.filter(predicate)
            if kept.is_empty():
                values = frame[column].drop_nulls().cast(pl.String).value_counts(sort=True)[column][:10]
                raise InputError(
                    f"Nothing matches '{text}'. The values of {column} include: {', '.join(values) or 'none'}."
                )
            frame = kept
        return frame

    def questions(self, exchanges: pl.DataFrame) -> pl.DataFrame:
        """Those that ask and meet the conditions on attributes, as the labeller reads them."""
        return exchanges.filter(event.holds() for event in (ASKS, *self.given))


class Columns(NamedTuple):
    """What a user may name. `facts` holds the columns that are known for certain."""

    facts: pl.DataFrame
    attributes: Sequence[str] = ()

    def resolve(self, name: str) -> str:
        """A bare `party` means the episode's, or else the guest's, unless only hosts have one."""
        key = re.sub(r"[ -]", "_", name.strip().lower())
        available = [*self.facts.columns, *self.attributes]
        for candidate in (key, _ALIASES.get(key)):
            if candidate in available:
                return candidate
        if f"guest_{key}" in available:
            return f"guest_{key}" if self.facts[f"guest_{key}"].is_not_null().any() else f"host_{key}"
        raise InputError(
            f"There is no column '{name}'. Use {', '.join(available)}, or add it to the metadata or the speaker file."
        )

    def grouping(self, text: str) -> Grouping:
        """`party:decade` crosses two columns."""
        columns = tuple(dict.fromkeys(map(self.resolve, text.split(":"))))
        return Grouping(columns, tuple(column for column in columns if column in self.attributes))

    def selection(self, texts: Sequence[str]) -> Selection:
        conditions, given = [], []
        for text in texts:
            if not (match := _CONDITION.fullmatch(text)):
                raise InputError(
                    f"Cannot read the condition '{text}'. Write it as program=Morning Edition, or year>=2015."
                )
            column = self.resolve(match[1])
            if column in self.attributes:
                given.append(_event(column, match[2], match[3]))
            else:
                conditions.append((text, column, _predicate(column, match[2], match[3])))
        return Selection(tuple(conditions), tuple(given))


def _options(value: str) -> list[str]:
    return [option.strip() for option in value.lower().split("|")]


def _event(attribute: str, comparison: str, value: str) -> Event:
    levels, named = levels_of(attribute), {_TRUTHS.get(option, option) for option in _options(value)}
    values = tuple(level for level in levels if (level in named) != (comparison == "!="))
    if comparison in _ORDERINGS or not named <= set(levels) or not values:
        raise InputError(f"Compare {attribute} by = or != with {' or '.join(levels)}, as in {attribute}=yes.")
    return Event(attribute, values)


def _predicate(column: str, comparison: str, value: str) -> pl.Expr:
    text = pl.col(column).cast(pl.String).str.to_lowercase()
    if comparison not in _ORDERINGS:
        matches = text.fill_null(UNKNOWN).is_in([option or UNKNOWN for option in (*_options(value), value.lower())])
        return ~matches if comparison == "!=" else matches
    if column in _FORMS and not re.fullmatch(_FORMS[column][0], value):
        raise InputError(f"Write the {column} '{value}' as {_FORMS[column][1]}, or compare the year.")
    if re.fullmatch(r"-?\d+(\.\d+)?", value):
        return _ORDERINGS[comparison](text.cast(pl.Float64, strict=False), float(value))
    return _ORDERINGS[comparison](text, value.lower())
