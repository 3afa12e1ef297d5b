"""Next questions: all at once for a program, and as they are ready for the Interview page."""

import tempfile
from collections.abc import Generator, Sequence
from contextlib import closing
from functools import lru_cache
from pathlib import Path
from typing import Annotated, TypedDict

from fastapi import APIRouter, Query, Response
from pydantic import Base64Bytes, BaseModel, Field

from mediadialog.api.suggest import suggest, suggest_as_ready
from mediadialog.corpus.records import Episode, Role, Turn, append_turn
from mediadialog.parameters import load_parameters
from mediadialog.suggestion.choice import SERVED
from mediadialog.suggestion.records import Suggestions
from mediadialog.web.site import Site
from mediadialog.web.streaming import json_lines
from mediadialog.web.uploads import Body, as_file, plain_name, unmentioned
from mediadialog.workspace.errors import InputError


class Said(BaseModel):
    speaker: str
    role: Role
    text: str


class Interview(BaseModel):
    """`notes` holds each file's content by its name."""

    turns: Annotated[list[Said], Field(min_length=1)]
    kinds: list[str] = []
    date: str = ""
    model: str = ""
    seed: int = 0
    notes: dict[str, Base64Bytes] = {}

    def episode(self) -> Episode:
        turns: list[Turn] = []
        for said in self.turns:
            append_turn(turns, Turn(said.speaker, said.role, " ".join(said.text.split())))
        return Episode(id="interview", turns=turns)


class _Writer(TypedDict):
    model: str | None
    endpoint: str | None
    workspace: Path | None


def workspace_models(site: Site) -> list[str]:
    return [SERVED, *load_parameters(site.workspace).generators] if site.workspace else []


def _writer(site: Site, model: str) -> _Writer:
    """A visitor chooses among the workspace's models, which read no notes, and never a server, a download or a path."""
    root = site.workspace.root if site.workspace else None
    if not model:
        return {"model": site.model, "endpoint": site.endpoint, "workspace": root}
    if model not in (choices := workspace_models(site)):
        remedy = f"Choose from {', '.join(choices)}" if choices else "That needs a workspace"
        raise InputError(f"The app has no model '{model}'. {remedy}; for any other, start `serve` with --model.")
    return {"model": model, "endpoint": None, "workspace": root}


@lru_cache(maxsize=1)
def _on_disk(notes: Sequence[tuple[str, bytes]]) -> tempfile.TemporaryDirectory[str]:
    """Notes that have not changed keep their paths, and so are not read again after each turn."""
    folder = tempfile.TemporaryDirectory()
    for name, content in notes:
        Path(folder.name, plain_name(name)).write_bytes(content)
    return folder


def suggestion_routes(site: Site) -> APIRouter:
    routes = APIRouter(prefix="/api")
    loaded: _Writer | None = None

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
        kinds, writer = [word for word in kind if word], _writer(site, model)
        notes = () if model else site.notes
        with as_file(name, body) as path:
            return suggest(path, host=host, kinds=kinds, date=date, count=count, seed=seed, notes=notes, **writer)

    @routes.post("/interview")
    def suggest_live(body: Body) -> Response:
        interview = Interview.model_validate_json(body)
        return json_lines(as_ready(interview, _writer(site, interview.model)))

    def as_ready(interview: Interview, writer: _Writer) -> Generator[object, None, None]:
        nonlocal loaded
        if writer != loaded:
            yield {"loading": True}
        folder = _on_disk(tuple(interview.notes.items()))
        notes = [] if interview.model else [*site.notes, *sorted(Path(folder.name).iterdir())]
        results = suggest_as_ready(
            interview.episode(), kinds=interview.kinds, date=interview.date, seed=interview.seed, notes=notes, **writer
        )
        with unmentioned(folder.name), closing(results):
            for result in results:
                loaded = writer
                yield result

    return routes
