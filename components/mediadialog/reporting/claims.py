"""The papers' claims. Each is a comparison of two rows, under the names that the `interview` preset gives them."""

from collections.abc import Mapping
from statistics import mean
from typing import Literal, NamedTuple

from mediadialog.evaluation.likelihood import LIKELIHOOD
from mediadialog.evaluation.metrics import AGAINST_GOLD
from mediadialog.reporting import published
from mediadialog.statistics.bootstrap import Estimate, Floats, Statistic, divide
from mediadialog.statistics.paired import FEWEST_EPISODES, Change, paired_change
from mediadialog.workspace.paths import Workspace
from mediadialog.workspace.tables import read_table

Verdict = Literal["reproduced", "not reproduced", "too little data", "not run"]


class Measure(NamedTuple):
    """`table` is a file in each row's results, and `sign` is -1 where lower is better."""

    name: str
    family: str
    table: str
    statistic: Statistic
    sign: int
    published: Mapping[str, float | None]


def _mean_f1(totals: Mapping[str, Floats]) -> Floats:
    counts = ([totals[f"{kind}_{cell}"] for cell in ("tp", "fp", "fn")] for kind in published.question_kinds)
    scores = [divide(2 * tp, 2 * tp + fp + fn) for tp, fp, fn in counts]
    return sum(scores[1:], scores[0]) / len(scores)


def _perplexity_on(corpus: str) -> Measure:
    figures = {row: values[corpus] for row, values in published.cross_domain.items()}
    return Measure(f"perplexity on {corpus}", "cross-domain", f"{corpus}_scores", LIKELIHOOD["perplexity"], -1, figures)


_PPL = {row: values[0] for table in (published.table_4, published.speaker_models) for row, values in table.items()}
_NPOG = {row: values[3] for row, values in published.table_4.items()}
_F1 = {row: mean(values) for row, values in published.question_types.items()}
PERPLEXITY = Measure("perplexity", "generators", "test_scores", LIKELIHOOD["perplexity"], -1, _PPL)
OVERLAP = Measure("noun phrases in gold", "generators", "reply_counts", AGAINST_GOLD["noun_overlap_gold"], 1, _NPOG)
TYPING = Measure("mean F1", "classifiers", "test_counts", _mean_f1, 1, _F1)


class Claim(NamedTuple):
    title: str
    before: str
    after: str
    measure: Measure

    @property
    def paper(self) -> float | None:
        """The paper's change, in percent."""
        before, after = (self.measure.published[row.removesuffix("-oracle")] for row in (self.before, self.after))
        return None if before is None or after is None else 100 * (after / before - 1)


def _claims(calls: str) -> dict[str, Claim]:
    """`calls` is the corpus of telephone calls."""
    return {
        "segments": Claim("Segments help", "gpt2", "gpt2-segments", PERPLEXITY),
        "grounding": Claim("Grounding helps", "gpt2-segments", "kgg-linked", PERPLEXITY),
        "grounding_oracle": Claim("Grounding helps, under oracle", "gpt2-segments", "kgg-linked-oracle", PERPLEXITY),
        "linking": Claim("Linking beats retrieval", "kgg-tfidf", "kgg-linked", PERPLEXITY),
        "linking_overlap": Claim("Linking beats retrieval", "kgg-tfidf", "kgg-linked", OVERLAP),
        "pattern_loss": Claim("The pattern loss helps", "kgg-linked", "kgg-pattern", PERPLEXITY),
        "types_loss": Claim("The question-type loss helps", "kgg-pattern", "kgg-types", PERPLEXITY),
        "hosts_gpt2": Claim("Host embeddings help", "plain-gpt2", "speaker-gpt2", PERPLEXITY),
        "hosts_dialogpt": Claim("Host embeddings help", "plain-dialogpt", "speaker-dialogpt", PERPLEXITY),
        "history": Claim("History helps question typing", "bert", "bert-history", TYPING),
        "transfer_daily": Claim("Interviews transfer best", calls, "interviews", _perplexity_on("dailydialog")),
        "transfer_calls": Claim("Interviews transfer best", "dailydialog", "interviews", _perplexity_on(calls)),
    }


class Outcome(NamedTuple):
    claim: Claim
    ours: Change | None

    @property
    def verdict(self) -> Verdict:
        """The interval omits the variance between seeds, so a gain far under the paper's does not reproduce it."""
        if self.ours is None:
            return "not run"
        _, low, high = self.ours.percent
        if low is None or high is None or self.ours.episodes < FEWEST_EPISODES:
            return "too little data"
        least, most = sorted(self.claim.measure.sign * end for end in (low, high))
        if most < abs(self.claim.paper or 0) / 2 or most <= 0:
            return "not reproduced"
        return "reproduced" if least > 0 else "too little data"

    @property
    def gains(self) -> bool:
        return bool(self.ours and self.ours.is_clear and self.claim.measure.sign * (self.ours.percent.value or 0) > 0)

    def figures(self) -> dict[str, object]:
        title, before, after, measure = self.claim
        (value, *interval), episodes = self.ours or Change(Estimate(None), 0)
        compared = {"claim": title, "before": before, "after": after, "metric": measure.name, "paper": self.claim.paper}
        return compared | {"ours": value, "interval": interval, "episodes": episodes, "verdict": self.verdict}


def judge_claims(workspace: Workspace, rows: Mapping[str, list[str]]) -> dict[str, Outcome]:
    """`rows` are those of params.yaml, by family. A workspace that compares none of the papers' has no claims."""

    def is_planned(claim: Claim) -> bool:
        return {claim.before, claim.after} <= set(rows[claim.measure.family])

    def ours(claim: Claim) -> Change | None:
        _, before, after, measure = claim
        paths = [workspace.result(measure.family, row, f"{measure.table}.parquet") for row in (before, after)]
        if not is_planned(claim) or not all(path.exists() for path in paths):
            return None
        return paired_change(read_table(paths[0]), read_table(paths[1]), measure.statistic)

    claims = _claims("switchboard" if "switchboard" in rows["cross-domain"] else "callhome")
    if not any(map(is_planned, claims.values())):
        return {}
    return {key: Outcome(claim, ours(claim)) for key, claim in claims.items()}
