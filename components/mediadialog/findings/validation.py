"""What a sample says of the labeller, of those who labelled it, and of whether it can be relied on."""

from collections.abc import Collection, Iterator, Mapping

import polars as pl

from mediadialog.findings.measures import ASKS, Event, attributes_in, joint
from mediadialog.findings.records import Agreement
from mediadialog.findings.sample import Sample
from mediadialog.findings.study import Study
from mediadialog.statistics.agreement import cohen_kappa, mean_kappa
from mediadialog.statistics.classification import confusion
from mediadialog.workspace.errors import InputError

_LEAST_COVERED = 0.9


def agreement_on(exchanges: pl.DataFrame, sample: Sample, learned: Collection[str] = ()) -> dict[str, Agreement]:
    """On the sample's rows as they are, unweighted, and without those on which its labellers are tied.

    As on the labeller's card, `answered` is scored on finding the replies that fall short.
    """
    found, rows = {}, exchanges.filter(pl.col("weight") > 0)
    for name in (name for name in attributes_in(exchanges) if f"{name}_label" in exchanges):
        judged = rows if name == "asks" else rows.filter(joint([ASKS], "label", rows.columns) > 0)
        pairs = judged.select(truth=f"{name}_label", read=Event(name).holds())
        pairs = pairs.drop_nulls().filter(pl.col("truth").is_in([0.0, 1.0]))
        truth, read = (column.to_numpy() == (name != "answered") for column in pairs)
        tp, fp, fn, tn = (int(cell.sum()) for cell in confusion(truth, read).values())
        among = mean_kappa(sample.votes[each].get(name, {}) for each in judged["id"])
        found[name] = Agreement(
            n=len(pairs),
            tp=tp,
            fp=fp,
            fn=fn,
            tn=tn,
            accuracy=(tp + tn) / len(pairs) if len(pairs) else None,
            f1=2 * tp / (2 * tp + fp + fn) if tp + fp + fn else None,
            kappa=cohen_kappa(truth.tolist(), read.tolist()),
            labeller_pairs=among.pairs,
            labeller_kappa=among.kappa,
            cross_validated=name in learned,
        )
    return found


def design_cautions(sample: Sample, study: Study, selected: pl.DataFrame) -> Iterator[str]:
    """Refuses a sample that was drawn under narrower conditions than those of the `selected` turns."""
    hosts, columns = pl.col("role") == "host", study.naming()
    for draw, design in {design.draw: design for design in sample.designs.values()}.items():
        conditions = [predicate for _, _, predicate in columns.selection(design.where).conditions]
        met = pl.all_horizontal(hosts, *conditions).sum()
        if conditions and selected.select(met < hosts.sum()).item():
            raise InputError(
                f"The sample was drawn only where {' and '.join(design.where)}, and cannot speak for the rest. "
                "Give the same --where, or draw a sample of the whole."
            )
        strata = {each.stratum: each.stratum_size for each in sample.designs.values() if each.draw == draw}
        present = study.turns.select(met).item()
        if (covered := sum(strata.values())) < _LEAST_COVERED * present:
            yield (
                f"The labelled rows stand for {covered:,} of the {present:,} host turns, since a stratum has no "
                "labels or transcripts were added after the draw. Overall shares assume that the labeller errs alike "
                "in the rest."
            )


def agreement_cautions(agreement: Mapping[str, Agreement], prefilled: Collection[str]) -> Iterator[str]:
    if same := [name for name, found in agreement.items() if name in prefilled and found["accuracy"] == 1]:
        yield (
            f"The sample agrees with the labeller on every row for {', '.join(same)}. If those labels were copied from "
            "the labeller's, they check nothing."
        )
