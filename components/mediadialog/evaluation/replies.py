"""The counts behind the metrics of generated turns."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from mediadialog.corpus.questions import holds_question
from mediadialog.evaluation.bleu import bleu_counts
from mediadialog.evaluation.phrases import Phrases, find_phrases
from mediadialog.evaluation.specificity import Specificity
from mediadialog.statistics.bootstrap import Floats
from mediadialog.workspace.tables import write_table


class Case(NamedTuple):
    """A reply, the host's real turn, and the texts that came before: grounding and the last five turns."""

    reply: str
    gold: str
    context: Sequence[str]


def write_reply_counts(folder: Path, replies: pa.Table, training_turns: Iterable[str]) -> None:
    """Stores the counts behind the replies' metrics, and the same counts for the hosts' real turns."""
    rows = replies.to_pylist()
    generated = [Case(row["reply"], row["gold"], row["grounding"] + row["history"]) for row in rows]
    real = [Case(row["gold"], row["gold"], row["history"]) for row in rows]
    phrases = find_phrases(text for case in generated for text in (case.reply, case.gold, *case.context))
    specificity = Specificity(training_turns)
    for name, cases in (("reply", generated), ("gold", real)):
        counts = count_replies(cases, phrases, specificity)
        write_table(folder / f"{name}_counts.parquet", {"episode": replies["episode"], **counts})


def count_replies(cases: Sequence[Case], phrases: Mapping[str, Phrases], specificity: Specificity) -> dict[str, Floats]:
    rows = [_count(case, phrases, specificity) for case in cases]
    columns = {name: np.array([row[name] for row in rows], dtype=float) for name in rows[0]}
    return columns | bleu_counts([case.reply for case in cases], [case.gold for case in cases])


def _count(case: Case, phrases: Mapping[str, Phrases], specificity: Specificity) -> dict[str, float]:
    nidf = specificity.of(case.reply)
    counts = {
        "replies": 1,
        "words": len(case.reply.split()),
        "questions": holds_question(case.reply),
        "nidf": nidf or 0.0,
        "nidf_known": nidf is not None,
    }
    for kind, said in phrases[case.reply]._asdict().items():
        counts[kind] = len(said)
        for name, texts in (("gold", [case.gold]), ("context", case.context)):
            reference = frozenset().union(*(getattr(phrases[text], kind) for text in texts))
            counts[f"{kind}_in_{name}"], counts[f"{kind}_or_{name}"] = (len(said & reference), len(said | reference))
    return counts
