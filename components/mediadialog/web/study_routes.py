"""The endpoints that open a study, say how far it is, and change how it is read."""

from typing import Annotated, cast

from fastapi import APIRouter, Query, Request, Response
from pydantic import BaseModel

from mediadialog.corpus.records import DateOrder
from mediadialog.findings.study_folder import StudyFolder, studies_folder
from mediadialog.ingest.options import ReadingOptions
from mediadialog.ingest.readers.files import MB
from mediadialog.web.live_study import LiveStudy, Status
from mediadialog.web.opening import Arrivals
from mediadialog.web.site import Site
from mediadialog.web.uploads import body_chunks, plain_name
from mediadialog.workspace.errors import InputError
from mediadialog.workspace.progress import note

_LARGEST_FILE = 2048 * MB


class ReadingForm(BaseModel):
    """The reading options that a page has controls for."""

    date_order: DateOrder | None = None
    encoding: str | None = None
    speaker_column: str | None = None
    text_column: str | None = None
    label_pattern: str | None = None
    accept_doubted: bool = False

    def options(self) -> ReadingOptions:
        return cast(ReadingOptions, self.model_dump(include=set(ReadingForm.model_fields)))


def open_study(site: Site, study: LiveStudy) -> Status:
    site.study = study
    for line in (f"Your labels and corrections are kept in {study.folder.root}", *study.archive.catch_up()):
        note(line)
    return study.status()


def study_routes(site: Site) -> APIRouter:
    routes, arrivals = APIRouter(), Arrivals()

    @routes.get("/open")
    def choose(request: Request) -> Response:
        return site.render(request, "open.html", "open", has_workspace=bool(site.workspace))

    @routes.post("/api/uploads")
    async def upload(request: Request, batch: str, name: str) -> dict[str, bool]:
        await arrivals.receive(batch, name, body_chunks(request, _LARGEST_FILE))
        return {"received": True}

    @routes.post("/api/study")
    def switch(batch: str = "", folder: str = "") -> Status:
        """To the files of a batch, or to an earlier study, or else to the workspace."""
        if batch or folder:
            found = arrivals.study(batch) if batch else StudyFolder.read(studies_folder() / plain_name(folder))
            return open_study(site, LiveStudy(found))
        return open_study(site, site.of_workspace or site.require_study())

    @routes.get("/api/study")
    def status() -> Status:
        return site.require_study().status()

    @routes.post("/api/study/again")
    def read_again() -> Status:
        (study := site.require_study()).read_again()
        return study.status()

    @routes.post("/api/study/options")
    def set_options(form: Annotated[ReadingForm, Query()]) -> Status:
        if (study := site.require_study()) is site.of_workspace:
            raise InputError("A workspace is read as the `corpus` section of params.yaml says. Change it there.")
        with study.editing:
            study.folder = study.folder.saved_with(study.folder.options | form.options())
        return read_again()

    return routes
