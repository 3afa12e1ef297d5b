"""PDF files with a text layer."""

from contextlib import closing

import pypdfium2

from mediadialog.ingest.containers.document import Document
from mediadialog.ingest.readers.files import LARGEST_DOCUMENT, MB, File
from mediadialog.workspace.errors import InputError

_FEWEST_LETTERS = 20
# PDFium joins a word that is broken over two lines, and puts one of these where the hyphen was.
_BROKEN_WORD = dict.fromkeys((0x02, 0xFFFE), "-")


def read_pdf(file: File) -> Document:
    pages, pictures, length = [], 0, 0
    try:
        with closing(pypdfium2.PdfDocument(file.bytes())) as pdf:
            for page in pdf:
                pages.append(page.get_textpage().get_text_range())
                if sum(map(str.isalpha, pages[-1][:2000])) < _FEWEST_LETTERS:
                    pictures += any(page.get_objects(filter=[pypdfium2.raw.FPDF_PAGEOBJ_IMAGE]))
                page.close()
                if (length := length + len(pages[-1])) > LARGEST_DOCUMENT:
                    raise InputError(f"{file.name} holds over {LARGEST_DOCUMENT // MB} MB of text. Split it.")
    except pypdfium2.PdfiumError as error:
        raise InputError(f"{file.name} is truncated, damaged or locked ({error}). Get a new copy.") from None
    if pictures > len(pages) / 3 or not any(map(str.strip, pages)):
        raise InputError(f"{file.name} is a scan: its pages have no text layer. Run it through OCR first.")
    return Document("\f".join(pages).replace("\r\n", "\n").translate(_BROKEN_WORD))
