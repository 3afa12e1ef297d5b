"""The control for oracle rows: what choosing on the gold turns gains from documents that have nothing to say."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa

from mediadialog.corpus.splits import stable_fraction
from mediadialog.evaluation.harness import score_targets
from mediadialog.generation.dialogs import Dialog
from mediadialog.generation.generator import Generator
from mediadialog.workspace.compute import ComputeConfig


def score_with_unrelated(
    generator: Generator, dialogs: Sequence[Dialog], donors: Sequence[Dialog], sets: int, compute: ComputeConfig
) -> pa.Table:
    """Scores each dialog with the groundings of `sets` other dialogs, and keeps its best."""
    groundings = [donor.grounding for donor in donors if donor.grounding] or [()]

    def unrelated(dialog: Dialog, draw: int) -> Dialog:
        grounding = groundings[int(stable_fraction("control", dialog.id, draw) * len(groundings))]
        return replace(dialog, grounding=[text for text in grounding if text not in dialog.grounding])

    tables = [
        score_targets(generator, [unrelated(dialog, draw) for dialog in dialogs], compute) for draw in range(sets)
    ]
    losses = np.array([table["loss"].to_numpy() for table in tables])  # [sets, targets]
    owners = np.repeat(np.arange(len(dialogs)), [len(dialog.targets) for dialog in dialogs])
    best = np.array([np.bincount(owners, row) for row in losses]).argmin(axis=0)
    chosen = pa.array(losses[best[owners], np.arange(len(owners))])
    return tables[0].set_column(tables[0].column_names.index("loss"), "loss", chosen)
