import math
from dataclasses import replace

import numpy as np
import pytest
import sacrebleu

from mediadialog.evaluation.control import score_with_unrelated
from mediadialog.evaluation.harness import score_targets
from mediadialog.evaluation.host_matching import losses_by_host, match_hosts, rank_scores
from mediadialog.evaluation.likelihood import LIKELIHOOD
from mediadialog.evaluation.metrics import AGAINST_GOLD, OF_ANY_TURN
from mediadialog.evaluation.phrases import find_phrases
from mediadialog.evaluation.replies import Case, count_replies
from mediadialog.evaluation.specificity import Specificity
from mediadialog.generation.config import GeneratorConfig
from mediadialog.generation.dialogs import make_dialogs
from mediadialog.generation.fitting import fit_generator
from mediadialog.generation.generator import Generator
from mediadialog.workspace.compute import ComputeConfig
from tests.tiny import dialog

COMPUTE = ComputeConfig()


def test_reply_metrics_on_a_worked_case():
    cases = [
        Case("Did you see the bridge in Paris?", "Did you see the bridge in London today?", ["I live in Paris."]),
        Case("The dog slept.", "The dog slept all day.", ["The dog barked."]),
    ]
    phrases = find_phrases(text for case in cases for text in (case.reply, case.gold, *case.context))
    totals = {
        name: column.sum(keepdims=True)
        for name, column in count_replies(cases, phrases, Specificity(["the dog", "the"])).items()
    }
    found = {name: statistic(totals)[0] for name, statistic in (AGAINST_GOLD | OF_ANY_TURN).items()}
    replies, golds = [case.reply for case in cases], [[case.gold for case in cases]]
    assert found["bleu4"] == pytest.approx(sacrebleu.corpus_bleu(replies, golds).score)
    assert found["bleu1"] == pytest.approx(100 * 11 / 12 * math.exp(1 - 15 / 12))
    assert (found["words"], found["question_rate"], found["nidf"]) == (5, 50, 0.25)
    assert (found["noun_overlap_gold"], found["noun_overlap_context"]) == pytest.approx((200 / 3, 200 / 3))
    assert (found["entity_overlap_gold"], found["entity_overlap_context"]) == (0, 100)


def test_gibberish_earns_no_specificity():
    assert Specificity(["the dog", "the"]).of("zzz qqq") is None


def test_perplexity_and_bits_per_byte():
    totals = {"loss": np.array([8 * math.log(2)]), "tokens": np.array([2.0]), "bytes": np.array([4.0])}
    assert [statistic(totals)[0] for statistic in LIKELIHOOD.values()] == pytest.approx([16, 2])


def test_ties_get_their_expected_rank():
    scores = rank_scores(np.array([[1.0, 2, 3], [2, 1, 3], [1, 1, 3], [2, 1, 2]]))
    assert scores["first"].tolist() == [1, 0, 0.5, 0]
    assert scores["reciprocal_rank"].tolist() == pytest.approx([1, 1 / 2, 3 / 4, 5 / 12])


def hosts_with_habits(config):
    words = ["water", "money", "school", "people", "city", "year", "night", "house", "work", "time", "state"]
    return make_dialogs(
        [dialog(f"{word}{n}", ["a", "b", "c", "d", word, "e", "f"], host=word) for n in range(12) for word in words],
        {},
        config,
    )


@pytest.mark.parametrize("speakers", [False, True])
def test_a_speaker_blind_model_scores_chance(models, speakers):
    """With `speakers`, the untrained embeddings are all zero, and every host is really tried."""
    config = GeneratorConfig(links="none", base=models.gpt2, speakers=speakers)
    dialogs = hosts_with_habits(config)[:11]
    generator = Generator.create(config, [made.turns[0].speaker for made in dialogs])
    generator.prepare_for_inference()
    table = match_hosts(generator, dialogs, {(made.id, 4): "Why?" for made in dialogs}, COMPUTE)
    for text in ("gold", "generated"):
        assert [round(np.mean(table[f"{text}_{score}"]), 3) for score in ("first", "reciprocal_rank")] == [0.1, 0.293]


def test_a_speaker_model_learns_its_hosts(models, tmp_path):
    config = GeneratorConfig(
        links="none", base=models.gpt2, speakers=True, epochs=8, learning_rate=0.01, tokens_per_step=512
    )
    dialogs = hosts_with_habits(config)
    generator, _ = fit_generator(dialogs[22:], dialogs[11:22], config, COMPUTE, checkpoints=tmp_path)
    assert rank_scores(losses_by_host(generator, dialogs[:11], COMPUTE))["first"].mean() >= 0.9


def test_the_control_gains_from_choosing_even_among_unrelated_documents(models, sample):
    config = GeneratorConfig(links="none", base=models.gpt2, precision="fp32")
    generator, dialogs = Generator.create(config), make_dialogs(sample[:10], {}, config)
    generator.prepare_for_inference()
    donors = [replace(made, grounding=[made.turns[0].text[:60]]) for made in dialogs[3:]]
    one, best = (score_with_unrelated(generator, dialogs[:3], donors, sets, COMPUTE) for sets in (1, 6))
    assert np.sum(best["loss"]) < np.sum(one["loss"])
    assert best["tokens"] == score_targets(generator, dialogs[:3], COMPUTE)["tokens"]
