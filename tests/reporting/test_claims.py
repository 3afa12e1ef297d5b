import numpy as np
import pyarrow as pa
import pytest

from mediadialog.evaluation.likelihood import LIKELIHOOD
from mediadialog.reporting.claims import PERPLEXITY, TYPING, Claim, Outcome, judge_claims
from mediadialog.reporting.markdown import as_markdown
from mediadialog.reporting.programmes import compare_by_programme
from mediadialog.statistics.bootstrap import Estimate
from mediadialog.statistics.paired import Change, paired_change
from mediadialog.workspace.paths import Workspace
from mediadialog.workspace.tables import write_table

GROUNDING = Claim("", "gpt2-segments", "kgg-linked", PERPLEXITY)
LINKING = Claim("", "kgg-tfidf", "kgg-linked", PERPLEXITY)
HISTORY = Claim("", "bert", "bert-history", TYPING)


def scores(factor, noise=0.0, seed=0):
    """Forty dialogs of very unequal difficulty, whose perplexity is `factor` times the usual."""
    losses = np.linspace(2, 5, 40) + np.log(factor) + np.random.default_rng(seed).normal(0, noise, 40)
    sizes = {"tokens": [50] * 40, "bytes": [200] * 40}
    return pa.table({"episode": [f"e{n}" for n in range(40)], "loss": 50 * losses} | sizes)


def test_a_paired_interval_covers_the_truth_and_finds_a_small_change():
    changes = [paired_change(scores(1), scores(0.97, 0.02, seed), LIKELIHOOD["perplexity"]) for seed in range(40)]
    assert sum(change.percent.low < -3 < change.percent.high for change in changes) >= 35
    assert all(change.is_clear for change in changes)


def test_pairs_go_by_episode_and_other_items_give_no_figure():
    reordered = scores(0.9).take(np.arange(40)[::-1])
    assert paired_change(scores(1), reordered, LIKELIHOOD["perplexity"]).percent == pytest.approx((-10, -10, -10))
    assert paired_change(scores(1)[1:], scores(0.9)[:-1], LIKELIHOOD["perplexity"]).percent.value is None


def test_a_gain_in_one_programme_is_shown_as_that_programmes():
    programmes = {f"e{n}": "Talk" if n < 30 else "News" for n in range(40)} | {"trained-on": "Sport"}
    tuned = pa.concat_tables([scores(0.8)[:30], scores(1)[30:]])
    found = compare_by_programme(scores(1), {"tuned": tuned}, "perplexity", programmes)
    rows = [(name, row.token_share, round(row.changes["tuned"].percent.value)) for name, row in found.items()]
    assert rows == [("Talk", 0.75, -20), ("News", 0.25, 0)]


def test_the_papers_effects():
    assert [GROUNDING.paper, LINKING.paper, HISTORY.paper] == pytest.approx([-28.7, None, 13.4], abs=0.05)


@pytest.mark.parametrize(
    ("claim", "low", "high", "episodes", "verdict"),
    [
        (GROUNDING, -20, -5, 50, "reproduced"),
        (GROUNDING, -20, -5, 9, "too little data"),
        (GROUNDING, -20, 5, 50, "too little data"),
        (GROUNDING, -2, 1, 50, "not reproduced"),
        (GROUNDING, -2, -1, 50, "not reproduced"),
        (GROUNDING, 20, 30, 50, "not reproduced"),
        (LINKING, -2, -1, 50, "reproduced"),
        (LINKING, -1, 1, 50, "too little data"),
        (LINKING, 0, 0, 50, "not reproduced"),
        (HISTORY, 5, 20, 50, "reproduced"),
        (HISTORY, -20, -5, 50, "not reproduced"),
    ],
)
def test_the_rule(claim, low, high, episodes, verdict):
    assert Outcome(claim, Change(Estimate((low + high) / 2, low, high), episodes)).verdict == verdict


def test_claims_come_from_the_rows_that_have_run(tmp_path):
    def typed(right):
        cells = {"tp": right, "fp": 10 - right, "fn": 10 - right}
        counts = {
            f"{kind}_{cell}": [n] * 40 for kind in ("polar", "subjective", "combative") for cell, n in cells.items()
        }
        return {"episode": scores(1)["episode"]} | counts

    workspace = Workspace(tmp_path)
    for path, table in {
        "generators/gpt2/test_scores": scores(1),
        "generators/gpt2-segments/test_scores": scores(0.95),
        "generators/kgg-linked-oracle/test_scores": scores(0.5),
        "classifiers/bert/test_counts": typed(8),
        "classifiers/bert-history/test_counts": typed(6),
        "cross-domain/interviews/switchboard_scores": scores(0.5),
        "cross-domain/dailydialog/switchboard_scores": scores(1),
    }.items():
        workspace.result(path).parent.mkdir(parents=True)
        write_table(workspace.result(f"{path}.parquet"), table)
    rows = {
        "generators": ["gpt2", "gpt2-segments", "kgg-linked"],
        "classifiers": ["bert", "bert-history"],
        "cross-domain": ["interviews", "dailydialog", "switchboard"],
    }
    found = {key: outcome.figures() for key, outcome in judge_claims(workspace, rows).items()}
    assert {key: (round(row["ours"]), row["verdict"]) for key, row in found.items() if row["verdict"] != "not run"} == {
        "segments": (-5, "reproduced"),
        "history": (-25, "not reproduced"),
        "transfer_calls": (-50, "reproduced"),
    }
    assert judge_claims(workspace, {"generators": ["gpt2"], "classifiers": [], "cross-domain": []}) == {}


def test_a_name_stays_text_in_markdown():
    html = "<h3>A</h3><table><tr><th>B<th>C<tr>"
    html += '<th>a|b &lt;i&gt;<small>c</small><td>1 <span class="interval">0 to 2</span></table>'
    assert as_markdown(html) == "### A\n\n| B | C |\n| --- | --- |\n| a\\|b \\<i\\> (c) | 1 (0 to 2) |\n"
