"""The conversation corpora that the arXiv paper compares with: DailyDialog, CALLHOME and Switchboard."""

import re
from collections.abc import Iterator
from itertools import groupby

from mediadialog.corpus.records import Heading, Split
from mediadialog.ingest.readers.files import File
from mediadialog.ingest.readers.headings import SPLIT_NAMES
from mediadialog.ingest.transcript import Line, Transcript
from mediadialog.workspace.errors import InputError

DAILYDIALOG_END = "__eou__"
DAILYDIALOG_COMPANION = re.compile(r"dialogues_(?:act|emotion|topic)(?:_\w+)?\.txt")
CHAT_OPENING = re.compile(r"\s*@(?:UTF8|Begin)")
SWITCHBOARD_ROW = re.compile(r"(\w+)\|([AB])\|(.*)\|[^|]*")

_CHAT_TIMES = re.compile(r"\x15?(\d+)_(\d+)\x15?\s*$")
_CHAT_CODES = re.compile(
    r"\x15[^\x15]*\x15|\[[^\]]*\]|&=\S+|\(\.+\)|\b(?:xxx|yyy|www)\b|@\S+|&[-+~]?|\+[/\"<^,+.]*(?=[.?!]|\s)|[<>()⌈⌉⌊⌋]"
)


def _split_in_name(file: File) -> Split | None:
    return next((SPLIT_NAMES[word] for word in re.findall("[a-z]+", file.plain_name) if word in SPLIT_NAMES), None)


def _close_up(text: str) -> str:
    """These corpora space out their punctuation, which a language model would count against them."""
    return re.sub(r" ?’ (?=(?:s|t|d|m|ll|re|ve)\b)", "'", re.sub(r"\s+([.,?!;:%])", r"\1", text)).strip()


def read_dailydialog(text: str, file: File) -> Iterator[Transcript]:
    for number, row in enumerate(filter(str.strip, text.split("\n")), 1):
        turns = [turn for turn in row.split(DAILYDIALOG_END) if turn.strip()]
        heading = Heading(id=f"{file.stem}-{number}", source=file.name, split=_split_in_name(file))
        yield Transcript(heading, [Line("AB"[index % 2], _close_up(turn)) for index, turn in enumerate(turns)])


def is_switchboard(file: File) -> bool:
    with file.open() as stream:
        return bool(SWITCHBOARD_ROW.fullmatch(stream.readline(1 << 14).decode(errors="replace").strip("\ufeff\r\n")))


def read_switchboard(text: str, file: File) -> Iterator[Transcript]:
    rows = []
    for number, row in enumerate(text.split("\n"), 1):
        if match := SWITCHBOARD_ROW.fullmatch(row.strip()):
            rows.append(match)
        elif row.strip():
            raise InputError(f"{file.name}, line {number} is not conversation|speaker|text|act.")
    for conversation, call in groupby(rows, key=lambda row: row[1]):
        heading = Heading(id=f"sw{conversation}", source=file.name, split=_split_in_name(file))
        yield Transcript(heading, [Line(row[2], row[3]) for row in call])


def read_chat(text: str, file: File) -> Transcript:
    """TalkBank's CHAT format: `*A:` lines are speech, and a line that starts with a tab continues one."""
    if "@End" not in text:
        raise InputError(f"{file.name} has no @End line. The file is truncated; get a new copy.")
    lines = []
    for speaker, speech in re.findall(r"(?m)^\*([^:\s]+):\s*(.*)", text.replace("\n\t", " ")):
        start = end = None
        if times := _CHAT_TIMES.search(speech):
            start, end, speech = int(times[1]) / 1000, int(times[2]) / 1000, speech[: times.start()]
        speech = _close_up(_CHAT_CODES.sub("", speech).replace("_", " ").replace("+", " "))
        lines.append(Line(speaker, speech if speech.strip(".?! ") else "[noise]", start, end))
    return Transcript(Heading(id=file.stem, source=file.name), lines)
