"""A loaded model that suggests next questions."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import cached_property
from typing import cast

from mediadialog.corpus.records import Episode, Turn
from mediadialog.discourse.labeller import Labeller
from mediadialog.discourse.records import Exchange
from mediadialog.generation.config import DecodingConfig
from mediadialog.generation.dialogs import Dialog, grounding_texts
from mediadialog.generation.generator import Generator
from mediadialog.generation.kinds import QuestionKind, kind_word, parse_kind, request_for
from mediadialog.generation.records import read_training
from mediadialog.parameters import load_parameters
from mediadialog.retrieval.candidates import make_queries
from mediadialog.retrieval.documents import Documents
from mediadialog.retrieval.engines import IndexSummary, open_index
from mediadialog.retrieval.links import Link, make_links
from mediadialog.retrieval.search import Index
from mediadialog.suggestion.questions import as_question, distinct
from mediadialog.suggestion.records import Source, Suggestion, Suggestions
from mediadialog.suggestion.serving import Served
from mediadialog.workspace.compute import ComputeConfig
from mediadialog.workspace.outputs import read_json
from mediadialog.workspace.paths import Workspace

_SAMPLES_A_SUGGESTION = 4
_ROUNDS = 3
_LONGEST_QUESTION = 48


class Suggester:
    def __init__(self, workspace: Workspace, served: Served) -> None:
        self.served, self.version, self._workspace = served, served.version, workspace
        self.generator, self.labeller = Generator.load(served.generator), Labeller(served.labeller)
        self.protocol = read_training(served.generator)["protocol"]
        self._open = ExitStack()

    def close(self) -> None:
        self._open.close()

    def suggest(self, episode: Episode, *, kinds: Sequence[str] = (), count: int = 5, seed: int = 0) -> Suggestions:
        kind, links = parse_kind(kinds, self.labeller.card.kinds), self.links_for(episode)
        history, suggestions = [turn.text for turn in episode.turns if turn.role == "host"], list[Suggestion]()
        for attempt in range(_ROUNDS):
            replies = self.sample(episode, links, kind, _SAMPLES_A_SUGGESTION * count, seed * _ROUNDS + attempt)
            questions = distinct(
                filter(None, map(as_question, replies)), [*history, *(s["question"] for s in suggestions)]
            )
            suggestions += self._described(
                episode.turns[-1].text, questions if kind else questions[: count - len(suggestions)], kind, links
            )
            if sum(suggestion["as_requested"] for suggestion in suggestions) >= count:
                break
        suggestions.sort(key=lambda suggestion: not suggestion["as_requested"])
        return {
            "model": self.served.name,
            "version": self.version,
            "protocol": self.protocol,
            "host": episode.host,
            "date": str(episode.date),
            "requested": [kind_word(*wanted) for wanted in kind.items()],
            "suggestions": suggestions[:count],
        }

    def sample(
        self, episode: Episode, links: Sequence[Link], kind: QuestionKind | None, count: int, seed: int
    ) -> list[str]:
        """Replies as the model wrote them. With `kind` None, it is asked for nothing, not even a question."""
        generator, target = self.generator, len(episode.turns)
        known = {attribute: holds for attribute, holds in (kind or {}).items() if attribute in generator.attributes}
        dialog = Dialog(
            id="next",
            turns=[*episode.turns, Turn(episode.host or "Host", "host", "")],
            targets=[target],
            grounding=grounding_texts(links, generator.config),
            requests={target: request_for(known)} if generator.config.requests and kind is not None else {},
        )
        decoding = DecodingConfig(top_k=20, temperature=0.9, max_new_tokens=_LONGEST_QUESTION, seed=seed)
        return [
            reply.text
            for reply in generator.write(generator.encoder.encode([dialog]), decoding, ComputeConfig(), samples=count)
        ]

    def links_for(self, episode: Episode) -> list[Link]:
        """The documents that the model is given: those retrieved, less any that its grounding has no room for."""
        config = self.generator.config
        if config.links == "none":
            return []
        documents, index, limit = self._retrieval
        text = " ".join(turn.text for turn in episode.turns)
        (hits,) = index.search(make_queries([replace(episode, id="")], [text], documents, "causal"), limit)
        (links,) = make_links(documents.path, [hits.documents.tolist()], [text])
        return [links[number] for number in self.generator.encoder.documents_that_fit(grounding_texts(links, config))]

    @cached_property
    def _retrieval(self) -> tuple[Documents, Index, int]:
        built: IndexSummary = read_json(self.served.documents / "summary.json")
        as_built = {"scoring": built["scoring"], "engine": built["engine"]}
        config = load_parameters(self._workspace).retrieval.model_copy(update=as_built)
        documents = Documents(self.served.documents / "documents.parquet")
        # Its own local server, if any, so that a long-running app never holds up the pipeline's.
        index = self._open.enter_context(
            open_index(self.served.documents, documents, config, owner=self._workspace.state)
        )
        return documents, index, config.documents

    def _described(
        self, history: str, questions: Sequence[str], kind: QuestionKind, links: Sequence[Link]
    ) -> list[Suggestion]:
        labels = self.labeller.label([Exchange(history, question) for question in questions])
        described, sources = [], [cast(Source, link._asdict()) for link in links]
        for question, found in zip(questions, labels.select(self.labeller.card.kinds).to_dicts(), strict=True):
            words = [kind_word(*pair) for pair in found.items()]
            described.append(
                Suggestion(
                    question=question,
                    type=found,
                    kinds=words,
                    as_requested=kind.items() <= found.items(),
                    sources=sources,
                )
            )
        return described
