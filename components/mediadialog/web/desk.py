"""Hands out what there is to judge, and takes judgements of it."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, NamedTuple

from pydantic import BaseModel, StrictBool, StringConstraints

from mediadialog.findings.queues import training_queue, validation_queue
from mediadialog.judgements import items
from mediadialog.judgements.blinding import blind_pairs
from mediadialog.judgements.exports import LABELLING, Judged, Row, key_of
from mediadialog.judgements.store import Task
from mediadialog.parameters import load_parameters
from mediadialog.web import answers
from mediadialog.web.live_study import LiveStudy, stamp_of
from mediadialog.web.workspace_study import WorkspaceStudy
from mediadialog.workspace.errors import InputError

# In lower case, so that Ann and ann do not count as two people who agree.
Judge = Annotated[str, StringConstraints(strip_whitespace=True, to_lower=True, min_length=1, max_length=60)]


class Sitting(BaseModel):
    """`of` names the systems or links rated, `ask` the attributes labelled, and `key` an item judged before."""

    task: Task
    judge: Judge
    of: tuple[str, ...] = ()
    ask: tuple[str, ...] = ()
    key: str = ""


class Judgement(BaseModel):
    """With no `answers`, it withdraws the judge's earlier one."""

    item: str
    judge: Judge
    answers: dict[str, StrictBool | str | None] | None


class _Work(NamedTuple):
    """One judge's. `withheld` counts the items that would not be blind for them."""

    queue: dict[str, Row]
    own: dict[str, Judged]
    withheld: int
    warning: str | None


class Desk:
    def __init__(self, study: LiveStudy) -> None:
        self.study, self._archive = study, study.archive
        self._queues: dict[tuple[Task, tuple[str, ...]], tuple[object, dict[str, Row]]] = {}

    def offer(self, sitting: Sitting) -> dict[str, Any]:
        """The first item that the judge has yet to finish, or the one named, with its neighbours among their own."""
        task, (queue, own, withheld, warning) = sitting.task, self._work(sitting)
        done = {key for key, judged in own.items() if key in queue and _is_whole(sitting, judged, queue[key])}
        front = next((key for key in queue if key not in done), None)
        key = sitting.key if sitting.key in own else front
        trail = [each for each in own if each in done or each not in queue or each == sitting.key != front]
        place = trail.index(key) if key in trail else len(trail)
        offer: dict[str, Any] = {"done": len(done), "total": len(queue), "item": None, "warning": warning}
        offer |= {"previous": trail[place - 1] if place else None, "revisited": place < len(trail)}
        offer |= {"following": trail[place + 1] if place + 1 < len(trail) else None, "withheld": withheld}
        if key is None:
            return offer
        content = queue.get(key) or own[key].content
        if task == "pair":  # the systems' names stay here
            offer["turns"] = [content["turns"][name] for name in answers.sides(key, sitting.judge, content)]
        offer |= {"key": key, "questions": answers.questions_for(task, content, sitting.ask)}
        offer["answers"] = answers.as_given(task, own[key]) if key in own else {}
        return {**content, **offer, "item": self._archive.store.show(task, content, sitting.judge)}

    def listing(self, sitting: Sitting) -> list[dict[str, Any]]:
        """The judge's own, the latest first."""
        return [
            {"key": key, "text": _summary(judged.content), "answers": answers.as_given(sitting.task, judged)}
            for key, judged in reversed(self._work(sitting).own.items())
        ]

    def record(self, judgement: Judgement) -> str | None:
        """Returns once it is stored, with any warning about its export."""
        if not (found := self._archive.store.item(judgement.item)):
            raise InputError("That item was never handed out. Load the page again.")
        (task, content), given = found, judgement.answers
        kept = None if given is None else answers.stored(task, judgement.item, judgement.judge, content, given)
        self._archive.store.record(judgement.item, judgement.judge, kept)
        return self._archive.holdings(task).warning

    def _work(self, sitting: Sitting) -> _Work:
        """A rating of other text than today's is of no use, but any label may yet be trained on."""
        task, whole, (judged, warning) = sitting.task, self._queue(sitting), self._archive.holdings(sitting.task)
        queue, own = whole, {each.key: each for each in judged if each.judge == sitting.judge}
        if task == "pair":
            seen = self._archive.store.shown(task, sitting.judge) | {key: each.content for key, each in own.items()}
            queue = blind_pairs(whole, seen)
        elif task == "link":
            queue = _with_sourceless(whole, own)
        own = {key: each for key, each in own.items() if task in LABELLING or key in queue}
        return _Work(queue, own, len(whole) - len(queue), warning)

    def _queue(self, sitting: Sitting) -> dict[str, Row]:
        task, root = sitting.task, self.study.folder.root
        if task not in self._archive.exports:
            raise InputError("That needs a workspace. Make one with `mediadialog init DIR`, and serve it.")
        stamp = self.study.require().copy.name if task in LABELLING else stamp_of([root / "dvc.lock"])
        held = self._queues.get((task, sitting.of))
        if not held or held[0] != stamp:
            held = self._queues[task, sitting.of] = (
                stamp,
                {key_of(task, row): dict(row) for row in self._read(sitting)},
            )
        return held[1]

    def _read(self, sitting: Sitting) -> Sequence[Mapping[str, Any]]:
        study = self.study
        if sitting.task not in LABELLING:
            assert isinstance(study, WorkspaceStudy)
            scope = load_parameters(study.workspace).for_judging(study.workspace)
            return (
                items.pairs(scope, sitting.of)
                if sitting.task == "pair"
                else items.links(scope, "".join(sitting.of[:1]))
            )
        opened = study.opened()
        if not (labeller := opened.whole.labeller):
            raise InputError("The labeller found no host's turn in English here, so there is nothing to check.")
        if sitting.task == "validation":
            return validation_queue(opened.whole.exchanges, reserved_only="training" in self._archive.exports)
        thresholds = {kind: labeller.card.thresholds[kind] for kind in labeller.card.kinds}
        return training_queue(opened.whole.exchanges, thresholds, opened.sample.votes)


def _with_sourceless(links: Mapping[str, Row], own: Mapping[str, Judged]) -> dict[str, Row]:
    """A link that the judge rated in format 1, which named no source, stays the item that it was."""
    earlier = {each.content.get("episode") for each in own.values() if "source" not in each.content}
    queue = {}
    for key, link in links.items():
        if link["episode"] in earlier and (old := items.id_without_source(link)) in own:
            key, link = old, own[old].content | {"speakers": link["speakers"]}
        queue[key] = link
    return queue


def _is_whole(sitting: Sitting, judged: Judged, content: Row) -> bool:
    given = answers.as_given(sitting.task, judged)
    return given.get("asks") is False or set(answers.questions_for(sitting.task, content, sitting.ask)) <= given.keys()


def _summary(content: Row) -> str:
    text = content.get("question") or content.get("headline") or "".join(content.get("history", [])[-1:])
    return str(text or content.get("episode"))[-240:]
