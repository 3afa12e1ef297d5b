"""The Exchanges page, its endpoint, and the transcript in which each exchange opens."""

import math
from typing import Annotated, Any

import polars as pl
from fastapi import APIRouter, Depends, Query, Request, Response
from pydantic import BaseModel, Field

from mediadialog.discourse.turn_frame import scan_turns
from mediadialog.findings.analysis import question_table
from mediadialog.findings.grouping import UNKNOWN
from mediadialog.findings.measures import attributes_in, levels_of
from mediadialog.findings.search import Side
from mediadialog.web.live_study import LiveStudy
from mediadialog.web.site import Site, csv_download
from mediadialog.workspace.errors import InputError
from mediadialog.workspace.frames import scan_frame

ROWS_A_PAGE = 25
_MOST_VALUES = 300


class Search(BaseModel):
    q: str = Field("", max_length=1000)
    side: Side = "both"
    where: list[str] = []
    page: int = Field(1, ge=1, le=10**9)
    limit: int = Field(50, ge=0, le=100_000)
    offset: int = Field(0, ge=0, le=10**9)

    def found(self, study: LiveStudy) -> pl.DataFrame:
        return study.opened().questions(self.q, [text for text in self.where if text.strip()], self.side)


def _table(study: LiveStudy, questions: pl.DataFrame) -> pl.DataFrame:
    return question_table(questions, study.require().opened.study.columns)


def _listing(study: LiveStudy, search: Search) -> dict[str, Any]:
    found = search.found(study)
    return {
        "search": search,
        "total": len(found),
        "episodes": found["episode"].n_unique(),
        "pages": math.ceil(len(found) / ROWS_A_PAGE),
        "rows": _table(study, found.slice((search.page - 1) * ROWS_A_PAGE, ROWS_A_PAGE)).to_dicts(),
        "attributes": [name for name in attributes_in(found) if name != "asks"],
    }


def _transcript(study: LiveStudy, episode: str) -> dict[str, Any]:
    opened = study.opened()
    exchanges, folder, own = opened.questions(), opened.study.folder, pl.col("episode") == episode
    if (described := opened.study.turns.filter(own)).is_empty():
        raise InputError(f"This study has no episode '{episode}'.")
    turns = scan_turns(folder).slice(described["row"][0], len(described)).collect()
    questions = exchanges.filter(own).select("turn", *attributes_in(exchanges))
    return {
        "heading": scan_frame(folder / "episodes.parquet").filter(own).collect().row(0, named=True),
        "turns": turns.to_dicts(),
        "questions": {row["turn"]: row for row in questions.iter_rows(named=True)},
        "attributes": [name for name in attributes_in(exchanges) if name != "asks"],
    }


def exchange_routes(site: Site) -> APIRouter:
    routes = APIRouter()
    settled = Depends(site.settled_study)

    @routes.get("/exchanges")
    def page(request: Request, search: Annotated[Search, Query()]) -> Response:
        return site.study_page(request, "exchanges", lambda study: _listing(study, search))

    @routes.get("/transcript")
    def transcript(request: Request, episode: str) -> Response:
        return site.study_page(request, "exchanges", lambda study: _transcript(study, episode), "transcript.html")

    @routes.get("/exchanges.csv")
    def table(study: Annotated[LiveStudy, settled], search: Annotated[Search, Query()]) -> Response:
        return csv_download(_table(study, search.found(study)), "questions")

    @routes.get("/api/exchanges")
    def rows(study: Annotated[LiveStudy, settled], search: Annotated[Search, Query()]) -> Response:
        found = search.found(study)
        shown = _table(study, found.slice(search.offset, search.limit))
        return Response(f'{{"total":{len(found)},"rows":{shown.write_json()}}}', media_type="application/json")

    @routes.get("/api/values")
    def values(column: str) -> list[str]:
        """For a filter to offer: the commonest, in order."""
        opened = site.require_study().opened()
        if column not in opened.study.columns:
            return list(levels_of(column))
        counted = opened.whole.exchanges[column].value_counts(sort=True, name="how many")[column][:_MOST_VALUES]
        return counted.cast(pl.String).sort(nulls_last=True).fill_null(UNKNOWN).to_list()

    return routes
