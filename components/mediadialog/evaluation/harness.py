"""The one harness: what a generator does on held-out dialogs. This half needs only the model."""

from collections.abc import Sequence

import pyarrow as pa

from mediadialog.evaluation.config import EvaluationConfig
from mediadialog.generation.dialogs import Dialog, Target
from mediadialog.generation.generator import Generator
from mediadialog.workspace.compute import ComputeConfig

CONTEXT_TURNS = 5


def _keys(targets: Sequence[Target]) -> dict[str, Sequence[object]]:
    return {"episode": [target.episode for target in targets], "turn": [target.turn for target in targets]}


def score_targets(generator: Generator, dialogs: Sequence[Dialog], compute: ComputeConfig) -> pa.Table:
    encoded = generator.encoder.encode(dialogs)
    sizes = {
        "tokens": [target.end - target.start for target in encoded.targets],
        "bytes": [target.bytes for target in encoded.targets],
        "cut": [target.cut for target in encoded.targets],
    }
    return pa.table(_keys(encoded.targets) | {"loss": generator.score(encoded, compute)} | sizes)


def generate_replies(
    generator: Generator, dialogs: Sequence[Dialog], config: EvaluationConfig, compute: ComputeConfig
) -> pa.Table:
    by_id = {dialog.id: dialog for dialog in dialogs}
    replies = generator.write(generator.encoder.encode(dialogs), config, compute)
    places = [(by_id[reply.target.episode], reply.target.turn) for reply in replies]
    return pa.table(
        _keys([reply.target for reply in replies])
        | {
            "reply": [reply.text for reply in replies],
            "gold": [dialog.turns[turn].text for dialog, turn in places],
            "history": [[t.text for t in dialog.turns[max(0, turn - CONTEXT_TURNS) : turn]] for dialog, turn in places],
            "grounding": pa.array([list(dialog.grounding) for dialog, _ in places], pa.list_(pa.string())),
        }
    )
