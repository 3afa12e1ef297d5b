"""The Analyze page's endpoints: the review of one transcript."""

import secrets
import tempfile
from collections import OrderedDict
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from fastapi import APIRouter, HTTPException, Query

from mediadialog.api.analyze import analyze
from mediadialog.discourse.labeller_choice import trained_labeller
from mediadialog.ingest.options import ReadingOptions
from mediadialog.ingest.reading import Reading
from mediadialog.ingest.speakers.corrections import Correction, SpeakerRow, corrected, parted, write_speaker_rows
from mediadialog.web.site import Site
from mediadialog.web.study_routes import ReadingForm
from mediadialog.web.uploads import Body, as_file
from mediadialog.web.wording import for_page
from mediadialog.workspace.errors import MediaDialogError

_MOST_KEPT = 6


class Wanted(ReadingForm):
    """`guest` names those who do not host, and `apart` labels that are people of their own."""

    name: str = ""
    types: bool = True
    host: list[str] = []
    guest: list[str] = []
    apart: list[str] = []
    review: str = ""


class _Kept(NamedTuple):
    content: bytes
    result: dict[str, Any]


def review_routes(site: Site) -> APIRouter:
    routes, kept = APIRouter(prefix="/api"), OrderedDict[str, _Kept]()

    def recall(review: str) -> _Kept:
        if not (found := kept.get(review)):
            raise HTTPException(404, "That review is no longer held by the app. Choose its file again.")
        return found

    @routes.post("/analyze")
    def analyze_upload(body: Body, wanted: Annotated[Wanted, Query()]) -> dict[str, Any]:
        """With `review`, of the file that it was of."""
        content = recall(wanted.review).content if wanted.review else body
        try:
            with as_file(wanted.name, content) as path, tempfile.TemporaryDirectory() as scratch:
                result = _review(site, path, wanted.types, _options(wanted, Path(scratch) / "speakers.csv"))
        except MediaDialogError as error:
            error.args = (for_page(str(error)),)
            raise
        result |= {"review": secrets.token_hex(8), "wanted": wanted.model_dump(exclude={"review"})}
        kept[result["review"]] = _Kept(content, result)
        while len(kept) > _MOST_KEPT:
            kept.popitem(last=False)
        return result

    @routes.get("/analyze")
    def earlier(review: str) -> dict[str, Any]:
        return recall(review).result

    return routes


def _options(wanted: Wanted, speakers: Path) -> ReadingOptions:
    rows: list[SpeakerRow] = []
    for label in wanted.apart:
        rows = parted(rows, label)
    for guest in wanted.guest:
        rows = corrected(rows, Correction(guest, role="guest"), [guest])
    write_speaker_rows(speakers, rows)
    return {**wanted.options(), "hosts": [host for host in wanted.host if host], "speakers": speakers if rows else None}


def _review(site: Site, path: Path, types: bool, options: ReadingOptions) -> dict[str, Any]:
    labeller = trained_labeller(site.workspace) if site.workspace else None
    analysis = analyze(path, types=types, labeller=labeller, cache=False, **options)
    with site.drawing:
        page = analysis.page()
    if not analysis.interview:
        return {"page": page, "speakers": [], "spellings": {}}
    reading = Reading(**options)
    list(reading.episodes(path))
    spellings = {row["speaker"]: row["spellings"].split("; ") for row in reading.speakers.rows()}
    return {"page": page, "speakers": analysis.interview["speakers"], "spellings": spellings}
