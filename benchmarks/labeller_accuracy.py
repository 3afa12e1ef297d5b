"""Scores a labeller on real labelled questions.

    python -m benchmarks.labeller_accuracy LABELLED.jsonl --half dev|test [--switchboard QUESTIONS.csv] [--labeller DIR]

The questions are halved by episode. Try ideas on `dev`, and score `test` once.
"""

import argparse
import csv
from pathlib import Path

from mediadialog.corpus.splits import stable_fraction
from mediadialog.discourse.label_files import LabelledQuestion, read_labels
from mediadialog.discourse.labeller_choice import find_labeller
from mediadialog.discourse.labeller_training import measure

POLAR_TAGS = {"qy": True, "qy^d": True, "^g": True, "qw": False, "qo": False, "qw^d": False}


def in_half(episode, half):
    return (stable_fraction("half", episode) < 0.5) == (half == "dev")


def switchboard_questions(path):
    with path.open(encoding="utf-8", newline="") as stream:
        return [
            LabelledQuestion(row["previous_utterance"], row["text"], row["conversation"], {"polar": {"people": polar}})
            for row in csv.DictReader(stream)
            if (polar := POLAR_TAGS.get(row["tag"])) is not None
        ]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labelled", type=Path)
    parser.add_argument("--half", choices=["dev", "test"], required=True)
    parser.add_argument("--switchboard", type=Path)
    parser.add_argument("--labeller", type=Path)
    arguments = parser.parse_args()

    questions = read_labels([arguments.labelled])
    groups = {"pooled": questions}
    for question in questions:
        groups.setdefault(question.episode.partition("-")[0], []).append(question)
    if arguments.switchboard:
        groups["Switchboard"] = switchboard_questions(arguments.switchboard)
    labeller = find_labeller(arguments.labeller)
    print(f"Labeller {labeller.card['version']}, thresholds {labeller.thresholds}")
    for name, group in groups.items():
        for attribute, found in measure(labeller, [q for q in group if in_half(q.episode, arguments.half)]).items():
            if (f1 := found["model"]["f1"]).value is not None:
                print(
                    f"{name:12} {attribute:11} n={found['questions']:<5} F1 {f1.value:.3f} ({f1.low:.2f} to "
                    f"{f1.high:.2f})"
                    f"  macro {found['model']['macro_f1'].value:.3f}  always yes {found['always_yes']['f1'].value:.3f}"
                )


if __name__ == "__main__":
    main()
