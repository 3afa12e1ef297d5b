"""The app: its pages and its errors."""

import sqlite3
from pathlib import Path
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, RedirectResponse, Response
from fastapi.staticfiles import StaticFiles
from pydantic import ValidationError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from mediadialog.judgements import items
from mediadialog.parameters import load_parameters
from mediadialog.web.exchanges import exchange_routes
from mediadialog.web.guard import Guard
from mediadialog.web.interview import interview_routes
from mediadialog.web.judging import judging_routes
from mediadialog.web.overview import overview_routes
from mediadialog.web.people import people_routes
from mediadialog.web.reviews import review_routes
from mediadialog.web.site import OTHER_PAGES, Site
from mediadialog.web.study_routes import study_routes
from mediadialog.web.suggestions import suggestion_routes
from mediadialog.workspace.errors import MediaDialogError, ServiceError
from mediadialog.workspace.paths import PACKAGE, Workspace

_EXPLAINED = (MediaDialogError, HTTPException, RequestValidationError, ValidationError, ClientDisconnect)


def create_app(site: Site, *, token: str | None = None) -> FastAPI:
    app = FastAPI(openapi_url=None)  # its documentation pages load scripts from the network
    app.add_middleware(Guard, token)
    of_study = (study_routes, overview_routes, exchange_routes, people_routes, judging_routes)
    for routes in (*of_study, review_routes, interview_routes, suggestion_routes):
        app.include_router(routes(site))
    app.mount("/static", StaticFiles(directory=Path(__file__).with_name("static")))

    @app.get("/")
    def home() -> Response:
        return RedirectResponse("/overview" if site.study else "/analyze")

    @app.get("/style.css")
    def style() -> Response:
        return Response((PACKAGE / "reporting" / "templates" / "style.css").read_bytes(), media_type="text/css")

    @app.get("/{page}")
    def show(request: Request, page: str) -> Response:
        if page not in OTHER_PAGES:
            raise HTTPException(404)
        if page == "analyze":
            return site.render(request, "analyze.html", page)
        if not site.workspace:
            return site.render(request, "no_workspace.html", page)
        return site.render(request, "rate.html", page, **_choices(site.workspace))

    def explain(request: Request, error: Exception) -> Response:
        status, message = _explanation(error)
        if request.headers.get("sec-fetch-dest") == "document" and not request.url.path.startswith("/api"):
            return site.render(request, "nothing.html", "", status, problem=message)
        return JSONResponse({"error": message}, status)

    for kind in (*_EXPLAINED, OSError, sqlite3.DatabaseError):
        app.add_exception_handler(kind, explain)
    return app


def _choices(workspace: Workspace) -> dict[str, Any]:
    scope = load_parameters(workspace).for_judging(workspace)
    return {
        "systems": items.systems(scope),
        "link_sources": items.link_sources(scope),
        "criteria": items.CRITERIA,
        "relevance": items.RELEVANCE,
    }


def _explanation(error: Exception) -> tuple[int, str]:
    match error:
        case HTTPException():
            return (
                error.status_code,
                "There is nothing at this address." if error.detail == "Not Found" else error.detail,
            )
        case RequestValidationError() | ValidationError():
            return 400, "; ".join(f"{''.join(map(str, fault['loc'][-1:]))}: {fault['msg']}" for fault in error.errors())
        case ClientDisconnect():
            return 400, "The upload was cut short."
        case OSError() | sqlite3.DatabaseError():
            return 503, f"A file could not be read or written ({error}). Check the disk and the folder's permissions."
    return 503 if isinstance(error, ServiceError) else 400, str(error)
