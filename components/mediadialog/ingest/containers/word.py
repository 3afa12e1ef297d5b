"""Word documents."""

import docx
from docx.text.paragraph import Paragraph

from mediadialog.ingest.containers.document import Document
from mediadialog.ingest.readers.files import LARGEST_DOCUMENT, File
from mediadialog.workspace.errors import InputError


def read_word(file: File) -> Document:
    try:
        document = docx.Document(file.office_document(LARGEST_DOCUMENT))
    except (KeyError, ValueError, SyntaxError, AttributeError) as error:
        raise InputError(f"{file.name} is not a Word document ({error}). Save it again.") from None
    rows, bold = [], set()
    for block in document.iter_inner_content():
        if isinstance(block, Paragraph):
            rows.append(_heading_mark(block) + block.text)
            if all(run.bold or not run.text.strip() for run in block.runs):
                bold.add(" ".join(rows[-1].split()))
        else:
            rows += ["\t".join(" ".join(cell.text.split()) for cell in row.cells) for row in block.rows]
    return Document("\n".join(rows), bold=frozenset(bold))


def _heading_mark(paragraph: Paragraph) -> str:
    style = paragraph._p.style or ""  # `paragraph.style` searches all the styles each time
    return "# " if style == "Title" else "## " if style.startswith("Heading") and paragraph.text.strip() else ""
