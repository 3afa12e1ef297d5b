"""The control for oracle rows: the same model and targets, with unrelated documents chosen in the same way."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa

from mediadialog.corpus.draws import random_for
from mediadialog.evaluation.harness import score_targets
from mediadialog.generation.dialogs import Dialog, grounding_texts
from mediadialog.generation.generator import Generator
from mediadialog.retrieval.links import Link
from mediadialog.workspace.compute import ComputeConfig


def score_control(
    generator: Generator,
    dialogs: Sequence[Dialog],
    chosen: Mapping[str, Sequence[Link]],
    donors: Sequence[Dialog],
    sets: int,
    compute: ComputeConfig,
) -> pa.Table:
    """`chosen` is what a linker picked on the gold turns from unrelated documents.

    Where no linker picked, nothing is picked here either: the loss is the mean over `sets` draws from the `donors`.
    """
    if chosen:
        texts = {dialog.id: grounding_texts(chosen.get(dialog.id, ()), generator.config) for dialog in dialogs}
        return score_targets(generator, [replace(dialog, grounding=texts[dialog.id]) for dialog in dialogs], compute)
    pool = list(dict.fromkeys(text for donor in donors for text in donor.grounding))

    def unrelated(dialog: Dialog, draw: int) -> Dialog:
        random = random_for("control", dialog.id, draw)
        count = len(dialog.grounding)
        drawn = (pool[number] for number in random.choice(len(pool), min(len(pool), 2 * count), replace=False))
        return replace(dialog, grounding=[text for text in drawn if text not in dialog.grounding][:count])

    tables = [
        score_targets(generator, [unrelated(dialog, draw) for dialog in dialogs], compute) for draw in range(sets)
    ]
    mean = pa.array(np.mean([table["loss"].to_numpy() for table in tables], axis=0))
    return tables[0].set_column(tables[0].column_names.index("loss"), "loss", mean)
