"""Decides, for the refresh flow, whether enough has changed since the last training. DVC does not run this."""

from pathlib import Path

from mediadialog.discourse.labeller import Labeller
from mediadialog.drift.comparison import DriftVerdict, episode_features, measure_drift
from mediadialog.parameters import Parameters
from mediadialog.suggestion.serving import promoted
from mediadialog.workspace.flows import Decision
from mediadialog.workspace.outputs import atomic_folder, write_json
from mediadialog.workspace.paths import Workspace
from mediadialog.workspace.progress import note
from mediadialog.workspace.tables import read_records, read_table


def _episodes(corpus: Path) -> set[str]:
    return set(read_table(corpus / "episodes.parquet", ["episode"])["episode"].to_pylist())


def run(workspace: Workspace, parameters: Parameters) -> None:
    served, valid = promoted(workspace), workspace.data / "valid"
    known = _episodes(served.corpus) if served else set()
    new = _episodes(valid) - known
    with atomic_folder(workspace.reports / "refresh") as folder:
        drift = DriftVerdict(drifted=False)
        if served and new:
            held_out = {
                row["episode"] for row in read_records(served.split / "episodes.parquet") if row["split"] != "train"
            }
            labeller = Labeller(served.labeller)
            reference = episode_features(served.corpus, list(known - held_out), labeller)
            current = episode_features(valid, list(new), labeller)
            drift = measure_drift(reference, current, parameters.drift, folder / "index.html")
        reasons = {
            "no model is served yet": served is None,
            "the new episodes have drifted": drift["drifted"],
            "enough episodes are new": bool(new) and len(new) >= parameters.schedule.retrain_share * len(known),
        }
        reason = next((reason for reason, holds in reasons.items() if holds), None)
        decision: Decision = {
            "retrain": bool(reason),
            "reason": reason or "too little has changed",
            "new_episodes": len(new),
            "drift": drift,
        }
        write_json(folder / "summary.json", decision)
    note(f"{len(new):,} new episodes. {'Retraining' if reason else 'Not retraining'}: {decision['reason']}.")
