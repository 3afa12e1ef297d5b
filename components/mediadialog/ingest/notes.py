"""Sound notes and transcribers' asides, which are not speech."""

import re

_OPENERS = (
    r"sound ?bites?|laugh|applau|cheer|boo(?:ing|s)\b|cross-? ?talk|chuckl|cough|sigh(?:s|ing)?\b|crying|"
    r"inaudible|unintelligible|indistinct|indiscernible|expletive|bleep|clears throat|blank_audio|"
    r"technical difficult|(?:non-english|foreign) language|through (?:an? )?(?:interpreter|translator)|"
    r"post[- ]broadcast|(?:begin|end)(?: of)? (?:audio|video|sound ?bite)|archived recording"
)
# Words that also open real asides count only when they are the whole note.
_WHOLE_NOTES = (
    r"ph|sic|music|music playing|noise|pause|silence|singing|chanting|reading|shouting|yelling|rapping|"
    r"whispering|speaking (?:in )?(?:foreign language|non-english language|(?-i:[A-Z])\w+)|\w+ spoken"
)
_NOTE = re.compile(
    rf"\((?:(?:{_OPENERS})(?:[^()]|\([^()]{{0,200}}\)){{0,600}}|{_WHOLE_NOTES})\)"
    rf"|\[(?:(?:{_OPENERS})[^\[\]]{{0,2000}}|{_WHOLE_NOTES})\]"
    r"|^\((?-i:As) [^()]{1,60}\)"
    r"|^[(\[](?-i:[A-Z][^a-z()\[\]]{2,200})[)\]]$",
    re.IGNORECASE,
)
_TAPE_CUE = re.compile(
    r"[(\[](?:sound ?bite of (?!music|laugh|applause|cough|sigh)|archived recording|begin (?:audio|video))",
    re.IGNORECASE,
)
_SPACE_BEFORE_STOP = re.compile(r"\s*\0+\s*([.,?!;:]\B|[.,?!;:]$)?")


def strip_notes(text: str) -> tuple[str, int]:
    """The speech in `text`, and how many notes were taken out."""
    speech, count = _NOTE.subn("\0", text)
    if count:
        speech = _SPACE_BEFORE_STOP.sub(lambda gap: gap[1] or " ", speech)
        speech = " ".join(speech.split()).lstrip(",;: ").removeprefix(". ")
        speech = speech if speech.strip(".") else ""
    return speech, count


def announces_tape(text: str) -> bool:
    """Whether `text` ends in a note such as (SOUNDBITE OF ARCHIVED RECORDING)."""
    if not text.endswith((")", "]")):
        return False
    notes = list(_NOTE.finditer(text))
    return bool(notes) and notes[-1].end() == len(text) and bool(_TAPE_CUE.match(notes[-1][0]))
