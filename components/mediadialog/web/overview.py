"""The Overview page: a study's shares, grouped and filtered, and their exports."""

import math
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any

import polars as pl
from fastapi import APIRouter, Depends, Query, Request, Response
from pydantic import BaseModel, Field

from mediadialog.findings.confounding import dominated_groups
from mediadialog.findings.contrasts import contrasts_of
from mediadialog.findings.estimates import Fit, estimate_table, fit_shares
from mediadialog.findings.grouping import Grouping
from mediadialog.findings.open_study import Part
from mediadialog.findings.records import Contrast, Share, Trend, records_of
from mediadialog.findings.trends import trends_of
from mediadialog.reporting.share_views import MOST_GROUPS, View, views_of
from mediadialog.web.live_study import LiveStudy
from mediadialog.web.site import Site, address, csv_download, download
from mediadialog.web.wording import equal
from mediadialog.workspace.errors import InputError

GROUPS_A_PAGE = 40
_FIRST_CHOICES = ("year", "host", "program", "guest", "episode")


class Asked(BaseModel):
    by: str = ""
    within: str = ""
    where: list[str] = []
    page: int = Field(1, ge=1, le=10**9)


@dataclass
class Overview:
    part: Part
    grouping: Grouping
    where: Sequence[str]
    page: int = 1

    @classmethod
    def of(cls, study: LiveStudy, asked: Asked) -> "Overview":
        part, varied = study.opened().part(asked.where), study.require().columns
        if part.labelled.exchanges.is_empty():
            raise InputError("No host speaks here, so there are no questions to count. Say who hosts under People.")
        by = asked.by or next((name for name in _FIRST_CHOICES if name in varied), "episode")
        return cls(part, part.columns.grouping(":".join(filter(None, (by, asked.within)))), asked.where, asked.page)

    @cached_property
    def fits(self) -> list[Fit]:
        return fit_shares(self.part.labelled.exchanges, self.grouping, self.part.selection.given)

    @cached_property
    def groups(self) -> dict[str, list[str]]:
        """Those on this page, each with the conditions that choose it."""
        shown = self.fits[0].tally.groups.slice((self.page - 1) * GROUPS_A_PAGE, GROUPS_A_PAGE).iter_rows(named=True)
        return {row["group"]: [equal(column, row[column]) for column in self.grouping.columns] for row in shown}

    @cached_property
    def view(self) -> View:
        part = self.part
        with ThreadPoolExecutor(1) as pool:  # trends take a pass of their own over the exchanges
            trends = pool.submit(
                list, trends_of(part.labelled.exchanges, self.grouping, part.selection.given, part.fits)
            )
            table = estimate_table(self.fits).filter(pl.col("group").is_in(list(self.groups)))
            view = views_of(records_of(table, Share)).get(self.grouping.name, View(self.grouping.name))
            view.contrasts = [contrast for fit in self.fits for contrast in _first_contrasts(fit)]
        view.trends = trends.result()
        return view

    def evidence(self, attribute: str = "asks", conditions: Sequence[str] = ()) -> str:
        """The address of the exchanges that a figure counts."""
        return address("/exchanges", where=[*self.where, *conditions, *[f"{attribute}=yes"] * (attribute != "asks")])

    def point_evidence(self, trend: Trend, time: float) -> str:
        year, month = math.floor(time), math.floor(time % 1 * 12) + 1
        period = f"year={year}" if self.grouping.time == "year" else f"month={year}-{month:02}"
        others = [column for column in self.grouping.columns if column != self.grouping.time]
        return self.evidence(trend["attribute"], [period, *map(equal, others, trend["group"].split(" : "))])

    def scale(self, attribute: str) -> float:
        """The right end of the attribute's axis."""
        highs = (
            row[attribute]["high"] or row[attribute]["share"] for row in self.view.rows.values() if attribute in row
        )
        return max(0.1, math.ceil(10 * max(highs, default=1)) / 10)

    def values(self) -> dict[str, Any]:
        labelled = self.part.labelled
        return {
            "overview": self,
            "view": self.view,
            "labelled": labelled,
            "totals": self.part.totals,
            "whole": views_of(records_of(self.part.estimates, Share)).get("all"),
            "confounded": list(dominated_groups(self.part.questions, [self.grouping])),
            "pages": math.ceil(len(self.fits[0].tally.groups) / GROUPS_A_PAGE),
            "attributes": self.part.columns.attributes,
        }


def _first_contrasts(fit: Fit) -> Iterator[Contrast]:
    """A cross has many more than a page shows, and each set of them takes a pass over the episodes."""
    groups = set()
    for contrast in contrasts_of(fit):
        groups.add(contrast["group"])
        if len(groups) > MOST_GROUPS:
            return
        yield contrast


def overview_routes(site: Site) -> APIRouter:
    routes = APIRouter()
    settled = Depends(site.settled_study)

    @routes.get("/overview")
    def page(request: Request, asked: Annotated[Asked, Query()]) -> Response:
        return site.study_page(request, "overview", lambda study: Overview.of(study, asked).values())

    @routes.get("/overview.csv")
    def table(study: Annotated[LiveStudy, settled], asked: Annotated[Asked, Query()]) -> Response:
        overview = Overview.of(study, asked)
        estimates = pl.concat([overview.part.estimates, estimate_table(overview.fits)])
        return csv_download(estimates, f"estimates-by-{overview.grouping.name}")

    @routes.get("/overview.svg")
    def plot(study: Annotated[LiveStudy, settled], asked: Annotated[Asked, Query()]) -> Response:
        from mediadialog.reporting.share_plots import shares_plot, trend_plot  # Matplotlib is slow to import

        if not (view := Overview.of(study, asked).view).rows:
            raise InputError("There is nothing to draw in this view. Remove a filter.")
        with site.drawing:
            drawn = trend_plot(view) if view.trends else shares_plot(view)
        return download(drawn.svg, f"{drawn.name}.svg", "image/svg+xml")

    return routes
