"""Finding our columns under the names that people give them."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

from mediadialog.workspace.errors import InputError


class Row(NamedTuple):
    """`headers` gives the table's own name for each key of `cells`."""

    place: str
    cells: dict[str, Any]
    headers: Mapping[str, str] = {}


@dataclass(frozen=True, kw_only=True, eq=False)
class Columns:
    """The names under which people write each column, best first."""

    aliases: Mapping[str, Sequence[str]]
    required: Sequence[str]
    keep_others: bool = False
    with_sheet: bool = False
    remedy: str = "Add or rename the column."

    @lru_cache(maxsize=256)  # noqa: B019 - instances are module constants
    def locate(self, header: tuple[Any, ...]) -> dict[str, int]:
        names = [plain_name(cell) for cell in header]
        found: dict[str, int] = {}
        for column, aliases in self.aliases.items():
            matches = [index for alias in aliases for index, name in enumerate(names) if name == alias]
            if free := [index for index in matches if index not in found.values()]:
                found[column] = free[0]
        if self.keep_others:
            others = {name.replace(" ", "_"): i for i, name in enumerate(names) if name and i not in found.values()}
            found = found | {name: index for name, index in others.items() if name not in found}
        return found

    def headers(self, header: Iterable[Any]) -> dict[str, str]:
        header = tuple(header)
        return {column: cell_text(header[index]) for column, index in self.locate(header).items()}

    def fits(self, header: Iterable[Any]) -> bool:
        return set(self.required) <= self.locate(tuple(header)).keys()

    def pick(self, record: Mapping[str, Any]) -> dict[str, Any]:
        values = list(record.values())
        return {column: values[index] for column, index in self.locate(tuple(record)).items()}

    def missing(self, place: str, header: Iterable[Any]) -> InputError:
        header = tuple(header)
        lacking = [column for column in self.required if column not in self.locate(header)]
        wanted = " and ".join(f"{column} (named {', '.join(self.aliases[column][:4])})" for column in lacking)
        seen = ", ".join(cell_text(cell)[:30] for cell in header[:12]) or "nothing"
        return InputError(f"{place} has no column for {wanted}. Found: {seen}. {self.remedy}")


def plain_name(cell: Any) -> str:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", cell_text(cell))
    return " ".join(re.findall(r"[^\W_]+", spaced.lower()))


def cell_text(value: Any) -> str:
    if value is None or value != value:  # NaN is how pandas and ConvoKit write "missing"
        return ""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return str(value).strip()
