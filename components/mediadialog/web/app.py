"""The app: its pages and its errors."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from fastapi import FastAPI, HTTPException, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, JSONResponse, RedirectResponse, Response
from fastapi.staticfiles import StaticFiles
from jinja2 import Environment, PackageLoader
from pydantic import ValidationError

from mediadialog.generation.kinds import kind_word
from mediadialog.judgements import items
from mediadialog.parameters import load_parameters
from mediadialog.web.guard import Guard
from mediadialog.web.judging import Desk, judging_routes
from mediadialog.web.transcripts import transcript_routes
from mediadialog.web.uploads import LARGEST_UPLOAD
from mediadialog.workspace.errors import InputError, MediaDialogError, ServiceError
from mediadialog.workspace.paths import PACKAGE, Workspace

PAGES = ("analyze", "interview", "annotate", "rate")


def create_app(workspace: Workspace | None, *, token: str | None = None) -> FastAPI:
    app = FastAPI(openapi_url=None)  # its documentation pages load scripts from the network
    app.middleware("http")(Guard(token))
    app.include_router(transcript_routes(workspace))
    if workspace:
        desk = Desk(workspace)
        desk.export()  # in case a kill came between a commit and its export
        app.include_router(judging_routes(desk))
    app.mount("/static", StaticFiles(directory=Path(__file__).with_name("static")))
    templates = Environment(loader=PackageLoader("mediadialog.web"), autoescape=True)

    @app.get("/")
    def home() -> Response:
        return RedirectResponse("/analyze")

    @app.get("/style.css")
    def style() -> Response:
        return Response((PACKAGE / "reporting" / "templates" / "style.css").read_bytes(), media_type="text/css")

    @app.get("/{page}")
    def show(page: str) -> Response:
        if page not in PAGES:
            raise HTTPException(404, "There is no such page.")
        choices = _choices(workspace) if workspace else {}
        name = page if workspace or page == "analyze" else "no_workspace"
        return HTMLResponse(
            templates.get_template(f"{name}.html").render(page=page, pages=PAGES, limit=LARGEST_UPLOAD, **choices)
        )

    for kind in (MediaDialogError, HTTPException, RequestValidationError, ValidationError):
        app.add_exception_handler(kind, _explain)
    return app


def _choices(workspace: Workspace) -> dict[str, Any]:
    scope, attributes = load_parameters(workspace).for_judging(workspace), list[str]()
    with suppress(InputError):
        attributes = list(items.thresholds(workspace))
    return {
        "attributes": {attribute: kind_word(attribute, holds=False) for attribute in attributes},
        "systems": items.systems(scope),
        "link_sources": items.link_sources(scope),
        "criteria": items.CRITERIA,
        "relevance": items.RELEVANCE,
    }


def _explain(_request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return JSONResponse({"error": error.detail}, error.status_code)
    if isinstance(error, RequestValidationError | ValidationError):
        message = "; ".join(f"{''.join(map(str, fault['loc'][-1:]))}: {fault['msg']}" for fault in error.errors())
        return JSONResponse({"error": message}, 400)
    return JSONResponse({"error": str(error)}, 503 if isinstance(error, ServiceError) else 400)
