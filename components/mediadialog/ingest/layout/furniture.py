"""What lies among and after the turns and is not speech: headings, breaks, end marks and footers."""

import re
from collections import Counter
from collections.abc import Sequence

from mediadialog.ingest.layout.candidates import who
from mediadialog.ingest.layout.names import is_field, is_interlude
from mediadialog.ingest.layout.rows import Row, ends_sentence
from mediadialog.ingest.layout.styles import Mark
from mediadialog.ingest.transcript import Removed

_SITTING = r"(?:briefing|call|committee|conference|deposition|hearing|interview|meeting|proceedings?|recording|session)"
_NEVER_SPEECH = re.compile(
    r">|(?:[-=_*~.] ?){3,}|[-*] \[.*\]\(#.*\)|!\[[^\]]*\]\(.*\)|<!--.*-->|"
    r"[^:]{1,60} (?:(?:started|stopped) transcription|(?:joined|left) the meeting)|"
    r"(?:Meeting|Transcription) ended after .{1,20}|\d\d?:\d\d [AP]\.?M\.? [A-Z]{3}|Column \d{1,4}[A-Z]{0,2}|"
    r"This (?:\w+ )?transcript (?:was|is|has been) (?:computer|machine|auto\w*|AI)[- ]generated\b.{0,200}|"
    rf"[(\[](?i:(?:\w+ ){{0,3}}{_SITTING} (?:was |were )?(?:concluded|adjourned|ended)"
    r"(?: at \d[\d:.]* ?(?:[ap]\.?m)?)?)\.?[)\]]\.?"
)
_END = r"(?:ends?|end of (?:the )?(?:transcript|interview|recording|audio|tape)\w*|transcript ends)"
_END_ROW = re.compile(
    rf"\W*{_END}\W*$|(?-i:ENDS\b|Ends\.)|###$|-30-$|[(\[]whereupon\b|transcri(?:bed|ption|pt provided) by\b|"
    r"(?:copyright )?©|copyright (?:\(c\) )?\d{4}|(?:media|press) (?:contacts?|[ei]nquiries)\b|"
    r"(?-i:(?:[A-Z]\w+ |and ){1,5}Copyright )(?:© ?|\(c\) )?\d{4}\b.{0,200}all rights reserved",
    re.I,
)
_APPENDIX = re.compile(
    r"(?:(?:show|episode|related|useful) )?(?:links|resources|references)(?: mentioned)?:?|"
    r"(?:(?:show|episode) notes|credits|footnotes|further reading|related (?:posts|articles|episodes)):?",
    re.I,
)
_LISTED = re.compile(r"(?:[-*•+]|\d{1,2}[.)]) |https?://")
_END_IN_ROW = re.compile(rf"""(?<=[.?!"”])\s*(?:[\[(*][* ]*(?i:{_END})[\])* ]+|ENDS?|[Ee]nds|END OF \w+)\W*$""")
_ENTRY = re.compile(r"([A-Z][\w ]{1,20}?)\s?:\s*(.*)")
_WORDS = re.compile(r"[a-z]{2,} [a-z]{2,}")


def without_decoration(texts: Sequence[str], removed: Removed) -> list[str]:
    kept = []
    for text in texts:
        if _NEVER_SPEECH.fullmatch(text):
            removed.add("rules, pictures and notices", text)
        else:
            kept.append(text)
    return kept


def without_footer(rows: Sequence[Row], marks: list[Mark], removed: Removed) -> tuple[list[Row], list[Mark]]:
    """Cuts the document at an end mark that follows the last turn of anyone who has spoken before."""
    uses = Counter(map(who, marks))
    last = next((mark for mark in reversed(marks) if uses[who(mark)] > 1), marks[-1])
    end = len(rows)
    for index in range(last.row + 1, len(rows)):
        # A wrapped sentence can finish with a row that says `ends.`
        wrapped = (
            rows[index].text[0].islower() and rows[index].text[-1] == "." and not ends_sentence(rows[index - 1].text)
        )
        is_end = _END_ROW.match(rows[index].text) and not wrapped
        if is_end or _is_entry(rows[index], interludes=False) or _opens_appendix(rows, index):
            removed.add("lines after the end", rows[index].text, len(rows) - index)
            end = index
            break
    kept, text = list(rows[:end]), rows[end - 1].text
    if mark := _END_IN_ROW.search(text, max(0, len(text) - 60)):
        removed.add("lines after the end", mark[0].strip())
        kept[-1] = kept[-1]._replace(text=text[: mark.start()])
    return kept, [mark for mark in marks if mark.row < end]


def _opens_appendix(rows: Sequence[Row], index: int) -> bool:
    """A chapter of the talk may be called `Resources` too, but then sentences follow, and not a list."""
    if not (rows[index].dress and _APPENDIX.fullmatch(rows[index].text)):
        return False
    below = (row.text for row in rows[index + 1 : index + 4])
    return all(_LISTED.match(text) or (len(text) <= 60 and not ends_sentence(text)) for text in below)


def furniture_rows(rows: Sequence[Row], marks: Sequence[Mark], removed: Removed) -> set[int]:
    """The rows, after the first label, that are chapter headings, or entries such as `Break: [12:01]`."""
    labelled = {mark.row: mark for mark in marks}
    has_lower_case = sum(not row.text.isupper() for row in rows) > 0.7 * len(rows)
    found: set[int] = set()
    before_label = False
    for index in range(len(rows) - 1, marks[0].row, -1):
        row, above = rows[index], labelled.get(index - 1)
        is_all_the_speech = above is not None and above.end >= len(rows[index - 1].text)
        if index in labelled:
            before_label = not labelled[index].start
        elif row.dress.startswith("#") or (
            before_label and has_lower_case and not is_all_the_speech and _is_heading(row.text)
        ):
            removed.add("headings", row.text)
            found.add(index)
        elif _is_entry(row, interludes=True):
            removed.add("breaks and fields", row.text)
            found.add(index)
        else:
            before_label = False
    return found


def _is_entry(row: Row, *, interludes: bool) -> bool:
    entry = _ENTRY.match(row.text)
    if not entry or not is_field(entry[1]) or (is_interlude(entry[1]) and not interludes):
        return False
    return bool(row.dress) or not (_WORDS.search(entry[2]) or entry[2][:1].islower() or entry[2].endswith("."))


def _is_heading(text: str) -> bool:
    if text.endswith(":") and text.istitle():
        return " " in text
    fewest_spaces = 4 if ends_sentence(text) else 1
    return text.isupper() and text[0].isalpha() and text.count(" ") >= fewest_spaces and text[-1] not in "?!)"
