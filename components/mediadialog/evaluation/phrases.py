"""Noun phrases and named entities, by spaCy."""

from collections.abc import Iterable
from functools import cache
from typing import Any, NamedTuple

import spacy

from mediadialog.evaluation.config import SPACY_MODEL, SPACY_VERSION
from mediadialog.workspace.conda import install_once
from mediadialog.workspace.paths import cache_folder
from mediadialog.workspace.progress import progress


class Phrases(NamedTuple):
    """Distinct and in lower case. Pronouns do not count: any reply shares "you" with its context."""

    nouns: frozenset[str]
    entities: frozenset[str]


@cache
def _pipeline() -> Any:
    prefix = install_once(
        [f"spacy-model-{SPACY_MODEL} =={SPACY_VERSION}"],
        cache_folder() / f"{SPACY_MODEL}-{SPACY_VERSION}",
        dependencies=False,
    )
    return spacy.load(
        prefix / "site-packages" / SPACY_MODEL / f"{SPACY_MODEL}-{SPACY_VERSION}", exclude=["lemmatizer", "senter"]
    )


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
