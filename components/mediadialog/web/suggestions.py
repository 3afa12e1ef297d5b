"""The Interview page's endpoint: next questions."""

import threading
from typing import Annotated

from fastapi import APIRouter, Query

from mediadialog.api.suggest import suggest
from mediadialog.suggestion.records import Suggestions
from mediadialog.web.uploads import Body, as_file
from mediadialog.workspace.errors import InputError
from mediadialog.workspace.paths import Workspace


def suggestion_routes(workspace: Workspace | None) -> APIRouter:
    routes = APIRouter(prefix="/api")
    busy = threading.Lock()  # one job uses every core already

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
