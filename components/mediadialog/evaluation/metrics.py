"""Each metric of written turns, as a statistic of columns that are summed over targets."""

from mediadialog.evaluation.bleu import bleu
from mediadialog.statistics.bootstrap import Statistic, ratio


def _jaccard(phrases: str, reference: str) -> Statistic:
    return ratio(f"{phrases}_in_{reference}", f"{phrases}_or_{reference}", 100)


AGAINST_GOLD: dict[str, Statistic] = {
    "bleu1": bleu(1),
    "bleu4": bleu(4),
    "noun_overlap_gold": ratio("nouns_in_gold", "nouns", 100),
    "entity_overlap_gold": ratio("entities_in_gold", "entities", 100),
    "noun_jaccard_gold": _jaccard("nouns", "gold"),
    "entity_jaccard_gold": _jaccard("entities", "gold"),
}
OF_ANY_TURN: dict[str, Statistic] = {
    "words": ratio("words", "replies"),
    "question_rate": ratio("questions", "replies", 100),
    "noun_overlap_context": ratio("nouns_in_context", "nouns", 100),
    "entity_overlap_context": ratio("entities_in_context", "entities", 100),
    "noun_jaccard_context": _jaccard("nouns", "context"),
    "entity_jaccard_context": _jaccard("entities", "context"),
    "nidf": ratio("nidf", "nidf_known"),
    "without_known_words": lambda totals: totals["replies"] - totals["nidf_known"],
}
HOST_MATCHING: dict[str, Statistic] = {
    "host_accuracy": ratio("generated_first", "turns"),
    "host_mrr": ratio("generated_reciprocal_rank", "turns"),
    "host_accuracy_gold": ratio("gold_first", "turns"),
    "host_mrr_gold": ratio("gold_reciprocal_rank", "turns"),
}
