"""The exchanges of a study with their attributes and a sample's labels: the frame that estimates are made from."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import polars as pl
from numpy.typing import NDArray

from mediadialog.discourse.label_files import LabelledExchange
from mediadialog.discourse.labeller import Labeller
from mediadialog.discourse.language import foreign_episodes
from mediadialog.discourse.stored_labels import Labels
from mediadialog.findings.measures import attributes_in
from mediadialog.findings.records import Agreement, SampleSummary
from mediadialog.findings.sample import Sample
from mediadialog.findings.study import Study, with_labels
from mediadialog.findings.validation import agreement_cautions, agreement_on, design_cautions


class Labelling:
    """A labeller, and what it has said already, if that is stored."""

    def __init__(self, labeller: Labeller, stored: Labels | None = None) -> None:
        self.labeller, self._labels = labeller, stored or labeller

    def label(self, exchanges: pl.DataFrame) -> pl.DataFrame:
        return self._labels.label(exchanges)

    def states(self, exchanges: pl.DataFrame) -> NDArray[np.floating]:
        return self.labeller.label_with_states(exchanges)[1]


@dataclass
class Labelled:
    """`exchanges` has a row a host turn. With no labeller, `asks` is the papers' rule and only questions have text."""

    exchanges: pl.DataFrame
    labeller: Labeller | None = None
    sample: SampleSummary | None = None
    agreement: dict[str, Agreement] = field(default_factory=dict)
    cautions: list[str] = field(default_factory=list)
    left_out: dict[str, int] = field(default_factory=dict)


def by_rule(study: Study, turns: pl.DataFrame) -> Labelled:
    hosts = turns.filter(pl.col("role") == "host")
    texts = study.exchanges(hosts.filter("asks")).select("row", "id", "history", "question", "answer")
    described = hosts.select("row", "turn", "start", *study.columns, "asks")
    return Labelled(described.join(texts, on="row", how="left", maintain_order="left"))


def by_labeller(
    study: Study, turns: pl.DataFrame, labelling: Labelling, sheet: Sequence[LabelledExchange] = ()
) -> Labelled:
    """Of the host turns among `turns` that are in English. If there are none, the papers' rule is all there is."""
    episode = pl.col("episode")
    foreign = turns.filter(episode.is_in(foreign_episodes(study.folder)))["episode"].unique()
    english = turns.filter(~episode.is_in(foreign.implode()))
    if not (english["role"] == "host").any():
        found = by_rule(study, turns)
        if len(foreign):
            found.cautions.append(
                "This is not in English, which is all that the labeller reads, so it has counts only."
            )
        return found

    # Whole episodes, since the next exchange says whether a question was followed up.
    chosen = episode.is_in(english["episode"].unique().implode())
    everything = study.exchanges(study.turns if sheet else study.turns.filter(chosen))
    sample = Sample.match(sheet, everything)
    cautions = list(design_cautions(sample, study, turns))
    exchanges = with_labels(wanted := everything.filter(chosen), labelling.label(wanted))
    exchanges = sample.attach(exchanges.filter(pl.col("row").is_in(english["row"].implode())))

    found = Labelled(exchanges, labelling.labeller, cautions=cautions)
    found.left_out["rows of the sample that match no host turn"] = sample.unmatched
    if len(foreign):
        found.cautions.append(
            f"Episodes that are not in English: {len(foreign):,}, such as {min(foreign)}. They are in the counts "
            "of turns, words and patterns, but not among the questions, since the labeller reads only English."
        )
    if "weight" in exchanges and exchanges["weight"].sum():
        check_against(found, sample, labelling)
    elif sheet:
        found.cautions.append("No row of the sample is among these questions, so it corrects nothing.")
    return found


def check_against(found: Labelled, sample: Sample, labelling: Labelling) -> None:
    own = [name for name in sample.attributes if name not in attributes_in(found.exchanges)]
    if own:
        from mediadialog.findings.codebook import FEWEST_OF_EACH, learn_attribute  # scikit-learn takes a second

        states = labelling.states(found.exchanges)
        for name in own:
            if (learned := learn_attribute(found.exchanges, states, name)) is not None:
                found.exchanges = learned
            else:
                found.cautions.append(
                    f"The sample's column '{name}' is not an attribute yet: it needs at least {FEWEST_OF_EACH} "
                    f"questions labelled yes and {FEWEST_OF_EACH} labelled no."
                )
    found.sample = sample.summary(found.exchanges)
    found.agreement = agreement_on(found.exchanges, sample, own)
    found.cautions += agreement_cautions(found.agreement, sample.prefilled)
