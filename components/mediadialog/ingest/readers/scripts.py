"""Transcripts whose speakers are written into the text, and so are inferred and may be doubted."""

import html
import re

from mediadialog.corpus.records import Heading, Role
from mediadialog.ingest.containers.document import Document
from mediadialog.ingest.containers.markdown import with_plain_times, without_markdown
from mediadialog.ingest.context import Context
from mediadialog.ingest.dates import dates_in_name, find_dates
from mediadialog.ingest.layout.bold_questions import with_questions_labelled
from mediadialog.ingest.layout.header import billed, read_header
from mediadialog.ingest.layout.pagination import RUNNING
from mediadialog.ingest.layout.script import Script, read_script
from mediadialog.ingest.ledger import DoubtedFile
from mediadialog.ingest.readers.captions import caption_script
from mediadialog.ingest.readers.columns import plain_name
from mediadialog.ingest.readers.files import File
from mediadialog.ingest.readers.headings import heading_field, make_heading, one_line
from mediadialog.ingest.transcript import Removed, Transcript
from mediadialog.workspace.errors import InputError

_MARKDOWN_SUFFIXES = (".md", ".markdown")
_ENTITY = re.compile(r"&(?:amp|quot|apos|nbsp|[lr][sd]quo|[mn]dash|#\d{2,4});")  # in text scraped from a page
_LONGEST_VALUE = 120
_LONGEST_PREAMBLE = 3_000


def read_typed(document: Document, file: File, context: Context) -> Transcript:
    is_markdown, removed = file.suffix in _MARKDOWN_SUFFIXES, Removed()
    text = with_plain_times(document.text) if is_markdown else document.text
    text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
    script = read_script(text, removed, context.label_pattern)
    is_unread = (script.doubt or not script.lines) and not context.label_pattern
    if is_unread and (labelled := with_questions_labelled(text, document.bold)):
        removed = Removed()
        script = read_script(labelled, removed)._replace(style="questions in bold")
    _accept(script, text, file, context)
    header = read_header(script.above)
    own = {field: value for name, value in reversed([*document.fields.items()]) if (field := heading_field(name))}
    found = [*header.dates, *find_dates(removed.examples.get(RUNNING, "")), *dates_in_name(file.stem)]
    heading = make_heading(file.stem, file.name, header.fields | own, context.dates, found_dates=found)
    billing: dict[str, Role] = dict(header.billing)
    for name, value in document.fields.items():
        billing |= billed(name, value)
        if not heading_field(name) and len(value) <= _LONGEST_VALUE and plain_name(name) not in ("", "episode"):
            heading.metadata[plain_name(name).replace(" ", "_")] = one_line(value) or ""
    lines = [line._replace(text=without_markdown(line.text)) for line in script.lines] if is_markdown else script.lines
    preamble = "\n".join(row.text for row in script.above)[:_LONGEST_PREAMBLE]
    return Transcript(heading, lines, script.style, script.labels, preamble, billing, removed)


def read_captions(text: str, file: File, context: Context) -> Transcript:
    removed = Removed()
    script = caption_script(text, file.name, removed, context.label_pattern)
    _accept(script, "\n".join(line.text for line in script.lines[:3]), file, context)
    return Transcript(
        Heading(id=file.stem, source=file.name), script.lines, script.style, script.labels, removed=removed
    )


def _accept(script: Script, text: str, file: File, context: Context) -> None:
    if script.lines and not script.doubt:
        return
    opening = " / ".join([row.strip()[:70] for row in text[:5000].split("\n") if row.strip()][:3])
    begins = f" It begins {opening!r}." if opening else ""
    if not script.lines:
        remedy = (
            "Correct --label-pattern"
            if context.label_pattern
            else "Start each turn with 'Name:', or give --label-pattern"
        )
        raise InputError(f"{file.name} names no speakers.{begins} {remedy}.")
    if not context.options.get("accept_doubted"):
        raise DoubtedFile(
            f"{file.name} was not understood: {script.doubt}.{begins} "
            "Start each turn with 'Name:', give --label-pattern, or keep it as it is with --accept-doubted."
        )
    context.ledger.notes["doubted files accepted"] += 1
