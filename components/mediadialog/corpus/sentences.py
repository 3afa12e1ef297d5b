"""Where sentences end. The patterns keep to what both Python's and Polars' regular expressions accept."""

import re

SENTENCE_BREAK = r"""[.?!]["”’')]* ["“‘(]*[A-Z0-9]"""
SHORT_FORM = r"\b(?:Mr|Mrs|Ms|Dr|Prof|Sen|Rep|Gov|Gen|Lt|St|Mt|Jr|vs|[A-HJ-Z])\. "
# Each of these is also a SENTENCE_BREAK, so that counting the one and taking away the other gives sentences.
ABBREVIATION = rf"""{SHORT_FORM}["“‘(]*[A-Z0-9]"""

_BREAK, _ABBREVIATION = re.compile(SENTENCE_BREAK), re.compile(ABBREVIATION)


def split_sentences(text: str) -> list[str]:
    false_breaks = {match.end() for match in _ABBREVIATION.finditer(text)}
    cuts = [text.index(" ", match.start()) for match in _BREAK.finditer(text) if match.end() not in false_breaks]
    return [text[start + 1 : end] for start, end in zip([-1, *cuts], [*cuts, len(text)], strict=True)]
