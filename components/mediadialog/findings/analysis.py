"""The analysis of a study: counted, labelled, estimated and described."""

from collections.abc import Mapping, Sequence
from typing import cast

import polars as pl

from mediadialog.discourse.label_files import LabelledExchange
from mediadialog.discourse.turn_frame import vocabulary_sizes
from mediadialog.findings import counts, records
from mediadialog.findings.confounding import dominated_groups
from mediadialog.findings.contrasts import contrasts_of
from mediadialog.findings.estimates import estimate_table, fit_shares
from mediadialog.findings.grouping import Columns, Grouping, Selection
from mediadialog.findings.labelled import Labelling, by_labeller, by_rule
from mediadialog.findings.measures import FOLLOWED_UP, attributes_in
from mediadialog.findings.methods import methods_paragraph
from mediadialog.findings.quotations import attribute_quotations, pattern_quotations
from mediadialog.findings.records import records_of
from mediadialog.findings.result import Analysis
from mediadialog.findings.review import review
from mediadialog.findings.study import Study
from mediadialog.findings.trends import trends_of

DEFAULT_GROUPS = ("host", "program", "year")
# How often a combative question is answered, and whether a dodge gets a follow-up.
_ANSWERS = {"combative": "answered", "answered": FOLLOWED_UP}


def analyze_study(
    study: Study,
    *,
    inputs: Sequence[str],
    exclusions: Sequence[str] = (),
    left_out: Mapping[str, int] = {},
    by: Sequence[str] = (),
    where: Sequence[str] = (),
    labelling: Labelling | None = None,
    sheet: Sequence[LabelledExchange] = (),
) -> Analysis:
    """`exclusions` is all that reading changed or set aside, and `left_out` counts the files and episodes among it."""
    # Names are checked before anything is labelled, and again once it is known which attributes there are.
    expected = [*labelling.labeller.card.attributes, FOLLOWED_UP] if labelling else []
    columns = study.naming([*expected, *(name for row in sheet for name in row.answers)])
    for name in by:
        columns.grouping(name)
    turns = columns.selection(where).of(study.turns)
    labelled = by_labeller(study, turns, labelling, sheet) if labelling else by_rule(study, turns)
    exchanges, columns = labelled.exchanges, study.naming(attributes_in(labelled.exchanges))
    selection = columns.selection(where)
    questions = selection.questions(exchanges)

    missing = study.left_out | {"turns outside the conditions": len(study.turns) - len(turns)} | labelled.left_out
    unmarked = turns.filter(~pl.col("punctuated"))["episode"].n_unique()
    noted = missing | {"episodes with no question marks, where the papers' rule goes by word order": unmarked}
    vocabulary = vocabulary_sizes(study.folder, turns)
    analysis = Analysis(
        inputs=list(inputs),
        where=list(where),
        exclusions=[*exclusions, *(f"{what}: {count:,}" for what, count in noted.items() if count)],
        left_out={what: count for what, count in (dict(left_out) | missing).items() if count},
        totals=counts.totals(turns, host_questions=len(questions), vocabulary=vocabulary["all"]),
        roles=counts.role_rows(turns, vocabulary),
        patterns=counts.pattern_rows(turns),
        cautions=labelled.cautions,
        attributes=[name for name in attributes_in(exchanges) if name not in ("asks", FOLLOWED_UP)],
        sample=labelled.sample,
        validation=labelled.agreement,
        questions=question_table(questions, study.columns),
    )
    if labelled.labeller:
        analysis.labeller = cast(records.LabellerCard, labelled.labeller.card.model_dump(mode="json"))
    if len(exchanges):
        _estimate(analysis, exchanges, groupings_of(by, columns, turns), selection)
    if by:
        analysis.cautions += dominated_groups(questions, groupings_of(by, columns, turns))
    analysis.quotations = attribute_quotations(questions, analysis.attributes) | pattern_quotations(study.folder, turns)
    if analysis.totals["episodes"] == 1:
        analysis.interview = review(study.folder, turns, questions, labelled.labeller)
    analysis.methods = methods_paragraph(analysis)
    return analysis


def groupings_of(by: Sequence[str], columns: Columns, turns: pl.DataFrame) -> list[Grouping]:
    names = by or [name for name in DEFAULT_GROUPS if turns[name].drop_nulls().n_unique() > 1]
    return list(dict.fromkeys(map(columns.grouping, names)))


def question_table(questions: pl.DataFrame, columns: Sequence[str]) -> pl.DataFrame:
    """The columns of questions.csv."""
    context = dict.fromkeys(("id", "episode", "turn", *columns, "start", "history", "question", "answer"))
    probabilities = [name for name in questions.columns if name.endswith("_probability")]
    table = questions.select(*context, *attributes_in(questions), *probabilities)
    return table.with_columns(pl.col(pl.Categorical).cast(pl.String))


def _estimate(analysis: Analysis, exchanges: pl.DataFrame, groupings: Sequence[Grouping], selection: Selection) -> None:
    given = selection.given
    for grouping in (Grouping(), *groupings):
        fits = fit_shares(exchanges, grouping, given)
        analysis.estimates += records_of(estimate_table(fits), records.Share)
        analysis.contrasts += (contrast for fit in fits for contrast in contrasts_of(fit))
        analysis.trends += trends_of(exchanges, grouping, given)
    analysis.shares = [_as_read(row, analysis) for row in analysis.estimates if row["n"]]
    for column, attribute in _ANSWERS.items() if analysis.labeller and not given else ():
        fits = fit_shares(exchanges, Grouping((column,), (column,)), attributes=[attribute])
        analysis.answers += records_of(estimate_table(fits), records.Share)


def _as_read(row: records.Share, analysis: Analysis) -> records.ReadShare:
    reading = records.ReadShare(
        by=row["by"],
        group=row["group"],
        measure=row["attribute"],
        share=row["model_share"],
        low=row["model_low"],
        high=row["model_high"],
        count=row["count"],
        of=row["n"],
        episodes=row["episodes"],
        design_effect=row["design_effect"],
        method=records.MODEL_READING if analysis.labeller else records.BY_RULE,
    )
    if row["method"] in (records.POWERED, records.LABELS_ALONE):
        reading |= {"corrected": row["share"], "corrected_low": row["low"], "corrected_high": row["high"]}
    return reading
