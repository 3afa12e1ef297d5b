"""The Validate and Rate pages, and the endpoints for people's judgements."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Annotated, Any

import polars as pl
from fastapi import APIRouter, Depends, Query, Request, Response
from fastapi.responses import RedirectResponse

from mediadialog.discourse.attributes import ATTRIBUTES
from mediadialog.discourse.label_files import LabelledExchange, label_files_in, read_labels
from mediadialog.findings.measures import BUILT_IN, DEFINITIONS, attributes_in
from mediadialog.findings.own_attributes import add_attribute, own_attributes
from mediadialog.findings.precision import precision_of
from mediadialog.findings.sample import Votes
from mediadialog.judgements.exports import LABELLING
from mediadialog.judgements.store import Task
from mediadialog.statistics.agreement import mean_kappa
from mediadialog.web.desk import Desk, Judgement, Sitting
from mediadialog.web.live_study import LiveStudy
from mediadialog.web.site import Site, csv_download
from mediadialog.web.uploads import Body
from mediadialog.workspace.errors import InputError

# The cases that labellers most often ask about.
_FINER = {
    "polar": " A statement put to be confirmed is polar; “Can you tell us why?” is not.",
    "combative": " One that only clarifies or helps along is not.",
    "follow_up": " It could not have been asked without hearing them.",
}


def _rubric(study: LiveStudy) -> dict[str, str]:
    opened = study.opened()
    known = dict.fromkeys((*BUILT_IN, *attributes_in(opened.whole.exchanges), *opened.sample.attributes), "")
    defined = {name: text + _FINER.get(name, "") for name, text in DEFINITIONS.items()}
    return known | defined | own_attributes(study.folder.root)


def _form(study: LiveStudy) -> dict[str, Any]:
    rubric = _rubric(study)
    return {"rubric": rubric, "usual": [name for name in rubric if name in ATTRIBUTES or name not in BUILT_IN]}


def _among_people(votes: Sequence[Votes], attributes: Sequence[str]) -> dict[str, dict[str, float | None]]:
    """Of exchanges that at least two people labelled."""
    shared = {name: [each[name] for each in votes if len(each.get(name, ())) > 1] for name in attributes}
    return {name: {"shared": len(rows), "kappa": mean_kappa(rows).kappa} for name, rows in shared.items() if rows}


def _figures(study: LiveStudy, task: Task) -> dict[str, Any]:
    rubric = list(_rubric(study))
    if task == "training" and (path := study.archive.exports.get(task)):
        rows: list[LabelledExchange] = read_labels(label_files_in(path.parent)) if path.parent.exists() else []
        return {"precision": None, "people": _among_people([row.answers for row in rows], rubric), "rows": len(rows)}
    opened = study.opened()
    labelled, votes = opened.part().labelled, opened.sample.votes
    precision = precision_of(labelled.exchanges, list(votes)) if labelled.sample else {}
    people = _among_people(list(votes.values()), rubric)
    return {"precision": precision, "labelled": labelled, "people": people, "rows": len(votes)}


def judging_routes(site: Site) -> APIRouter:
    routes, desk_of = APIRouter(), lru_cache(maxsize=2)(Desk)

    async def seated(sitting: Annotated[Sitting, Query()]) -> tuple[Desk, Sitting]:
        if sitting.task not in LABELLING:
            return desk_of(site.of_workspace or site.require_study()), sitting
        await (study := site.require_study()).settled(stale_will_do=True)
        return desk_of(study), sitting

    @routes.get("/validate")
    def validate(request: Request) -> Response:
        return site.study_page(request, "validate", _form)

    @routes.get("/annotate")
    def annotate() -> Response:
        return RedirectResponse("/validate")

    @routes.get("/validate/figures")
    def figures(request: Request, task: Task = "validation", margin: Annotated[float, Query(gt=0)] = 5) -> Response:
        try:
            values = _figures(site.require_study(), task)
        except InputError as error:
            values = {"problem": str(error)}
        return site.render(request, "validation_figures.html", "validate", margin=margin / 100, **values)

    @routes.get("/validate.csv")
    def table(study: Annotated[LiveStudy, Depends(site.settled_study)]) -> Response:
        rows = [{"attribute": name, **found} for name, found in study.opened().part().labelled.agreement.items()]
        return csv_download(pl.DataFrame(rows or {"attribute": []}), "agreement")

    @routes.post("/api/attributes")
    def define(name: str, definition: Annotated[str, Query(max_length=1000)] = "") -> dict[str, str]:
        study = site.require_study()
        taken = [*study.require().opened.whole.exchanges.columns, *BUILT_IN]
        with study.editing:
            return {"name": add_attribute(study.folder.root, name, definition, taken)}

    @routes.get("/api/next")
    def next_item(seat: Annotated[tuple[Desk, Sitting], Depends(seated)]) -> dict[str, Any]:
        return seat[0].offer(seat[1])

    @routes.get("/api/judgements")
    def listing(seat: Annotated[tuple[Desk, Sitting], Depends(seated)]) -> list[dict[str, Any]]:
        return seat[0].listing(seat[1])

    @routes.post("/api/judgements")
    def record(body: Body) -> dict[str, Any]:
        judgement, study = Judgement.model_validate_json(body), site.require_study()
        if site.of_workspace and not study.archive.store.item(judgement.item):
            study = site.of_workspace
        return {"saved": True, "warning": desk_of(study).record(judgement)}

    return routes
