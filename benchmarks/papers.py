"""Every figure of the papers' pages, from real data. Stop it at any time, and run it again to go on.

    python -m benchmarks.papers DATA FOLDER                  all the rows, those that a claim needs first
    python -m benchmarks.papers DATA FOLDER evaluate@ours    only these stages
    python -m benchmarks.papers DATA FOLDER --report         run nothing, and report the rows that are done

FOLDER becomes a workspace, with the report in reports/index.html. The tables go to standard output. DATA holds:

    npr/news_dialogue.json.gz       NPR episodes, in MediaSum's layout
    npr/headlines.csv.xz            dated headlines
    questions/exchanges.jsonl.xz    labelled exchanges
    dialog/dailydialog/, dialog/switchboard/
"""

import argparse
import csv
import gzip
import json
import re
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

import mediadialog
from mediadialog.parameters import load_parameters
from mediadialog.reporting.report import tables_as_markdown, write_report
from mediadialog.workspace.paths import Workspace
from mediadialog.workspace.processes import scripts_folder

EPISODES = "npr/news_dialogue.json.gz"
# DVC runs what each needs, and then the rest of the preset.
FIRST = [
    *(f"evaluate@{row}" for row in ("base", "ours", "gpt2", "gpt2-segments", "kgg-tfidf")),
    *(f"evaluate@{row}" for row in ("kgg-linked", "kgg-types", "kgg-pattern", "plain-gpt2", "speaker-gpt2")),
    "train-classifier@bert",
    "cross-domain",
    "link@pretrained-oracle",
    *(f"evaluate@ours-{links}" for links in ("own", "linked", "unrelated", "retrieved")),
    *(f"evaluate@kgg-{links}-oracle" for links in ("linked", "tfidf")),
]
FULL_SIZE = [
    "split.multi_party=true",
    "labels.seed_labels=false",
    "labeller=bert-history",
    "domains.callhome=null",
    "cross_domain.callhome=null",
    "cross_domain.switchboard={tuned_on: switchboard}",
]


def make_workspace(data, folder, *, full_size, settings):
    given = [
        *(f"domains.{name}.path={json.dumps(str(data / 'dialog' / name))}" for name in ("dailydialog", "switchboard")),
        "corpus.metadata=data/programmes.csv",
    ]
    programmes = named_programmes(data / EPISODES)
    mediadialog.init(
        folder,
        preset="interview" if full_size else "papers",
        transcripts=[data / EPISODES],
        articles=[data / "npr/headlines.csv.xz"],
        settings=[*FULL_SIZE * full_size, *given, *settings],
    )
    shutil.copyfile(data / "questions/exchanges.jsonl.xz", folder / "data/labels/exchanges.jsonl.xz")
    with (folder / "data/programmes.csv").open("w", encoding="utf-8", newline="") as table:
        csv.writer(table).writerows([("id", "program"), *programmes.items()])


def named_programmes(path):
    """For each episode that lacks a programme, the one that its speakers name most."""
    episodes, found = json.loads(gzip.decompress(path.read_bytes())), {}
    spelled = {name.upper(): name for episode in episodes if (name := episode.get("program"))}
    naming = re.compile(r"(?:[Tt]his is|[Ii]t's|listening to|welcome to) ([A-Z]{3,}(?: [A-Z&]{2,})+)\b")
    for episode in episodes:
        if not episode.get("program") and (said := Counter(naming.findall(" ".join(episode["utt"])))):
            name = max(said, key=said.get)
            found[episode["id"]] = spelled.get(name, name.title())
    return found


def main(arguments=None):
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("stages", nargs="*")
    parser.add_argument("--report", action="store_true")
    parser.add_argument("--full-size", action="store_true", help="for a GPU: every row, GPT-2, multi-party episodes")
    parser.add_argument(
        "--set", action="append", default=[], metavar="KEY=VALUE", help="change a new FOLDER's settings"
    )
    given = parser.parse_args(arguments)
    workspace = Workspace(given.folder.resolve())
    if not workspace.params.exists():
        make_workspace(given.data.resolve(), workspace.root, full_size=given.full_size, settings=given.set)
    elif given.set:
        parser.error(f"--set is for a new folder. Edit {workspace.params}.")
    if not given.report:
        mediadialog.attach(workspace=workspace.root)
        for stage in given.stages or [*FIRST, "report"]:
            done = subprocess.run([scripts_folder() / "dvc", "repro", stage], cwd=workspace.root, stdout=sys.stderr)
            if done.returncode:
                sys.exit(f"{stage} did not finish. Run the same command to go on.")
    parameters = load_parameters(workspace)
    if given.report or given.stages:
        write_report(workspace, parameters)
    print(tables_as_markdown(workspace, parameters))


if __name__ == "__main__":
    main()
