import math
from dataclasses import replace

import numpy as np
import pytest
import sacrebleu

from mediadialog.corpus.records import SPLITS
from mediadialog.corpus.store import write_episodes
from mediadialog.evaluation.control import score_control
from mediadialog.evaluation.cross_domain import compare_domains
from mediadialog.evaluation.discourse_scores import name_types
from mediadialog.evaluation.harness import score_targets
from mediadialog.evaluation.host_matching import losses_by_host, match_hosts, rank_scores
from mediadialog.evaluation.likelihood import LIKELIHOOD, overall
from mediadialog.evaluation.metrics import AGAINST_GOLD, HOST_MATCHING, OF_ANY_TURN
from mediadialog.evaluation.phrases import find_phrases
from mediadialog.evaluation.replies import Case, count_replies
from mediadialog.evaluation.specificity import Specificity
from mediadialog.generation.config import CrossDomainConfig, GeneratorConfig
from mediadialog.generation.dialogs import Dialog, make_dialogs
from mediadialog.generation.fitting import fit_generator
from mediadialog.generation.generator import Generator
from mediadialog.retrieval.links import Link
from mediadialog.statistics.bootstrap import estimate, resampled_statistics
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


@pytest.mark.parametrize("dev", [0, 20])
def test_a_rare_question_type_is_named_where_it_is_likelier_than_usual(dev):
    chances, labels = np.array([[0.01, 0.2]] * 19 + [[0.09, 0.8]]), np.array([[0, 0]] * 19 + [[1, 1]])
    assert name_types(chances, np.array([0.05, 0.5]), chances[:dev], labels[:dev]).tolist() == (labels == 1).tolist()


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
@pytest.mark.parametrize(
    ("learned", "chance"), [(11, [0.1, 0.293]), (4, [0.25, 0.521]), (1, [None] * 2), (0, [None] * 2)]
)
def test_a_speaker_blind_model_scores_chance_among_the_hosts_learned(models, speakers, learned, chance):
    """With `speakers`, the untrained embeddings are all zero, and every host is really tried."""
    config = GeneratorConfig(links="none", base=models.gpt2, speakers=speakers)
    dialogs = hosts_with_habits(config)[:11]
    hosts = [made.turns[0].speaker for made in dialogs[:learned]]
    generator = Generator.create(config, hosts)
    generator.prepare_for_inference()
    table = match_hosts(generator, dialogs, {(made.id, 4): "Why?" for made in dialogs}, hosts, COMPUTE)
    assert len(table) == (learned if learned > 1 else 0)
    found = [estimate(values).value for values in resampled_statistics(table, HOST_MATCHING).values()]
    assert found == pytest.approx(chance * 2, abs=1e-3)


def test_a_speaker_model_learns_its_hosts(models, tmp_path):
    config = GeneratorConfig(
        links="none", base=models.gpt2, speakers=True, epochs=8, learning_rate=0.01, tokens_per_step=512
    )
    dialogs = hosts_with_habits(config)
    generator, _ = fit_generator(dialogs[22:], dialogs[11:22], config, COMPUTE, checkpoints=tmp_path)
    assert rank_scores(losses_by_host(generator, dialogs[:11], COMPUTE))["first"].mean() >= 0.9


def test_the_control_differs_from_its_row_in_the_documents_alone(models, sample):
    config = GeneratorConfig(links="none", base=models.gpt2, precision="fp32")
    generator, dialogs = Generator.create(config), make_dialogs(sample[:3], {}, config)
    generator.prepare_for_inference()

    def grounded(*texts):
        return [replace(made, grounding=texts[: number + 1]) for number, made in enumerate(dialogs)]

    def loss(made):
        return score_targets(generator, made, COMPUTE)["loss"].to_numpy()

    oracle, donors = grounded("A bridge")[:1] + dialogs[1:], grounded("Rain") + grounded("Snow in May")
    chosen = {made.id: [Link("1", "Rain", "", "2020-01-01", None)] for made in dialogs}
    np.testing.assert_allclose(
        score_control(generator, oracle, chosen, donors, 4, COMPUTE)["loss"], loss(grounded("Rain"))
    )

    # No linker chose these links, so the control gets as many documents, and gains nothing by choosing either.
    mean = score_control(generator, oracle, {}, donors, 8, COMPUTE)["loss"].to_numpy()
    first = len(dialogs[0].targets)
    low, high = sorted(loss(grounded(text)[:1]).sum() for text in ("Rain", "Snow in May"))
    assert low < mean[:first].sum() < high
    np.testing.assert_allclose(mean[first:], loss(dialogs[1:]), rtol=1e-5)


def test_an_untuned_model_is_scored_across_corpora_in_the_layout_that_it_knows(models, tmp_path):
    texts = ["water money", "school people", "water money", "school people"]
    write_episodes(tmp_path, [dialog(f"{split}{n}", texts, split=split) for split in SPLITS for n in range(20)])

    def perplexity(base, layout):
        config = CrossDomainConfig(base=str(base), layout=layout, segments=False)
        return overall("perplexity", compare_domains({"a": tmp_path}, config, COMPUTE, checkpoints=tmp_path)["a"])

    for known in ("script", "arxiv"):
        config = GeneratorConfig(
            links="none",
            base=models.gpt2,
            layout=known,
            segments=False,
            epochs=6,
            learning_rate=0.02,
            tokens_per_step=128,
        )
        dialogs = [Dialog(id=str(n), turns=dialog("d", texts).turns, targets=[1, 2, 3]) for n in range(20)]
        fit_generator(dialogs, dialogs, config, COMPUTE, checkpoints=tmp_path / "c")[0].save(tmp_path / known)
    assert perplexity(tmp_path / "script", "arxiv") == perplexity(tmp_path / "script", "script")
    assert perplexity(tmp_path / "arxiv", "arxiv") < perplexity(tmp_path / "arxiv", "script")
