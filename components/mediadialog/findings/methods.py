"""A paragraph that says how an analysis was made, for pasting into a paper."""

from collections.abc import Iterator, Sequence
from importlib.metadata import version

from mediadialog.discourse.card import score_name
from mediadialog.findings.records import LABELS_ALONE, MODEL_READING, LabellerCard, SampleSummary
from mediadialog.findings.result import Analysis
from mediadialog.statistics.prediction_powered import FEWEST_LABELS
from mediadialog.statistics.proportions import FEWEST_CLUSTERS


def methods_paragraph(analysis: Analysis) -> str:
    sentences = list(_corpus(analysis))
    if analysis.labeller:
        sentences += _labeller(analysis, analysis.labeller)
    else:
        sentences.append(
            "A turn counted as a question if it held a question mark or, in a transcript with none, by its word order; "
            f"{analysis.totals['host_questions']:,} host turns did."
        )
    sentences += _sample(analysis, analysis.sample) if analysis.sample else ()
    return " ".join([*sentences, *_estimation(analysis), *analysis.cautions])


def _listed(items: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(items[:-1]), items[-1])))


def _several(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def _spoken(name: str) -> str:
    return "follow-up" if name == "follow_up" else name.replace("_", " ")


def _corpus(analysis: Analysis) -> Iterator[str]:
    totals, years = analysis.totals, sorted(set(analysis.questions["year"].drop_nulls()))
    span = "" if not years else f" from {years[0]}" + f" to {years[-1]}" * (len(years) > 1)
    yield (
        f"We analysed {_several(totals['episodes'], 'transcript')}{span} ({totals['words']:,} words in "
        f"{totals['turns']:,} turns, {totals['host_turns']:,} of them by hosts) "
        f"with mediadialog {version('mediadialog')}"
        + (f", keeping only turns where {_listed(analysis.where)}." if analysis.where else ".")
    )
    if analysis.left_out:
        yield f"We left out {_listed([f'{what} ({count:,})' for what, count in analysis.left_out.items()])}."


def _labeller(analysis: Analysis, card: LabellerCard) -> Iterator[str]:
    kinds = [*map(_spoken, card["kinds"]), "a follow-up"]
    yield (
        f"A neural classifier (labeller {card['version']}) read each host turn with the turns on either side. It took "
        f"{analysis.totals['host_questions']:,} of them to ask something, and judged whether the last question in each "
        f"was {_listed(kinds)}, and whether the reply answered it."
    )
    for shipped, test in ((True, "held-out, model-labelled real exchanges"), (False, "our test labels")):
        names = [score_name(n) for n in card["thresholds"] if n != "unanswered" and (n in card["shipped"]) == shipped]
        scores = {name: card["scores"][name]["model"]["f1"][0] for name in names if name in card["scores"]}
        if shown := [f"{f1:.2f} for {_spoken(name)}" for name, f1 in scores.items() if f1 is not None]:
            yield f"Its F1 on {test} is {_listed(shown)}."


def _sample(analysis: Analysis, sample: SampleSummary) -> Iterator[str]:
    if sample["draws"]:
        strata = ", stratified and weighted back to the whole" * any(" turns by " in draw for draw in sample["draws"])
        yield f"We drew a random sample{strata} ({'; '.join(sample['draws'])})."
    rows = _several(sample["rows"], "host turn" if sample["checks_asks"] else "question")
    coders = f"{_several(len(sample['labellers']), 'coder')} ({', '.join(sample['labellers'])})"
    yield f"Labels for {rows}{', taken to be a simple random sample,' * (not sample['draws'])} came from {coders}."
    if not sample["checks_asks"]:
        yield "They do not check which turns ask, so shares are of the turns that the classifier took for questions."
    found = analysis.validation.items()
    if among := [f"{a['labeller_kappa']:.2f} for {_spoken(n)}" for n, a in found if a["labeller_kappa"] is not None]:
        yield f"Between coders, Cohen's kappa was {_listed(among)}; the majority decided, and a tie was split."
    if own := [_spoken(name) for name, agreement in found if agreement["cross_validated"]]:
        yield (
            f"For {_listed(own)}, a logistic regression on the classifier's states was fitted to the sample, and all "
            "its predictions were made out of fold."
        )
    scored = [
        (_spoken(score_name(name)), a["kappa"], a["f1"]) for name, a in found if None not in (a["kappa"], a["f1"])
    ]
    if scored:
        shown = [f"{kappa:.2f} ({f1:.2f}) for {name}" for name, kappa, f1 in scored]
        yield f"Between the classifier and the sample, kappa (and F1) was {_listed(shown)}."


def _estimation(analysis: Analysis) -> Iterator[str]:
    methods = {row["method"] for row in analysis.estimates}
    clustered = analysis.totals["episodes"] >= FEWEST_CLUSTERS
    if analysis.sample:
        yield (
            "Each share estimates the proportion that the coders would find in "
            f"{'interviews like these' if clustered else 'these turns'}, pooled over questions. It was estimated "
            "within its group by prediction-powered inference (PPI++; Angelopoulos, Duchi and Zrnic 2023), with a 95% "
            f"score interval that allows for the classifier's errors"
            f"{' and for clustering by transcript' * clustered}."
        )
        if LABELS_ALONE in methods:
            yield (
                f"Groups with fewer than {FEWEST_LABELS} labelled questions, or with one answer only, have the share "
                "among their labels and an exact interval."
            )
        if MODEL_READING in methods:
            yield "Shares for which there were no labels are the classifier's reading, uncorrected, and are marked so."
    else:
        if analysis.labeller:
            yield "Shares are the classifier's reading, not checked against a labelled sample of these transcripts."
        if clustered:
            yield (
                "Intervals are 95% Wilson intervals, clustered by transcript"
                + ("; they do not allow for the classifier's errors." if analysis.labeller else ".")
            )
    if analysis.contrasts:
        yield "Differences have Newcombe's intervals, with no adjustment for multiple comparisons."
    if analysis.trends:
        yield "Trends are linear probability models, with a jackknife variance by transcript."
