"""The words that say what a stretch of speech is about."""

import re

_WORD = re.compile(r"[^\W_]+(?:['’][^\W_]+)?")
_ENDING = re.compile(r"(?:['’]s|ing|ed|es|e|s|ly)$")
_COMMON = frozenset(
    """a able about absolutely actually after again against ago all almost already also always am an and another any
    anybody anyone anything are around as ask at away back basically be because been before being believe best better
    between big bit both but by call called came can cannot certainly come comes coming could course day did different
    do does doing done down during each else end enough even ever every everybody everyone everything exactly example
    fact far feel few find first for from get gets getting give go goes going gone gonna good got great guess had
    happen happened happens has have having he her here him his how i if important in interesting into is it its just
    keep kind kinds know last less let like little long look looking lot lots made make makes making many may maybe me
    mean means might more most much must my need never new next no not nothing now obviously of off oh ok okay on once
    one only or other others our out over own part people person point pretty probably put question quite rather real
    really right said same say saying says see seem seems seen she should since so some somebody someone something
    sometimes sort still stuff such sure take talk talking tell than thank thanks that the their them then there these
    they thing things think thinking this those though thought through time times to today told too try trying uh um
    under until up us use used very want wanted wants was way ways we well went were what when where whether which while
    who whole whose why will with without would yeah year years yes yet you your yours yourself""".split()  # noqa: SIM905
)


def words_in(text: str) -> list[str]:
    return _WORD.findall(text)


def stem(word: str) -> str:
    word = word.lower()
    return _ENDING.sub("", word) if len(word) > 3 else word


def is_common(word: str) -> bool:
    word = word.lower().replace("’", "'")
    return word.endswith("n't") or word.partition("'")[0] in _COMMON


def subjects_in(text: str) -> set[str]:
    return {stem(word) for word in words_in(text) if not is_common(word)}


def overlap(first: set[str], second: set[str]) -> float:
    return len(first & second) / max(len(first | second), 1)
