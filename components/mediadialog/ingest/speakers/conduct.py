"""How each person behaves in an episode: what tells a host from a guest when no label does."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from mediadialog.corpus.questions import holds_question, is_punctuated
from mediadialog.ingest.speakers.people import Person

_HOSTING = re.compile(
    r"\b(?:(?<!re )(?<!very )(?<!i )(?<!we )welcome(?: back| to| everyone| everybody| aboard|[.!])|"
    r"(?:my|our) (?:\w+ )?(?:guest|co-host)|your (?:\w+ )?(?:co-)?host|"
    r"joined (?:\w+ ){0,3}by|join(?:s|ing) (?:us|me)|with (?:me|us) (?:is|are|now|today)|"
    r"(?:on|in) the (?:line|studio) (?:now|is|with)|"
    r"thank(?:s| you)[ \w,]{0,25} for (?:your time|being (?:here|with|on)|"
    r"coming (?:in|on)|listening|watching|talking|speaking)|"
    r"(?:good|great|nice|pleasure) to have you|be right back|"
    r"^and i['’]m \w+ \w+[.,]|today on the (?:show|program|podcast))"
)
_GUESTING = re.compile(
    r"\b(?:for (?:having|inviting) (?:me|us)|"
    r"(?:good|great|nice|glad|happy|pleasure|delighted|excited) to be (?:here|with you|on)|"
    r"my pleasure|you['’]re (?:very )?welcome)"
)
_ENDS = 3  # greetings and farewells are in a person's first and last turns
_PARTS = 8


class Conduct(NamedTuple):
    """`asks`, `turns` and `talk` are shares of the episode's. `spread` is the share of it in which they are heard."""

    asks: float
    turns: float
    talk: float
    spread: float
    questions: int
    hosting: int
    guesting: int
    introduces: bool
    opens: bool


def observe(turns: Sequence[tuple[Person, str]]) -> dict[Person, Conduct]:
    punctuated = is_punctuated(text for _, text in turns)
    texts: defaultdict[Person, list[str]] = defaultdict(list)
    parts: defaultdict[Person, set[int]] = defaultdict(set)
    asked: Counter[Person] = Counter()
    count = min(_PARTS, max(1, len(turns) // 4))
    for index, (person, text) in enumerate(turns):
        texts[person].append(text)
        parts[person].add(index * count // len(turns))
        asked[person] += _hands_over(text, punctuated)
    length = sum(len(text) for _, text in turns)
    names = {" ".join(person.words): person for person in list(texts)[:30] if len(person.words) > 1}

    def conduct(person: Person, said: list[str]) -> Conduct:
        ends = " ".join(text[:1500] + text[1500:][-300:] for text in said[:_ENDS] + said[_ENDS:][-_ENDS:]).lower()
        opening = " ".join(said[:2])[:3000].lower()
        return Conduct(
            asks=asked[person] / (asked.total() + 2),
            turns=len(said) / len(turns),
            talk=sum(map(len, said)) / length,
            spread=len(parts[person]) / count,
            questions=asked[person],
            hosting=len(_HOSTING.findall(ends)),
            guesting=len(_GUESTING.findall(ends)),
            introduces=any(name in opening for name, other in names.items() if other is not person),
            opens=person is turns[0][0],
        )

    return {person: conduct(person, said) for person, said in texts.items()}


def _hands_over(text: str, punctuated: bool) -> bool:
    """A question near a turn's end is put to someone. One in the middle of an answer is rhetorical, as is `right?`."""
    ending = re.sub(r"(?:,|\.) (?:right|you know|okay)\?", "", text[-250:], flags=re.I)
    return holds_question(ending, punctuated=punctuated)
