"""`mediadialog check`: the gate, on any transcripts and with no workspace."""

import tempfile
from pathlib import Path
from typing import Unpack

from mediadialog.corpus.config import SplitConfig
from mediadialog.ingest.inputs import Paths, Sources, as_paths
from mediadialog.ingest.options import ReadingOptions, documents_options
from mediadialog.ingest.parsing import parse_corpus
from mediadialog.ingest.reading import Reading
from mediadialog.quality.config import ValidationConfig
from mediadialog.quality.gate import examine
from mediadialog.quality.verdict import Verdict
from mediadialog.reporting.data_docs import write_data_docs
from mediadialog.workspace.destinations import check_destinations
from mediadialog.workspace.errors import ParameterError


@documents_options
def check(
    paths: Sources,
    *,
    articles: Paths = (),
    max_share: float | None = None,
    docs: Path | str | None = None,
    **options: Unpack[ReadingOptions],
) -> Verdict:
    """Runs the data-quality suites. The result has `passed`, `findings`, `summary()` and `to_dict()`.

    Args:
        paths: Transcripts: files, folders or zip archives, or a pandas or Polars frame.
        articles: Articles to check as well.
        max_share: The largest share of each kind of record that may be faulty; 0 allows none.
        docs: A folder for the Data Docs: the verdict and each expectation, as index.html.
    """
    reading = Reading(**options)
    if max_share is not None and not 0 <= max_share <= 1:
        raise ParameterError(f"--max-share must be between 0 and 1 (got {max_share}).")
    if docs:
        page = Path(docs) / "index.html"
        if page.is_file() and b"<title>Data Docs" not in page.read_bytes():
            raise ParameterError(f"{page} is another page, which Data Docs would replace. Name a new folder.")
        inputs = [*reading.input_paths(paths), *as_paths(articles)]
        check_destinations([page], inputs)
    limits = {} if max_share is None else dict.fromkeys(ValidationConfig.model_fields, max_share)
    with tempfile.TemporaryDirectory() as folder:
        parse_corpus(reading, paths, as_paths(articles), Path(folder), lists_doubts=True)
        verdict = examine(Path(folder), ValidationConfig(**limits), SplitConfig())
    if docs:
        write_data_docs(verdict, Path(docs))
    return verdict
