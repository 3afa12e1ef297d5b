"""The tokens that frame grounding and turns, in our layout and in each paper's."""

from dataclasses import dataclass
from typing import Any

from mediadialog.corpus.records import Role
from mediadialog.generation.config import GeneratorConfig
from mediadialog.training.pretrained import tokenize
from mediadialog.workspace.errors import ParameterError

Ids = list[int]

LABELS: dict[Role, str] = {"host": "Host:", "guest": "Guest:", "other": "Clip:"}
DOCUMENT_LABEL = "News:"


def requested_label(request: str) -> str:
    return f"Host ({request}):"


@dataclass(frozen=True, kw_only=True)
class Layout:
    """Every layout ends a target with exactly one token, so all are scored on the same number."""

    opening: Ids
    before_document: Ids
    after_document: Ids
    after_grounding: Ids
    before_turn: dict[Role, Ids]
    after_turn: Ids
    before_target: Ids
    end: int


def make_layout(tokenizer: Any, config: GeneratorConfig) -> Layout:
    eos = tokenizer.eos_token_id
    if eos is None:
        raise ParameterError(f"The tokenizer of '{config.base}' has no end-of-text token. Choose a causal model.")
    opening = [eos if tokenizer.bos_token_id is None else tokenizer.bos_token_id]
    (line_break,), document, slot, *labels = (
        tokenize(tokenizer, ["\n"])[0][-1:] or [eos],
        *tokenize(tokenizer, [DOCUMENT_LABEL, ":", *LABELS.values()]),
    )
    if config.layout == "script":
        # Plain text that a base model reads as an interview before any tuning.
        return Layout(
            opening=opening,
            before_document=document,
            after_document=[line_break],
            after_grounding=[],
            before_turn=dict(zip(LABELS, labels, strict=True)),
            after_turn=[line_break],
            before_target=[],
            end=line_break,
        )
    emnlp = config.layout == "emnlp"
    return Layout(
        opening=opening,
        before_document=[],
        after_document=[],
        after_grounding=[line_break] if emnlp else [],
        before_turn=dict.fromkeys(LABELS, slot if config.speakers or config.speaker_slot else []),
        after_turn=[] if emnlp else [eos],
        before_target=[line_break] if emnlp else [],
        end=eos,
    )
