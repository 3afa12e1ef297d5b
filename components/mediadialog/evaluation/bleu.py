"""Corpus BLEU by sacreBLEU, kept as counts so that dialogs can be resampled."""

from collections.abc import Mapping, Sequence

import numpy as np
from sacrebleu.metrics.bleu import BLEU

from mediadialog.statistics.bootstrap import Floats, Statistic

_ORDERS = range(1, 5)
COLUMNS = (*(f"matched_{n}" for n in _ORDERS), *(f"ngrams_{n}" for n in _ORDERS), "reply_length", "gold_length")


def bleu_counts(replies: Sequence[str], golds: Sequence[str]) -> dict[str, Floats]:
    metric = BLEU(effective_order=True)  # only the counts are used; this setting silences a warning
    scores = [metric.sentence_score(reply, [gold]) for reply, gold in zip(replies, golds, strict=True)]
    rows = [(*score.counts, *score.totals, score.sys_len, score.ref_len) for score in scores]
    return dict(zip(COLUMNS, np.array(rows, dtype=float).reshape(-1, len(COLUMNS)).T, strict=True))


def bleu(order: int) -> Statistic:
    def statistic(totals: Mapping[str, Floats]) -> Floats:
        rows = np.column_stack([totals[column] for column in COLUMNS]).astype(int).tolist()
        scores = [
            BLEU.compute_bleu(row[:order], row[4 : 4 + order], row[8], row[9], "exp", max_ngram_order=order)
            for row in rows
        ]
        return np.array([score.score for score in scores])

    return statistic


def signature() -> str:
    metric = BLEU()
    metric.corpus_score(["a"], [["a"]])
    return str(metric.get_signature())
