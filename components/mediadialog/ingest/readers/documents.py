"""One file's transcripts, with the reader chosen by its name and content."""

from collections.abc import Iterator

from mediadialog.corpus.records import DateOrder, Line, Transcript
from mediadialog.ingest.ledger import Ledger
from mediadialog.ingest.readers import dialog_corpora
from mediadialog.ingest.readers.captions import TIMING, caption_lines
from mediadialog.ingest.readers.files import LARGEST_DOCUMENT, LARGEST_TABLE, MEDIA_SUFFIXES, File
from mediadialog.ingest.readers.headings import make_heading
from mediadialog.ingest.readers.json_records import JSON_SUFFIXES
from mediadialog.ingest.readers.json_transcripts import read_json_transcripts
from mediadialog.ingest.readers.rows import TABLE_SUFFIXES, delimited_rows, find_delimiter, read_rows
from mediadialog.ingest.readers.scripts import Script, read_script
from mediadialog.ingest.readers.turn_tables import TURN_COLUMNS, transcripts_from_rows
from mediadialog.workspace.errors import InputError

PAGE_SUFFIXES = (".html", ".htm")
_MARKDOWN_SUFFIXES = (".md", ".markdown")
_NOT_TEXT = (".pdf", ".doc", ".xls", ".rtf", ".odt", *MEDIA_SUFFIXES)


def read_document(file: File, ledger: Ledger, order: DateOrder | None) -> Iterator[Transcript]:
    if file.suffix in _NOT_TEXT:
        raise InputError(
            f"{file.name}: {file.suffix} files are not read. Export the transcript as text, .docx or .xlsx."
        )
    if file.suffix in JSON_SUFFIXES:
        return read_json_transcripts(file, ledger, order)
    if file.suffix in (".xlsx", ".parquet"):
        return transcripts_from_rows(read_rows(file, TURN_COLUMNS), file, order)
    if file.suffix in PAGE_SUFFIXES:
        return iter([_npr_transcript(file)])
    if file.suffix == ".docx":
        return _read_text(_word_text(file), file, ledger, order)
    limit = LARGEST_TABLE if file.suffix in TABLE_SUFFIXES else LARGEST_DOCUMENT
    return _read_text(file.text(limit), file, ledger, order)


def _read_text(text: str, file: File, ledger: Ledger, order: DateOrder | None) -> Iterator[Transcript]:
    head = text[: 1 << 14].lstrip()
    if not text.strip():
        raise InputError(f"{file.name} is empty.")
    if dialog_corpora.SWITCHBOARD_ROW.fullmatch(head.partition("\n")[0].strip()):
        yield from dialog_corpora.read_switchboard(text, file)
    elif file.suffix in TABLE_SUFFIXES or find_delimiter(head, TURN_COLUMNS):
        yield from transcripts_from_rows(delimited_rows(text, file.name, TURN_COLUMNS), file, order)
    elif dialog_corpora.DAILYDIALOG_END in head:
        yield from dialog_corpora.read_dailydialog(text, file)
    elif dialog_corpora.CHAT_OPENING.match(head):
        yield dialog_corpora.read_chat(text, file)
    else:
        script = Script({}, caption_lines(text, file.name)) if TIMING.search(head) else read_script(text, ledger)
        if not any(line.label for line in script.lines):
            raise InputError(
                f"{file.name} names no speakers. Start each turn with 'Name:', or export it with speaker labels."
            )
        lines = _without_markup(script.lines) if file.suffix in _MARKDOWN_SUFFIXES else script.lines
        yield Transcript(make_heading(file.stem, file.name, script.fields, order), lines)


def _without_markup(lines: list[Line]) -> list[Line]:
    """Emphasis and the addresses of links are not speech, and a ? in an address would count as a question."""
    from markdown_it import MarkdownIt

    parse = MarkdownIt("zero").enable(["emphasis", "link", "escape", "backticks"]).parseInline
    return [line._replace(text="".join(t.content for t in parse(line.text)[0].children or ())) for line in lines]


def _word_text(file: File) -> str:
    import docx
    from docx.text.paragraph import Paragraph

    try:
        document = docx.Document(file.office_document(LARGEST_DOCUMENT))
    except (KeyError, ValueError, SyntaxError, AttributeError) as error:
        raise InputError(f"{file.name} is not a Word document ({error}). Save it again.") from None
    rows = []
    for block in document.iter_inner_content():
        if isinstance(block, Paragraph):
            rows.append(block.text)
            continue
        table = [[" ".join(cell.text.split()) for cell in row.cells] for row in block.rows]
        if table and len(table[0]) == 2 and not TURN_COLUMNS.fits(table[0]):
            rows += [f"{cells[0].rstrip(':')}: {cells[-1]}".removeprefix(": ") for cells in table if cells]
        else:
            rows += ["\t".join(cells) for cells in table]
    return "\n".join(rows)


def _npr_transcript(file: File) -> Transcript:
    from mediadialog.ingest.readers.npr_pages import NprPage

    transcript = NprPage(file.text(), file.name).transcript(file.stem)
    if transcript is None:
        raise InputError(f"{file.name} holds no NPR transcript. Save the story's /transcripts/ page instead.")
    return transcript
