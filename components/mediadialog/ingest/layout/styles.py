"""The ways in which people write who is speaking. A new one is a row in STYLES."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from mediadialog.ingest.dates import read_seconds
from mediadialog.ingest.layout.rows import CLOCK, Row
from mediadialog.ingest.speakers.vocabulary import PARTICLES, TITLES
from mediadialog.workspace.errors import ParameterError


class Style(NamedTuple):
    """Each pattern matches a label at the start of a row, with the groups `name` and perhaps `time`."""

    name: str
    patterns: tuple[re.Pattern[str], ...]
    inline: bool = False  # its labels are also sought within a row
    plain: bool = False  # other documents look like it, so one use proves nothing
    needs: re.Pattern[str] | None = None  # some row must match this too
    lower_case: bool = False
    exact: bool = False  # software writes it, from accounts' names


class Mark(NamedTuple):
    """A label, at `start:end` of a row."""

    row: int
    start: int
    end: int
    label: str
    time: float | None = None


def _patterns(*patterns: str) -> tuple[re.Pattern[str], ...]:
    return tuple(re.compile(rf"(?:>>+\s*|[-–•*>]\s*)?(?:{pattern})\s*") for pattern in patterns)


_ASIDE = r"\((?!\d+:)[^()]{1,150}\)"
_NAME = rf"(?P<name>(?:\+\d|[^\W_])(?:[^:：()\[\]?!\t]|{_ASIDE}){{0,120}}?)"
_SHORT_NAME = rf"(?P<name>[^\W\d_][^:：()\[\]?!\t]{{0,60}}?(?:{_ASIDE})?)"
_TIME = rf"[\[(]?(?P<time>{CLOCK})(?: ?[-–] ?{CLOCK})?(?: ?[AP]M)?[\])]?"
_WORD = r"[^\W\d_a-z][\w'’-]*"
_CAPITALS = r"(?:Ma?c)?[A-ZÀ-Þ][A-ZÀ-Þ'’-]+"
_TITLE = rf"(?:The |(?i:{'|'.join(sorted(TITLES))})\.? )"

_COLON = (
    rf"(?=[^:：]{{0,300}}+[:：])(?:Q\d+\.? (?=\w))?\[?{_NAME}\]?(?:\s{{0,4}}(?:[-–,] ?)?{_TIME})?\s?"
    rf"[:：](?!//|\d\d|(?<=\d:)\d|(?<=\d:) \d\d)-?(?:\s*[\[(](?P<after>{CLOCK})[\])])?"
)
_NAME_WORD = rf"(?:[^\s:：?!(a-z][^\s:：?!]{{0,30}}|{'|'.join(sorted(PARTICLES))})"
_JOB = rf"(?: (?:{_NAME_WORD}|and|for|the|at)){{1,16}}"
_ALONE = (
    rf"(?P<name>The{_JOB} {_ASIDE}|(?=[^\W\d_]){_NAME_WORD}(?: {_NAME_WORD}){{0,6}}(?: {_ASIDE}){{0,3}}"
    rf"(?:(?:(?<=,)|\s{{1,2}}(?:--?|[–—])){_JOB})?)"
    r"(?:(?<![.,;\"”])|(?<=Inc\.)|(?<=Jr\.))$"
)
_NOT_ALONE = f"(?!{_ALONE.replace('?P<name>', '?:')})"
_ALONE_IN_LOWER_CASE = rf"(?P<name>[a-zà-ÿ'’-]{{2,20}}(?: [a-zà-ÿ'’-]{{1,20}}){{1,2}}(?: {_ASIDE})?)$"
_QUESTION_OR_ANSWER = r"(?P<name>[QA]|Q(?i:uestion)|A(?i:nswer))(?: ?\d*[.:)](?:\s|$)|\s\s|\t| (?=[A-Z][a-z' ]|I\b))"

COLON = Style("Name:", _patterns(_COLON), inline=True)
STYLES = (
    Style(
        "Q. and A.",
        _patterns(_QUESTION_OR_ANSWER, _COLON),
        inline=True,
        needs=re.compile(r"Q(?i:uestion)?(?: ?\d*[.:)]|\s|$)"),
    ),
    COLON,
    Style(
        "a name and a time",
        _patterns(rf"(?=[^:]{{0,250}}+:)\[?{_SHORT_NAME}\]?\s+(?:[-–|•·] )?{_TIME}(?:$|\t|(?<=[\])]) )"),
        exact=True,
    ),
    Style("[Name]", _patterns(rf"[\[(<]{_SHORT_NAME}[\])>](?![(\[])")),
    Style("a name on a line of its own", _patterns(_ALONE), plain=True),
    Style("a name in lower case on a line of its own", _patterns(_ALONE_IN_LOWER_CASE), plain=True, lower_case=True),
    Style(
        "a name and a tab, or a name in bold",
        _patterns(rf"(?=.{{0,80}}(?:\t| {{3}})){_NOT_ALONE}{_SHORT_NAME}(?:\t| {{3}})"),
        plain=True,
    ),
    Style(
        "Mr. NAME.",
        _patterns(
            rf"(?P<name>{_TITLE}+{_WORD}(?: (?:of )?{_WORD}){{0,3}}|{_CAPITALS}(?: {_CAPITALS}){{0,3}})(?: \[\w+\])?\. "
        ),
        plain=True,
    ),
    Style(
        "Name -",
        _patterns(rf"(?=.{{0,80}}[-–—]){_NOT_ALONE}{_SHORT_NAME}(?: --?| ?[–—]) ?"),
        plain=True,
    ),
)
# How a label of the cast may be mistyped, whatever the style: with a semicolon, or with no mark at all.
NEAR_MISSES = _patterns(r"(?P<name>[^:;,\[]{1,40})[;:](?!\d)", _ALONE)
NEAR_MISS_IN_CAPITALS = _patterns(rf"(?P<name>{_CAPITALS}(?: {_CAPITALS}){{0,3}}?)[^\sA-Z'’?]?\s+(?=[A-Z][a-z' ])")


def find_marks(patterns: Sequence[re.Pattern[str]], rows: Sequence[Row]) -> list[Mark]:
    """Everything that is shaped like a label, whether or not it names anyone."""
    marks = []
    for index, row in enumerate(rows):
        for pattern in patterns:
            if (match := pattern.match(row.text)) and match["name"].strip():
                groups = match.groupdict()
                time = read_seconds(groups.get("time") or groups.get("after"))
                marks.append(Mark(index, 0, match.end(), " ".join(match["name"].split()), time))
                break
    return marks


def compile_label_pattern(pattern: str) -> re.Pattern[str]:
    try:
        compiled = re.compile(pattern)
    except re.error as error:
        raise ParameterError(f"--label-pattern is not a regular expression ({error}). Try '^(\\w+) says '.") from None
    if not compiled.groups:
        raise ParameterError("--label-pattern needs a group in brackets for the name, as in '^(\\w+) says '.")
    return compiled


def marks_by_pattern(pattern: re.Pattern[str], rows: Sequence[Row]) -> tuple[list[Row], list[Mark]]:
    """The user's own style. A label that ends a row, and follows speech, is moved to the front."""
    rows, marks = list(rows), []
    group = "name" if "name" in pattern.groupindex else 1
    for index, row in enumerate(rows):
        matches = [match for match in pattern.finditer(row.text) if (match[group] or "").strip()]
        if len(matches) == 1 and matches[0].start() and matches[0].end() == len(row.text):
            rows[index] = row._replace(text=row.text[: matches[0].start()])
            marks.append(Mark(index, 0, 0, matches[0][group].strip()))
        else:
            marks += [Mark(index, match.start(), match.end(), match[group].strip()) for match in matches]
    return rows, marks
