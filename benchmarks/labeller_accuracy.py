"""Scores a labeller on real exchanges, and on sets that people labelled for other purposes.

python -m benchmarks.labeller_accuracy [--exchanges LABELLED.jsonl[.xz] ...] [--split test] [--labeller DIR]
    [--switchboard QUESTIONS.csv] [--switchboard-calls CALLS.psv.xz] [--meetings MRDA.csv.xz]
    [--qevasion QEVASION.jsonl.xz] [--hearings HEARINGS.jsonl.xz]
"""

import argparse
import csv
import json
import lzma
import random
from itertools import pairwise
from pathlib import Path

import numpy as np
from sklearn.metrics import f1_score, roc_auc_score

from mediadialog.discourse.assessment import measure
from mediadialog.discourse.attributes import ANSWERS, ATTRIBUTES, OUTPUTS
from mediadialog.discourse.card import score_name
from mediadialog.discourse.exchange_training import unpunctuated
from mediadialog.discourse.label_files import LabelledExchange
from mediadialog.discourse.label_splits import label_matrix
from mediadialog.discourse.labeller_choice import find_labeller
from mediadialog.discourse.records import Exchange

MOST_ROWS = 3000
SWITCHBOARD_POLAR = dict.fromkeys(("qy", "qy^d", "^g"), True) | dict.fromkeys(("qw", "qo", "qw^d"), False)
MEETING_POLAR = {"qy": True, "qw": False, "qo": False, "qr": False, "qrr": False}
CLARITY = {"Clear Reply": "yes", "Ambivalent": "partly", "Clear Non-Reply": "no"}
_ANSWERED = dict(zip(ANSWERS, (True, "partly", False), strict=True))


def lines(path):
    return (lzma.open if path.suffix == ".xz" else open)(path, "rt", encoding="utf-8")


def entry(episode, history, question, answer=None, **labels):
    answers = {name: {"given": _ANSWERED.get(value, value)} for name, value in labels.items() if value is not None}
    return LabelledExchange(history, question, episode, answers, answer)


def some(entries):
    return random.Random(0).sample(entries, min(len(entries), MOST_ROWS))


def print_header(names):
    print(f"\n| | n | {' | '.join(names)} |\n|{' --- |' * (len(names) + 2)}")


def print_row(title, labeller, entries, found, names):
    scores = measure(entries, found, labeller.card.thresholds)
    f1 = {name: found.model["f1"] for name, found in scores.items() if found.model["recall"].low is not None}
    cells = ("{:.3f} ({:.2f}–{:.2f})".format(*f1[name]) if name in f1 else "" for name in names)
    print(f"| {title} | {len(entries):,} | {' | '.join(cells)} |", flush=True)


def print_both_forms(title, labeller, entries, names):
    """As written, and as speech-to-text would give it. Returns the first's probabilities."""
    exchanges = [found.exchange for found in entries]
    written, bare = labeller.probabilities(exchanges), labeller.probabilities(list(map(unpunctuated, exchanges)))
    print_row(title, labeller, entries, written, names)
    print_row("the same, without case or punctuation", labeller, entries, bare, names)
    return written


def calibration_error(labels, probabilities):
    """The mean gap between probability and frequency, in ten bins."""
    known = ~np.isnan(labels)
    bins = np.minimum(10 * probabilities[known], 9).astype(int)
    return np.abs(np.bincount(bins, (probabilities - labels)[known])).sum() / known.sum()


def exchanges(labeller, path, split):
    rows = [row for row in map(json.loads, lines(path)) if row.get("split", split) == split]
    keys, names = ("episode", "history", "question", "answer"), [score_name(output) for output in OUTPUTS]
    entries = [entry(*(row[key] for key in keys), **{name: row.get(name) for name in ATTRIBUTES}) for row in rows]
    print_header(names)
    found = print_both_forms(path.name, labeller, entries, names)
    sources = np.array([row["source"] for row in rows])
    for source in np.unique(sources):
        (chosen,) = np.nonzero(sources == source)
        print_row(source, labeller, [entries[i] for i in chosen], {name: found[name][chosen] for name in found}, names)
    columns = zip(OUTPUTS, label_matrix(entries, OUTPUTS).T, strict=True)
    errors = (f"{calibration_error(labels, found[output]):.3f}" for output, labels in columns)
    print(f"| calibration error | | {' | '.join(errors)} |")


def switchboard(labeller, path):
    entries = [
        entry(row["conversation"], row["previous_utterance"], row["text"], polar=SWITCHBOARD_POLAR[row["tag"]])
        for row in csv.DictReader(lines(path))
        if row["tag"] in SWITCHBOARD_POLAR
    ]
    print_both_forms("Switchboard's questions", labeller, some(entries), ["asks", "polar"])


def switchboard_calls(labeller, path):
    """Rhetorical questions, and back-channels in the form of one, are left out: either answer could be defended."""
    rows, entries = [line.rstrip("\n").split("|") for line in lines(path)], []
    for before, (call, _, text, tag) in pairwise(rows):
        if tag not in ("qh", "bh", "br"):
            entries.append(entry(call, before[2], text, asks=tag.startswith("q") or tag == "^g"))
    print_both_forms("Switchboard's utterances", labeller, some(entries), ["asks", "polar"])


def meetings(labeller, path):
    rows = list(csv.DictReader(lines(path)))
    found = [(row, row["meeting"], row["previous_utterance"], row["text"]) for row in rows]
    asks = [entry(*text, asks=row["question"] == "1") for row, *text in found]
    polar = [entry(*text, polar=MEETING_POLAR[row["tag"]]) for row, *text in found if row["tag"] in MEETING_POLAR]
    print_both_forms("Meetings' utterances", labeller, some(asks), ["asks", "polar"])
    print_both_forms("Meetings' questions", labeller, some(polar), ["asks", "polar"])


def qevasion(labeller, path):
    rows = list(map(json.loads, lines(path)))
    found = labeller.label([Exchange("", row["question"], row["answer"]) for row in rows])
    truth = [CLARITY[row["clarity"]] for row in rows]
    print(
        f"\nQEvasion, {len(rows):,} questions: macro F1 {f1_score(truth, found['answered'], average='macro'):.3f} on",
        f"three classes; AUC {roc_auc_score(np.equal(truth, 'yes'), found['answered_probability']):.3f} for a clear",
        f"reply and {roc_auc_score(np.equal(truth, 'no'), found['unanswered_probability']):.3f} for a clear non-reply.",
    )


def hearings(labeller, path):
    rows = [row for row in map(json.loads, lines(path)) if row["answered"] is not None]
    found = labeller.label([Exchange("", row["question"], row["answer"]) for row in rows])
    truth = [bool(row["answered"]) for row in rows]
    print(
        f"\nHearings, {len(rows):,} questions, {np.mean(truth):.0%} answered:",
        f"macro F1 {f1_score(truth, found['answered'] == 'yes', average='macro'):.3f},",
        f"AUC {roc_auc_score(truth, found['answered_probability']):.3f}.",
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--labeller", default="shipped")
    parser.add_argument("--exchanges", type=Path, nargs="+", default=[])
    parser.add_argument("--split", default="test")
    checks = (switchboard, switchboard_calls, meetings, qevasion, hearings)
    for check in checks:
        parser.add_argument(f"--{check.__name__.replace('_', '-')}", type=Path)
    given = parser.parse_args()
    labeller = find_labeller(given.labeller)
    print(f"Labeller {labeller.card.version}, thresholds {labeller.card.thresholds}")
    for path in given.exchanges:
        exchanges(labeller, path, given.split)
    if given.switchboard or given.switchboard_calls or given.meetings:
        print_header(["asks", "polar"])
    for check in checks:
        if path := getattr(given, check.__name__):
            check(labeller, path)


if __name__ == "__main__":
    main()
