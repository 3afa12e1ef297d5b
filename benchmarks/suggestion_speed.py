"""Seconds to the first suggestion and to the fifth, after each new answer, at the points of `suggestion_quality`.

python -m benchmarks.suggestion_speed FOLDER [--model M] [--notes PATH]
"""

import subprocess
import time
from pathlib import Path

import numpy as np
import typer

from benchmarks.suggestion_quality import episodes_of
from mediadialog.api.suggest import suggest_as_ready
from mediadialog.workspace.processes import scripts_folder


def main(folder: Path, model: str = "", notes: str = "", points: int = 20):
    """The longest conversation is always among the points."""
    episodes = [episode for episode, _ in episodes_of(folder)]
    longest = max(episodes, key=lambda episode: sum(len(turn.text) for turn in episode.turns))
    seconds = []
    for episode in [episodes[-1], longest, *episodes[: points - 1]]:
        start, results = time.perf_counter(), suggest_as_ready(episode, model=model or None, notes=notes or ())
        ready = [time.perf_counter() - start for _ in results]
        seconds.append((ready[min(1, len(ready) - 1)], time.perf_counter() - start))
    for name, times in zip(("first", "five"), np.array(seconds[1:]).T, strict=True):
        print(
            f"{name}: median {np.median(times):.1f} s, slowest {times.max():.1f}, longest conversation {times[0]:.1f}"
        )

    transcript = folder / "longest.txt"
    transcript.write_text("\n".join(f"{turn.speaker}: {turn.text}" for turn in longest.turns))
    options = [*["--model", model] * bool(model), *["--notes", notes] * bool(notes)]
    start = time.perf_counter()
    subprocess.run([scripts_folder() / "mediadialog", "suggest", transcript, *options], check=True, capture_output=True)
    print(f"the command, on {len(transcript.read_text().split()):,} words: {time.perf_counter() - start:.1f} s")


if __name__ == "__main__":
    typer.run(main)
