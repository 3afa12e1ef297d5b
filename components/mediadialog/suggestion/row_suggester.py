"""Next questions from a generator that a workspace trained. It continues the transcript, and takes no plan."""

from collections.abc import Iterator, Sequence
from typing import cast

from mediadialog.corpus.records import Episode, Turn
from mediadialog.discourse.labeller import Labeller
from mediadialog.generation.config import DecodingConfig
from mediadialog.generation.dialogs import Dialog, grounding_texts
from mediadialog.generation.generator import Generator
from mediadialog.generation.kinds import QuestionKind, request_for
from mediadialog.generation.records import read_training
from mediadialog.retrieval.links import Link
from mediadialog.suggestion.candidates import described
from mediadialog.suggestion.checks import as_question, distinct
from mediadialog.suggestion.records import Point, Source, Suggestion
from mediadialog.suggestion.serving import Served
from mediadialog.training.devices import answering_device
from mediadialog.workspace.compute import ComputeConfig

_SAMPLES_A_SUGGESTION = 4
_ROUNDS = 3


class RowSuggester:
    def __init__(self, served: Served) -> None:
        self.generator = Generator.load(served.generator, answering_device())
        self.protocol = read_training(served.generator)["protocol"]

    def suggestions_for(
        self, episode: Episode, links: Sequence[Link], labeller: Labeller, kind: QuestionKind, wanted: int, seed: int
    ) -> Iterator[Suggestion]:
        """Their sources are the links that the model is given: those that its grounding has room for."""
        fitting = self.generator.encoder.documents_that_fit(grounding_texts(links, self.generator.config))
        links = [links[number] for number in fitting]
        given = Point("", sources=[cast(Source, link._asdict()) for link in links])
        history, suggestions = [turn.text for turn in episode.turns if turn.role == "host"], list[Suggestion]()
        for attempt in range(_ROUNDS):
            replies = self.sample(episode, links, kind, _SAMPLES_A_SUGGESTION * wanted, seed * _ROUNDS + attempt)
            questions = distinct(
                filter(None, map(as_question, replies)), [*history, *(s["question"] for s in suggestions)]
            )
            suggestions += described(questions, [given] * len(questions), episode.turns[-1].text, kind, labeller)
            if sum(suggestion["as_requested"] for suggestion in suggestions) >= wanted:
                break
        yield from sorted(suggestions, key=lambda suggestion: not suggestion["as_requested"])[:wanted]

    def sample(self, episode: Episode, links: Sequence[Link], kind: QuestionKind, count: int, seed: int) -> list[str]:
        """Replies as the model wrote them. They may be as long as its targets, since a preamble may come first."""
        generator, target = self.generator, len(episode.turns)
        known = {attribute: holds for attribute, holds in kind.items() if attribute in generator.attributes}
        dialog = Dialog(
            id="next",
            turns=[*episode.turns, Turn(episode.host or "Host", "host", "")],
            targets=[target],
            grounding=grounding_texts(links, generator.config),
            requests={target: request_for(known)} if generator.config.requests else {},
        )
        decoding = DecodingConfig(top_k=20, temperature=0.9, max_new_tokens=generator.config.target_tokens, seed=seed)
        return [
            reply.text
            for reply in generator.write(generator.encoder.encode([dialog]), decoding, ComputeConfig(), samples=count)
        ]
