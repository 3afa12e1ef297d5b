"""The passages of the user's notes, or of a workspace's articles, that a question could bring in."""

import datetime
import re
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

import polars as pl

from mediadialog.corpus.records import Article, Episode
from mediadialog.parameters import load_parameters
from mediadialog.retrieval.candidates import make_queries
from mediadialog.retrieval.documents import Documents
from mediadialog.retrieval.engines import IndexSummary, open_index
from mediadialog.retrieval.links import Link, make_links
from mediadialog.retrieval.terms import term_counts, term_lists
from mediadialog.suggestion.records import Source
from mediadialog.suggestion.scene import scene_of, spoken_in, statements_in
from mediadialog.suggestion.words import is_common, subjects_in
from mediadialog.workspace.outputs import read_json
from mediadialog.workspace.paths import Workspace
from mediadialog.workspace.progress import note

# So few notes were all gathered for this interview. Of more, a passage has to show that it is on the subject.
_HAND_PICKED_NOTES, _HAND_PICKED_WORDS = 20, 5000
_ARTICLES_READ, _PASSAGES_KEPT = 5, 6
_FEWEST_SUBJECTS, _ON_THE_SUBJECT = 2, 4
_COVERED = 0.6
_NEW_ITEM = re.compile(r"\n(?![a-z])")  # a line in lower case continues a wrapped one


class Notes:
    def __init__(self, articles: Sequence[Article]) -> None:
        self._articles = articles
        words = sum(article.text.count(" ") + 1 for article in articles)
        self._few = len(articles) <= _HAND_PICKED_NOTES or words <= _HAND_PICKED_WORDS
        counts = term_counts([f"{article.title}. {article.text}" for article in articles])
        rarity = (len(articles) / pl.len().over("term")).log1p()
        self._weights = counts.select("row", "term", weight=rarity * pl.col("count") / (pl.col("count") + 1.2))

    def passages(self, episode: Episode) -> list[Source]:
        """Notes of the interview's own day count, and so do undated ones."""
        chosen, few = self._articles, self._few
        if not few:
            terms = [term for term in term_lists([spoken_in(scene_of(episode.turns))])[0] if not is_common(term)]
            scores = self._weights.filter(pl.col("term").is_in(terms)).group_by("row").agg(pl.col("weight").sum())
            chosen = [self._articles[row] for row in scores.sort("weight", "row", descending=True)["row"]]
        day = episode.date or datetime.date.max
        chosen = [article for article in chosen if not article.date or article.date <= day]
        if few and (later := len(self._articles) - len(chosen)):
            note(f"Notes dated after the interview ({day}), and so not used: {later}.")
        sources = (
            Source(
                id=found.id,
                title=found.title,
                passage=passage,
                date=found.date.isoformat() if found.date else None,
                url=found.url,
            )
            for found in chosen[: None if few else _ARTICLES_READ]
            for item in _NEW_ITEM.split(found.text)
            for passage in statements_in(item)
        )
        return _not_come_up(sources, episode, least_shared=0 if few else _ON_THE_SUBJECT)


class WorkspaceArticles:
    """The index in `folder`, searched under the causal protocol."""

    def __init__(self, workspace: Workspace, folder: Path, held: ExitStack) -> None:
        built: IndexSummary = read_json(folder / "summary.json")
        as_built = {"scoring": built["scoring"], "engine": built["engine"]}
        config = load_parameters(workspace).retrieval.model_copy(update=as_built)
        self._documents, self._limit = Documents(folder / "documents.parquet"), config.documents
        retrieved = workspace.data / "retrieved" / "summary.json"
        self._recency = read_json(retrieved).get("recency", 0) if retrieved.exists() else 0
        # Its own local server, if any, so that a long-running app never holds up the pipeline's.
        self._index = held.enter_context(open_index(folder, self._documents, config, owner=workspace.state))

    def links(self, episode: Episode, text: str) -> list[Link]:
        queries = make_queries([replace(episode, id="")], [text], self._documents, "causal")
        (hits,) = self._index.search(queries, self._limit, self._recency)
        return make_links(self._documents.path, [hits.documents.tolist()], [text])[0]

    def passages(self, episode: Episode) -> list[Source]:
        sources = (
            Source(id=link.id, title=link.title, passage=passage, date=link.date, url=link.url)
            for link in self.links(episode, spoken_in(scene_of(episode.turns)))
            for passage in statements_in(link.passage or link.title)
        )
        return _not_come_up(sources, episode, least_shared=_ON_THE_SUBJECT)


def _not_come_up(sources: Iterable[Source], episode: Episode, *, least_shared: int) -> list[Source]:
    """Nearest to the last answer first. A passage has come up once a single turn holds most of its subjects."""
    recent, said = subjects_in(spoken_in(scene_of(episode.turns))), [subjects_in(turn.text) for turn in episode.turns]
    about = ((subjects_in(source["passage"]), source) for source in sources)
    kept: dict[str, Source] = {}
    for subjects, source in sorted(about, key=lambda pair: -len(pair[0] & recent)):
        if len(subjects & recent) < least_shared or len(kept) == _PASSAGES_KEPT:
            break
        if len(subjects) >= _FEWEST_SUBJECTS and all(len(subjects & turn) < _COVERED * len(subjects) for turn in said):
            kept.setdefault(source["passage"], source)
    return list(kept.values())
