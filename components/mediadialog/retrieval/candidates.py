"""Each dialog's candidate documents, under the causal or the oracle protocol."""

from collections.abc import Sequence

from mediadialog.corpus.records import Episode
from mediadialog.retrieval.config import Protocol
from mediadialog.retrieval.documents import Documents
from mediadialog.retrieval.search import Query


def make_queries(
    dialogs: Sequence[Episode], texts: Sequence[str], documents: Documents, protocol: Protocol
) -> list[Query]:
    """Causal: an earlier day, and never the dialog's own story. Oracle, as in the paper: no later day.

    An undated dialog gets nothing, since any article might be a later report of it.
    """
    repeats = documents.repeating(texts) if protocol == "causal" else {}
    queries = []
    for row, (dialog, text) in enumerate(zip(dialogs, texts, strict=True)):
        visible = documents.published_by(dialog.date, same_day=protocol == "oracle") if dialog.date else 0
        own = documents.of_story(dialog.id, dialog.url if protocol == "causal" else None)
        queries.append(Query(text, visible, [*own, *repeats.get(row, [])]))
    return queries
