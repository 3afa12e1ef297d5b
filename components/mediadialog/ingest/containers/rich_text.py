"""RTF documents."""

from striprtf.striprtf import rtf_to_text

from mediadialog.ingest.containers.document import Document
from mediadialog.ingest.readers.files import File
from mediadialog.workspace.errors import InputError


def read_rich_text(file: File) -> Document:
    try:
        text = rtf_to_text(file.text(), errors="replace")
    except (ValueError, LookupError, TypeError, OverflowError) as error:
        raise InputError(f"{file.name} is damaged RTF ({error}). Save it again.") from None
    # The library ends a table's cell with |, and leaves a character beyond 16 bits in two halves.
    rows = (row.replace("|", "\t") if row.endswith("|") else row for row in text.split("\n"))
    return Document("\n".join(rows).encode("utf-16", "surrogatepass").decode("utf-16", "replace"))
