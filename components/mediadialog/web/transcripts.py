"""The endpoints that take a transcript: analysis and suggestions."""

import threading
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Query

from mediadialog.api.analyze import analyze
from mediadialog.api.suggest import suggest
from mediadialog.corpus.records import DateOrder
from mediadialog.discourse.labeller_choice import trained_labeller
from mediadialog.suggestion.records import Suggestions
from mediadialog.web.uploads import as_file, read_body
from mediadialog.workspace.errors import InputError
from mediadialog.workspace.paths import Workspace

Body = Annotated[bytes, Depends(read_body)]


def transcript_routes(workspace: Workspace | None) -> APIRouter:
    routes = APIRouter(prefix="/api")
    busy = threading.Lock()  # one job uses every core already, and Matplotlib's settings are global

    @routes.post("/analyze")
    def analyze_upload(
        body: Body, name: str = "", host: str = "", types: bool = True, date_order: DateOrder | None = None
    ) -> dict[str, Any]:
        with busy, as_file(name, body) as path:
            labeller = trained_labeller(workspace) if workspace else None
            analysis = analyze(
                path, hosts=[host] if host else [], types=types, labeller=labeller, date_order=date_order, cache=False
            )
            speakers = analysis.interview["speakers"] if analysis.interview else []
            return {"page": analysis.page(), "speakers": speakers}

    @routes.post("/suggest", response_model=None)
    def suggest_next(
        body: Body,
        name: str = "",
        host: str = "",
        kind: Annotated[tuple[str, ...], Query()] = (),
        date: str = "",
        count: int = 5,
        model: str = "",
        seed: int = 0,
    ) -> Suggestions:
        if workspace is None:
            raise InputError("Suggestions need a trained model. Start `mediadialog serve` in a workspace that has run.")
        with busy, as_file(name, body) as path:
            kinds = [word for word in kind if word]
            return suggest(
                path,
                host=host,
                kinds=kinds,
                date=date,
                count=count,
                model=model or None,
                seed=seed,
                workspace=workspace.root,
            )

    return routes
