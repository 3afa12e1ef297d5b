"""The Interview page, and the reading of a transcript into its turns."""

import re
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

from fastapi import APIRouter, Request, Response

from mediadialog.api.suggest import read_conversation
from mediadialog.generation.kinds import kind_word
from mediadialog.judgements.items import thresholds
from mediadialog.web.site import Site
from mediadialog.web.suggestions import workspace_models
from mediadialog.web.uploads import Body, as_file
from mediadialog.workspace.errors import InputError, MediaDialogError

_PASTED = "The pasted text"
_KINDS = {
    "Form": {"polar": "yes or no", "open": "open"},
    "Asks for": {"subjective": "opinion", "factual": "facts"},
    "Tone": {"combative": "challenging", "friendly": "friendly"},
}


def interview_routes(site: Site) -> APIRouter:
    routes = APIRouter()

    @routes.get("/interview")
    def page(request: Request) -> Response:
        values = {"kinds": _kinds(site), "models": workspace_models(site), "model": site.model, "notes": site.notes}
        server = site.endpoint and urlsplit(site.endpoint).hostname  # the rest may hold a password
        return site.render(request, "interview.html", "interview", server=server, **values)

    @routes.post("/api/turns")
    def turns(body: Body, name: str = "") -> dict[str, Any]:
        """With no `name`, of pasted text. Only JSON needs a suffix for its reader to be found."""
        stand_in = _PASTED + ".json" * bool(re.match(rb"\s*(\[\s*)?\{\s*\"", body))
        try:
            with as_file(name or stand_in, body) as path:
                episode = read_conversation(path)
        except MediaDialogError as error:
            remedy = " Those are options of `mediadialog convert`, whose output this page reads." * (
                " --" in str(error)
            )
            raise InputError(str(error).replace(stand_in, _PASTED) + remedy) from None
        return {"turns": [{"speaker": turn.speaker, "role": turn.role, "text": turn.text} for turn in episode.turns]}

    return routes


def _kinds(site: Site) -> dict[str, dict[str, str]]:
    """Each choice of kind, with plain words for its two sides."""
    attributes: list[str] = []
    with suppress(InputError):
        attributes += thresholds(site.workspace) if site.workspace else ()
    own = {name: name.replace("_", " ") for name in attributes if not any(name in sides for sides in _KINDS.values())}
    return _KINDS | {
        words.capitalize(): {name: words, kind_word(name, holds=False): f"not {words}"} for name, words in own.items()
    }
