"""What every page shares: the open study, the workspace, and the templates."""

import re
import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlencode

import polars as pl
from fastapi import Request
from fastapi.responses import HTMLResponse, Response
from jinja2 import Environment

from mediadialog.findings.measures import DEFINITIONS
from mediadialog.reporting import pages
from mediadialog.reporting.analysis_tables import for_csv
from mediadialog.reporting.share_views import title_of
from mediadialog.web import wording
from mediadialog.web.live_study import LiveStudy
from mediadialog.web.opening import recent_studies
from mediadialog.web.uploads import LARGEST_UPLOAD
from mediadialog.web.workspace_study import WorkspaceStudy
from mediadialog.workspace.errors import InputError
from mediadialog.workspace.paths import Workspace

STUDY_PAGES = ("overview", "exchanges", "people", "validate")
OTHER_PAGES = ("analyze", "interview", "rate")


@dataclass
class Site:
    """`notes`, `model` and `endpoint` are for suggestions.

    `drawing` is held around Matplotlib, whose settings are global.
    """

    workspace: Workspace | None
    study: LiveStudy | None
    notes: Sequence[Path] = ()
    model: str | None = None
    endpoint: str | None = None
    drawing: AbstractContextManager[object] = field(default_factory=threading.Lock)

    def __post_init__(self) -> None:
        self.of_workspace = WorkspaceStudy(self.workspace) if self.workspace else None
        self.study = self.study or self.of_workspace

    def require_study(self) -> LiveStudy:
        if not self.study:
            raise InputError("No study is open. Start `mediadialog serve PATH...`, or drop transcripts on the page.")
        return self.study

    async def settled_study(self) -> LiveStudy:
        await (study := self.require_study()).settled()
        return study

    def render(self, request: Request, template: str, page: str, code: int = 200, /, **values: Any) -> HTMLResponse:
        def link(path: str = "", **changes: object) -> str:
            """This view's address with some of its state changed, from its first page."""
            kept = [(key, value) for key, value in request.query_params.multi_items() if key not in (*changes, "page")]
            added = [(key, each) for key, value in changes.items() for each in _listed(value)]
            return f"{path or request.url.path}?{urlencode([pair for pair in (*kept, *added) if pair[1]])}".rstrip("?")

        study = self.study
        shared: dict[str, object] = {"page": page, "study": study, "status": study and study.status(), "link": link}
        shared |= {"query": request.query_params, "problem": None}
        shared |= {"in_workspace": study is not None and study is self.of_workspace}
        return HTMLResponse(_environment().get_template(template).render(shared | values), code)

    def study_page(
        self, request: Request, page: str, values: Callable[[LiveStudy], Mapping[str, Any]], template: str = ""
    ) -> Response:
        """Or else the page that says why there is nothing to show."""
        if not (study := self.study):
            return self.render(request, "open.html", page)
        if not study.loaded:
            return self.render(request, "waiting.html", page)
        try:
            return self.render(request, template or f"{page}.html", page, **values(study))
        except InputError as error:
            return self.render(request, "nothing.html", page, 400, problem=str(error))


def address(path: str, **state: object) -> str:
    return f"{path}?{urlencode([(key, each) for key, value in state.items() for each in _listed(value)])}".rstrip("?")


def download(content: str, name: str, media_type: str) -> Response:
    name = quote(re.sub(r"[^\w.]+", "-", name))
    return Response(
        content, media_type=media_type, headers={"Content-Disposition": f"attachment; filename*=UTF-8''{name}"}
    )


def csv_download(table: pl.DataFrame, name: str) -> Response:
    return download(for_csv(table).write_csv(), f"{name}.csv", "text/csv")


def _listed(value: object) -> list[object]:
    return list(value) if isinstance(value, list | tuple) else [] if value is None else [value]


@cache
def _environment() -> Environment:
    environment = pages.environment_of("mediadialog.web")
    environment.filters.update(number=pages.number, clock=pages.clock, title_of=title_of)
    environment.filters.update(for_page=wording.for_page, marked=wording.marked, excerpt=wording.excerpt)
    environment.globals.update(address=address, definitions=DEFINITIONS, limit=LARGEST_UPLOAD, equal=wording.equal)
    environment.globals.update(study_pages=STUDY_PAGES, other_pages=OTHER_PAGES, controls=wording.CONTROLS)
    environment.globals.update(recent_studies=recent_studies)
    return environment
