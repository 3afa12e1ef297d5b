"""Noun phrases and named entities, by spaCy."""

from collections.abc import Iterable
from functools import cache
from typing import Any, NamedTuple

from mediadialog.workspace.conda import install_once
from mediadialog.workspace.paths import cache_folder
from mediadialog.workspace.progress import progress

MODEL, VERSION = "en_core_web_sm", "3.8.0"


class Phrases(NamedTuple):
    """Distinct and in lower case. Pronouns do not count: any reply shares "you" with its context."""

    nouns: frozenset[str]
    entities: frozenset[str]


@cache
def _pipeline() -> Any:
    import spacy

    prefix = install_once(
        [f"spacy-model-{MODEL} =={VERSION}"], cache_folder() / f"{MODEL}-{VERSION}", dependencies=False
    )
    return spacy.load(prefix / "site-packages" / MODEL / f"{MODEL}-{VERSION}", exclude=["lemmatizer", "senter"])


def find_phrases(texts: Iterable[str]) -> dict[str, Phrases]:
    distinct = list(dict.fromkeys(texts))
    parsed = progress(_pipeline().pipe(distinct, batch_size=64), "Parsing", unit="turns", total=len(distinct))
    return {
        text: Phrases(
            frozenset(chunk.text.lower() for chunk in document.noun_chunks if chunk.root.pos_ != "PRON"),
            frozenset(entity.text.lower() for entity in document.ents),
        )
        for text, document in zip(distinct, parsed, strict=True)
    }
