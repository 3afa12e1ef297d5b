"""Sound notes, times and transcribers' asides, which are not speech."""

import re

from mediadialog.ingest.transcript import Line

_OPENERS = (
    r"sound ?bites?|laugh|applau|cheer|boo(?:ing|s)\b|cross-? ?talk|chuckl|cough|sigh(?:s|ing)?\b|crying|"
    r"inaudible|unintelligible|indistinct|indiscernible|expletive|bleep|clears throat|blank_audio|"
    r"technical difficult|(?:non-english|foreign) language|through (?:an? )?(?:interpreter|translator)|"
    r"post[- ]broadcast|(?:begin|end)(?: of)? (?:audio|video|sound ?bite|vt\b|clip|tape)|archived recording|"
    r"commercial(?:s| break)|operator (?:instr|sign)|announcements|whereupon|unintel|affirm\b|unclear\b|"
    r"off[- ]mi[ck]|overtalk|overlapping|(?:tape|audio) (?:break|gap)"
)
# Words that also open real asides count only when they are the whole note.
_WHOLE_NOTES = (
    r"ph|sp\??|sic|break|phonetic|interposing|music|music playing|noise|pause|silence|singing|chanting|"
    r"reading|shouting|yelling|rapping|"
    r"whispering|speaking (?:in )?(?:foreign language|non-english language|(?-i:[A-Z])\w+)|\w+ spoken"
)
_NOTE = re.compile(
    rf"\((?:(?:{_OPENERS})(?:[^()]|\([^()]{{0,200}}\)){{0,600}}|{_WHOLE_NOTES})\)"
    rf"|\[(?:(?:{_OPENERS})[^\[\]]{{0,2000}}|{_WHOLE_NOTES})\]"
    r"|[(\[](?-i:[A-Z' ,.-]{0,60}[A-Z]{2}(?:ING|S) [A-Z' ,.-]{2,60})[)\]]"
    r"|^[(\[]\w+ing[)\]]\.?$"
    r"|^\((?-i:As) [^()]{1,60}\)"
    r"|^[(\[](?-i:[A-Z][^a-z()\[\]]{2,200})[)\]]$",
    re.IGNORECASE,
)
_TAPE_CUE = re.compile(
    r"[(\[](?:sound ?bite of (?!music|laugh|applause|cough|sigh)|archived recording|begin (?:audio|video))",
    re.IGNORECASE,
)
_CLIP_MARKER = re.compile(
    r"[(\[](begin|start|end)(?: of)? (?:(?:audio|video) ?(?:clip|tape)?|clip|tape|vt|sound ?bite|excerpt)[)\]]",
    re.IGNORECASE,
)
# In round brackets, (10:30) may be a time of day.
_TIME = re.compile(
    r" ?(?:\[\d{1,3}(?::\d\d){1,3}(?:[.,]\d+)?\]|\(\d{1,2}(?::\d\d){2}(?:[.,]\d+)?\)|#\d\d(?::\d\d){2}-\d#)"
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


def is_note(words: str) -> bool:
    return "(" not in words and bool(_NOTE.fullmatch(f"({words.lower()})"))


def strip_times(text: str) -> str:
    return _TIME.sub("", text).strip()


def with_clips_marked(lines: list[Line]) -> list[Line]:
    """Speech between (BEGIN VIDEO CLIP) and its (END VIDEO CLIP) is a clip. A beginning with no end marks nothing."""
    marked: list[Line] = []
    begun = None
    for line in lines:
        if "(" not in line.text and "[" not in line.text:
            marked.append(line)
            continue
        position = 0
        for marker in _CLIP_MARKER.finditer(line.text):
            marked.append(line._replace(text=line.text[position : marker.end()].strip()))
            position = marker.end()
            if marker[1].lower() != "end":
                begun = len(marked)
            elif begun is not None:
                marked[begun:] = [part._replace(kind="clip") for part in marked[begun:]]
                begun = None
        marked.append(line._replace(text=line.text[position:].strip()) if position else line)
    return marked


def announces_tape(text: str) -> bool:
    """Whether `text` ends in a note such as (SOUNDBITE OF ARCHIVED RECORDING)."""
    if not text.endswith((")", "]")):
        return False
    notes = list(_NOTE.finditer(text))
    return bool(notes) and notes[-1].end() == len(text) and bool(_TAPE_CUE.match(notes[-1][0]))
