"""What a question-type classifier reads of a turn."""

from typing import NamedTuple

from mediadialog.corpus.sentences import split_sentences

HISTORY_WORDS = 16
_MOST_CHARACTERS = 1500


class QuestionText(NamedTuple):
    history: str
    frame: str
    question: str


def question_text(history: str, turn: str) -> QuestionText:
    """The rubric labels a turn's last question, and reads what comes before it as its frame."""
    turn = " ".join(turn.split())
    if "?" in turn:
        turn = turn[: turn.rindex("?") + 1][-_MOST_CHARACTERS:]
        *frame, question = split_sentences(turn)
    else:
        frame, question = [], turn[-_MOST_CHARACTERS:]
    return QuestionText(" ".join(history[-_MOST_CHARACTERS:].split()[-HISTORY_WORDS:]), " ".join(frame), question)
