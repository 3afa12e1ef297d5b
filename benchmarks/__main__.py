"""Times us beside the strongest rivals, and prints a Markdown table. A GPU is used if there is one."""

import argparse
import os
import platform
import tempfile
from pathlib import Path

from benchmarks import counting, decoding, interfaces, labelling, retrieval, scaling, scoring, training
from benchmarks.harness import print_tables
from benchmarks.inputs import Inputs
from mediadialog.workspace.gpus import visible_gpus

SAMPLE = Path(__file__).parents[1] / "data" / "sample"
GROUPS = {
    "stages": scaling.stages,
    "training": training.training,
    "quality": training.time_to_quality,
    "scoring": scoring.scoring,
    "linking": scoring.linking,
    "decoding": decoding.decoding,
    "labelling": labelling.labelling,
    "embedded": retrieval.embedded,
    "opensearch": retrieval.opensearch,
    "counting": counting.counting,
    "flow": interfaces.flow,
    "interfaces": interfaces.interfaces,
}


def main():
    gpus = visible_gpus()
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("groups", nargs="*", help=f"any of {', '.join(GROUPS)}; by default all")
    parser.add_argument(
        "--transcripts", type=Path, action="append", help="by default the sample, which is too small for `stages`"
    )
    parser.add_argument("--articles", type=Path, action="append")
    parser.add_argument("--base", default="openai-community/gpt2" if gpus else "distilbert/distilgpt2")
    parser.add_argument("--labeller", type=Path)
    parser.add_argument(
        "--steps", type=int, default=64 if gpus else 8, help="timed training steps; other inputs grow with it"
    )
    parser.add_argument("--tokens-per-step", type=int, default=49152 if gpus else 4096)
    parser.add_argument("--scale", type=float, action="append", help="shares of INTERVIEW's size; by default 0.1 and 1")
    parser.add_argument("--scratch", type=Path, help="keeps the generated inputs for another run")
    given = parser.parse_args()
    if unknown := set(given.groups) - GROUPS.keys():
        parser.error(f"no such group: {', '.join(unknown)}")

    with tempfile.TemporaryDirectory() as scratch:
        inputs = Inputs(
            transcripts=[path.resolve() for path in given.transcripts or [SAMPLE / "transcripts"]],
            articles=[path.resolve() for path in given.articles or [SAMPLE / "articles"]],
            scratch=(given.scratch or Path(scratch)).resolve(),
            base=given.base,
            labeller=given.labeller,
            steps=given.steps,
            tokens_per_step=given.tokens_per_step,
            scales=given.scale or [0.1, 1],
        )
        inputs.scratch.mkdir(parents=True, exist_ok=True)
        print(f"{platform.machine()}, {os.cpu_count()} cores, {len(gpus)} GPUs")
        print_tables(measurement for group in given.groups or GROUPS for measurement in GROUPS[group](inputs))


if __name__ == "__main__":
    main()
