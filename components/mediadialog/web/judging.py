"""The endpoints for people's judgements: the next thing to judge, and a judgement of it."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import Annotated, Any, cast, get_args

from fastapi import APIRouter, BackgroundTasks, Depends, Query
from pydantic import BaseModel, StrictBool, StringConstraints

from mediadialog.corpus.splits import stable_fraction
from mediadialog.judgements import items
from mediadialog.judgements.exports import export_judgements
from mediadialog.judgements.scope import Scope
from mediadialog.judgements.store import JudgementStore, Task, item_id
from mediadialog.judgements.summary import answers_by_item
from mediadialog.parameters import load_parameters
from mediadialog.statistics.agreement import mean_kappa
from mediadialog.web.uploads import read_body
from mediadialog.workspace.errors import InputError
from mediadialog.workspace.paths import Workspace

# In lower case, so that Ann and ann do not count as two people who agree.
Judge = Annotated[str, StringConstraints(strip_whitespace=True, to_lower=True, min_length=1, max_length=60)]


class Judgement(BaseModel):
    item: str
    judge: Judge
    answers: dict[str, StrictBool | str]


class Desk:
    """Hands out a workspace's items, and takes judgements of them."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._path = workspace, workspace.root / "judgements" / "judgements.sqlite"
        self._queue = lru_cache(maxsize=8)(self._read_queue)

    @cached_property
    def _store(self) -> JudgementStore:
        return JudgementStore(self._path)

    def _scope(self) -> Scope:
        """Read each time, since params.yaml may change while the app runs."""
        return load_parameters(self._workspace).for_judging(self._workspace)

    def export(self, tasks: Iterable[Task] = get_args(Task)) -> None:
        for task in tasks if self._path.exists() else ():
            export_judgements(self._scope(), self._store, task)

    def next_item(self, task: Task, judge: str, of: tuple[str, ...]) -> dict[str, Any]:
        lock = self._workspace.root / "dvc.lock"
        queue, done = self._queue(task, of, lock.exists() and lock.stat().st_mtime_ns), self._store.judged_by(judge)
        progress: dict[str, Any] = {"done": len(done & queue.keys()), "total": len(queue), "item": None}
        if task in ("training", "validation"):
            rows = self._store.judgements(task)
            attributes = items.thresholds(self._workspace)
            progress["agreement"] = {name: mean_kappa(answers_by_item(rows, name))._asdict() for name in attributes}
        content = next((content for identifier, content in queue.items() if identifier not in done), None)
        if content is None:
            return progress
        identifier = self._store.show(task, content)
        if task == "pair":  # the systems' names stay here
            turns = cast(items.Pair, content)["turns"]
            progress["turns"] = [turns[name] for name in _order(identifier, judge, turns)]
        return {**content, **progress, "item": identifier}

    def record(self, judgement: Judgement) -> Task:
        found = self._store.item(judgement.item)
        if found is None:
            raise InputError("That item was never handed out. Load the page again.")
        (task, content), given = found, judgement.answers
        meanings: Mapping[Any, Any]
        if task == "pair":
            first, second = _order(judgement.item, judgement.judge, content["turns"])
            questions = [criterion for criterion in items.CRITERIA if criterion != "grounding" or content["grounding"]]
            meanings = {"a": first, "b": second, "tie": None}
        elif task == "link":
            questions, meanings = ["relevance"], {level: level for level in items.RELEVANCE}
        else:
            # The attributes are taken as sent, since a run that is under way may have removed the labeller's list.
            questions, meanings = (
                [name for name in given if name.isidentifier()] or ["an attribute"],
                {True: True, False: False},
            )
        if given.keys() != set(questions) or any(answer not in meanings for answer in given.values()):
            raise InputError(f"Answer {', '.join(questions)}, each with one of {', '.join(map(str, meanings))}.")
        self._store.record(
            judgement.item, judgement.judge, {question: meanings[given[question]] for question in questions}
        )
        return task

    def _read_queue(self, task: Task, of: tuple[str, ...], _last_run: object) -> dict[str, items.Item]:
        queue: Sequence[items.Item]
        if task == "pair":
            queue = items.pairs(self._scope(), of)
        elif task == "link":
            queue = items.links(self._scope(), "".join(of[:1]))
        else:
            queue = items.questions(self._workspace, validation=task == "validation")
        return {item_id(task, content): content for content in queue}


def _order(item: str, judge: str, systems: Iterable[str]) -> list[str]:
    """Which system is shown first is drawn afresh for each item and judge."""
    return sorted(systems, key=lambda name: stable_fraction(item, judge, name))


def judging_routes(desk: Desk) -> APIRouter:
    routes = APIRouter(prefix="/api")

    @routes.get("/next")
    def next_item(
        task: Task, judge: Annotated[Judge, Query()], of: Annotated[tuple[str, ...], Query()] = ()
    ) -> dict[str, Any]:
        return desk.next_item(task, judge, of)

    @routes.post("/judgements")
    def record(body: Annotated[bytes, Depends(read_body)], later: BackgroundTasks) -> dict[str, bool]:
        later.add_task(desk.export, [desk.record(Judgement.model_validate_json(body))])
        return {"saved": True}

    return routes
