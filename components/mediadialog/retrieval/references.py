"""Links to measure grounding against: the best that there could be, and ones with nothing to say."""

from collections.abc import Sequence
from pathlib import Path

from mediadialog.corpus.draws import random_for
from mediadialog.corpus.records import Episode
from mediadialog.retrieval.candidates import make_queries
from mediadialog.retrieval.documents import Documents
from mediadialog.retrieval.links import Link, make_links, read_candidates, readable_text, write_links
from mediadialog.retrieval.own_story import OwnStories


def write_ceiling(dialogs: Sequence[Episode], documents: Documents, own: OwnStories, folder: Path) -> None:
    """Each dialog's own story, or failing that its title. A leak, since both were written with the dialog in hand."""
    texts = [readable_text(dialog, "oracle") for dialog in dialogs]
    stories = make_links(documents.path, [own.get(dialog.id, [])[:1] for dialog in dialogs], texts)
    titles = [[Link(d.id, d.title, "", str(d.date or ""), d.url)] if d.title else [] for d in dialogs]
    links = {dialog.id: story or title for dialog, story, title in zip(dialogs, stories, titles, strict=True)}
    write_links(folder, links, {"protocol": "oracle"})


def write_control(dialogs: Sequence[Episode], documents: Documents, retrieved: Path, count: int, folder: Path) -> None:
    """As many documents as were `retrieved`, drawn from the others that the causal protocol admits."""
    texts, candidates, chosen = [readable_text(dialog, "causal") for dialog in dialogs], read_candidates(retrieved), []
    for dialog, query in zip(dialogs, make_queries(dialogs, texts, documents, "causal"), strict=True):
        related = [candidate.document for candidate in candidates.get(dialog.id, [])]
        size = min(query.visible, count + len(related) + len(query.excluded))
        drawn = random_for(dialog.id, "unrelated").choice(query.visible, size, replace=False).tolist()
        # In a small collection everything is a candidate, and the worst have to do.
        others = [n for n in drawn if n not in related and n not in query.excluded] + related[: count - 1 : -1]
        chosen.append(others[: min(count, len(related))])
    links = make_links(documents.path, chosen, texts)
    write_links(folder, {d.id: linked for d, linked in zip(dialogs, links, strict=True)}, {"protocol": "causal"})
