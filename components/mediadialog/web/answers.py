"""A form's answers as they are stored, and back."""

from collections.abc import Mapping, Sequence
from typing import Any

from mediadialog.corpus.splits import stable_fraction
from mediadialog.discourse.label_files import PARTLY
from mediadialog.judgements import items
from mediadialog.judgements.exports import LABELLING, Judged, Row
from mediadialog.judgements.store import Task
from mediadialog.workspace.errors import InputError

UNSURE = "unsure"
Given = bool | str | None

_AS_TYPED: dict[str, Given] = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
_AS_TYPED |= {PARTLY: PARTLY, "none": UNSURE}


def sides(key: str, judge: str, content: Row) -> list[str]:
    """Which system is shown first is drawn afresh for each item and judge."""
    return sorted(content["turns"], key=lambda name: stable_fraction(key, judge, name))


def questions_for(task: Task, content: Row, attributes: Sequence[str] = ()) -> list[str]:
    if task == "pair":
        return [criterion for criterion in items.CRITERIA if criterion != "grounding" or content["grounding"]]
    needs = {"answered": "answer", "followed_up": "next_turn"}
    return (
        ["relevance"] if task == "link" else [name for name in attributes if content.get(needs.get(name, "question"))]
    )


def stored(task: Task, key: str, judge: str, content: Row, given: Mapping[str, Given]) -> Row:
    """An unsure label is stored empty, and an unsure rating is left out, since an empty one is a tie."""
    if task in LABELLING:
        # The attributes are taken as sent, since a run that is under way may have removed the labeller's list.
        for name, answer in given.items() or [("", None)]:
            allowed = (True, False, None, UNSURE, *[PARTLY] * (name == "answered"))
            if not name.isidentifier() or name in (*content, "id", "labeller") or answer not in allowed:
                raise InputError("Answer each attribute with true, false or unsure, or `answered` also with partly.")
        return {name: None if answer == UNSURE else answer for name, answer in given.items()}
    meanings, questions = _meanings(task, key, judge, content), questions_for(task, content)
    if given.keys() != set(questions) or any(answer not in (*meanings, UNSURE) for answer in given.values()):
        raise InputError(f"Answer {', '.join(questions)}, each with one of {', '.join(meanings)}, {UNSURE}.")
    return {name: meanings[given[name]] for name in questions if given[name] != UNSURE}


def as_given(task: Task, judged: Judged) -> dict[str, Given]:
    if task in LABELLING:
        typed = {name: str(answer).strip().lower() for name, answer in judged.answers.items()}
        given = {name: _AS_TYPED[text] for name, text in typed.items() if text in _AS_TYPED}
        return {"asks": False} if given.get("asks") is False else given
    words = {meaning: word for word, meaning in _meanings(task, *judged[:3]).items()}
    return {name: words.get(judged.answers.get(name, UNSURE), UNSURE) for name in questions_for(task, judged.content)}


def _meanings(task: Task, key: str, judge: str, content: Row) -> dict[Any, str | None]:
    if task == "link":
        return {level: level for level in items.RELEVANCE}
    first, second = sides(key, judge, content)
    return {"a": first, "b": second, "tie": None}
