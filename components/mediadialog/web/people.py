"""The People page: the cast across episodes, and corrections to it."""

import math
from collections.abc import Callable
from typing import Annotated, Any, Literal

import polars as pl
from fastapi import APIRouter, Depends, Query, Request, Response
from pydantic import StringConstraints

from mediadialog.findings.people import DOUBTFUL
from mediadialog.ingest.speakers import corrections
from mediadialog.ingest.speakers.corrections import Correction, SpeakerRow
from mediadialog.web.live_study import LiveStudy, Status
from mediadialog.web.site import Site, csv_download
from mediadialog.workspace.errors import InputError

ROWS_A_PAGE = 50
_MOST_OFFERED = 2000

Name = Annotated[str, StringConstraints(strip_whitespace=True, max_length=300), Query()]
Page = Annotated[int, Query(ge=1, le=10**9)]
RoleWord = Literal["", "host", "guest", "reporter", "caller", "clip", "other"]


def _paged(rows: pl.DataFrame, page: int) -> dict[str, Any]:
    shown = rows.slice((page - 1) * ROWS_A_PAGE, ROWS_A_PAGE).to_dicts()
    return {"rows": shown, "total": len(rows), "pages": math.ceil(len(rows) / ROWS_A_PAGE), "doubtful": DOUBTFUL}


def _cast(study: LiveStudy, query: str, page: int) -> dict[str, Any]:
    made = corrections.read_speaker_rows(study.folder.speakers)
    return {"corrections": made, **_paged(study.require().people.matching(query), page)}


def _person(study: LiveStudy, speaker: str) -> dict[str, Any]:
    found = study.require().people.table.filter(pl.col("speaker") == speaker)
    if found.is_empty():
        raise InputError(f"Nobody here is called '{speaker}'. They may have been renamed: look under People.")
    person = found.row(0, named=True)
    return person | {"spellings": (person["spellings"] or speaker).split("; ")}


def _details(study: LiveStudy, speaker: str, page: int) -> dict[str, Any]:
    table, parts = study.require().people
    others = table.filter(pl.col("speaker") != speaker).top_k(_MOST_OFFERED, by="turns")["speaker"].sort()
    return {
        "person": _person(study, speaker),
        "others": others.to_list(),
        **_paged(parts.filter(speaker=speaker), page),
    }


def _edit(study: LiveStudy, change: Callable[[list[SpeakerRow]], list[SpeakerRow]]) -> Status:
    with study.editing:
        path = study.folder.speakers
        corrections.write_speaker_rows(path, change(corrections.read_speaker_rows(path)))
    return study.status()


def people_routes(site: Site) -> APIRouter:
    routes = APIRouter()

    @routes.get("/people")
    def cast(request: Request, q: str = "", page: Page = 1) -> Response:
        return site.study_page(request, "people", lambda study: _cast(study, q, page))

    @routes.get("/person")
    def person(request: Request, speaker: str, page: Page = 1) -> Response:
        return site.study_page(request, "people", lambda study: _details(study, speaker, page), "person.html")

    @routes.get("/people.csv")
    def table(study: Annotated[LiveStudy, Depends(site.settled_study)], q: str = "") -> Response:
        return csv_download(study.require().people.matching(q), "people")

    @routes.post("/api/people/correct")
    def correct(speaker: str, name: Name = "", role: RoleWord = "", episode: str = "") -> Status:
        study, correction = site.require_study(), Correction(speaker, name * (name != speaker), role, episode)
        if not (correction.name or role):
            raise InputError("Nothing was changed. Give another name, or choose a role.")
        spellings = _person(study, speaker)["spellings"]
        return _edit(study, lambda rows: corrections.corrected(rows, correction, spellings))

    @routes.post("/api/people/part")
    def part(spelling: Name) -> Status:
        return _edit(site.require_study(), lambda rows: corrections.parted(rows, spelling))

    @routes.post("/api/people/undo")
    def undo(speaker: str, episode: str = "") -> Status:
        return _edit(site.require_study(), lambda rows: corrections.without(rows, speaker, episode))

    return routes
