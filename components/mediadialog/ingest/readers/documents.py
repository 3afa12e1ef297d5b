"""One file's transcripts, with the reader chosen by its name and content."""

import re
from collections.abc import Iterator

from mediadialog.ingest.containers.document import Document
from mediadialog.ingest.containers.markdown import split_front_matter
from mediadialog.ingest.context import Context
from mediadialog.ingest.dates import dates_in_name
from mediadialog.ingest.readers import dialog_corpora
from mediadialog.ingest.readers.captions import TIMING
from mediadialog.ingest.readers.files import MEDIA_SUFFIXES, File
from mediadialog.ingest.readers.json_records import JSON_SUFFIXES
from mediadialog.ingest.readers.json_transcripts import read_json_transcripts
from mediadialog.ingest.readers.rows import TABLE_SUFFIXES, delimited_rows, find_delimiter, read_rows
from mediadialog.ingest.readers.scripts import read_captions, read_typed
from mediadialog.ingest.readers.turn_tables import transcripts_from_rows, turn_columns
from mediadialog.ingest.transcript import Transcript
from mediadialog.workspace.errors import InputError

PAGE_SUFFIXES = (".html", ".htm", ".xhtml")
_CONTAINERS = (*PAGE_SUFFIXES, ".xml", ".pdf", ".docx", ".rtf")
# For a file whose name says nothing, or is wrong.
_OPENINGS = {".pdf": rb"%PDF-", ".rtf": rb"\{\\rtf", ".html": rb"(?i)<!doctype html|<html", ".xml": rb"<\?xml"}
_COLOUR = re.compile(r"\x1b\[[\d;]*m")  # in what was saved from a terminal
_NOT_READ = (".doc", ".xls", ".odt", ".ods", ".pages", *MEDIA_SUFFIXES)


def read_document(file: File, context: Context) -> Iterator[Transcript]:
    for transcript in _read(file, context):
        heading = transcript.heading
        if heading.id == file.stem and not (heading.date or heading.unreadable_date):
            context.dates.date(heading, None, file.name, dates_in_name(file.stem))
        yield transcript


def _read(file: File, context: Context) -> Iterator[Transcript]:
    if file.suffix in JSON_SUFFIXES:
        return read_json_transcripts(file, context)
    if file.suffix in TABLE_SUFFIXES and not dialog_corpora.is_switchboard(file):
        return transcripts_from_rows(read_rows(file, turn_columns(context)), file.stem, file.name, context)
    if _kind(file) in PAGE_SUFFIXES and not context.label_pattern and is_from_npr(file):
        from mediadialog.ingest.readers.npr_pages import NprPage

        transcript = NprPage(file.text(), file.name).transcript(file.stem)
        if transcript is None:
            raise InputError(f"{file.name} holds no NPR transcript. Save the story's /transcripts/ page instead.")
        return iter([transcript])
    return _read_text(open_document(file), file, context)


def open_document(file: File) -> Document:
    """The text of anything but a table or JSON."""
    kind = _kind(file)
    if kind in _NOT_READ:
        raise InputError(f"{file.name}: {kind} files are not read. Export it as text, .docx or .xlsx.")
    return _unpack(file, kind) if kind in _CONTAINERS else split_front_matter(file.text())


def is_from_npr(file: File) -> bool:
    """Another site's page may link to NPR, but does not give it as its own address."""
    tags = re.findall(rb"<(?:link|meta)\b[^<>]{0,2000}>", file.bytes())
    return any(re.search(rb"canonical|og:url", tag) and re.search(rb"//(?:\w+\.)?npr\.org/", tag) for tag in tags) or (
        b'class="transcript storytext"' in file.bytes()
    )


def _unpack(file: File, kind: str) -> Document:
    """Each library is loaded only for a file that needs it, so that `convert` starts quickly."""
    if kind == ".xml":
        from mediadialog.ingest.containers.xml import read_xml as read
    elif kind == ".pdf":
        from mediadialog.ingest.containers.pdf import read_pdf as read
    elif kind == ".docx":
        from mediadialog.ingest.containers.word import read_word as read
    elif kind == ".rtf":
        from mediadialog.ingest.containers.rich_text import read_rich_text as read
    else:
        from mediadialog.ingest.containers.pages import read_page as read
    return read(file)


def _kind(file: File) -> str:
    if file.suffix in (*_CONTAINERS, *MEDIA_SUFFIXES):
        return file.suffix
    with file.open() as stream:
        opening = stream.read(256).removeprefix(b"\xef\xbb\xbf").lstrip()
    return next((suffix for suffix, pattern in _OPENINGS.items() if re.match(pattern, opening)), file.suffix)


def _read_text(document: Document, file: File, context: Context) -> Iterator[Transcript]:
    text, columns = _COLOUR.sub("", document.text), turn_columns(context)
    head = text[: 1 << 14].lstrip()
    if not text.strip():
        raise InputError(f"{file.name} is empty.")
    if dialog_corpora.SWITCHBOARD_ROW.fullmatch(head.partition("\n")[0].strip()):
        yield from dialog_corpora.read_switchboard(text, file)
    elif find_delimiter(head, columns):
        rows = delimited_rows(head, text.splitlines(keepends=True), file.name, columns)
        yield from transcripts_from_rows(rows, file.stem, file.name, context)
    elif dialog_corpora.DAILYDIALOG_END in head:
        yield from dialog_corpora.read_dailydialog(text, file)
    elif dialog_corpora.CHAT_OPENING.match(head):
        yield dialog_corpora.read_chat(text, file)
    elif TIMING.search(head):
        yield read_captions(text, file, context)
    else:
        yield read_typed(document._replace(text=text), file, context)
