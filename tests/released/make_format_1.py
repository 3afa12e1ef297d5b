"""Made format-1.tar.xz. It runs only in a checkout of release 0.1.0: `python make_format_1.py ARCHIVE`."""

import os
import sys
import tarfile
import tempfile
from pathlib import Path

import mediadialog
from mediadialog.web.judging import Desk, Judgement
from mediadialog.workspace.paths import Workspace
from tests import tiny

OWN_STAGE = """
  measure: # a stage of the user's own
    cmd: wc -c < data/valid/turns.parquet > size.txt
    deps: [data/valid, "${code}/corpus"]
    outs: [size.txt]
"""
ROWS = [
    "generators={mine: {links: retrieved, labels: labelled, model: causal, requests: true}}",
    "linkers={}",
    "role_change={}",
]
LEFT_OUT = ("./.git", "./.dvc/cache", "./.dvc/tmp", "./reports", "./models", "./.mediadialog/prefect-run.log")


def portable(entry):
    entry.uid, entry.gid, entry.uname, entry.gname, entry.mtime = 0, 0, "", "", 0
    if entry.issym():
        entry.linkname = "/an/installation/that/is/gone"
    return None if entry.name in LEFT_OUT else entry


archive, root = Path(sys.argv[1]).resolve(), Path(tempfile.mkdtemp())
os.chdir(root)
texts = [turn["text"] for turn in mediadialog.convert(tiny.SAMPLE / "transcripts")]
mediadialog.init(root, settings=[*tiny.tiny_settings(tiny.make_models(Path("models"), texts)), *ROWS])
for labels in Path("data/seed-labels").glob("*.jsonl"):
    labels.write_text("".join(labels.read_text().splitlines(keepends=True)[::6]))
own_labels = "".join(f"e{n},Is point {n} settled?,yes,{'yes' if n % 2 else 'no'}\n" for n in range(40))
Path("data/labels/own.csv").write_text(f"episode,question,polar,evasive\n{own_labels}")
Path("data/speakers.csv").write_text("speaker,name,desk\nNoor Halvorsen,Noor H.,news\n")
Path("dvc.yaml").write_text(Path("dvc.yaml").read_text() + OWN_STAGE)
tiny.repro(root)

desk, types = Desk(Workspace(root)), {"polar": True, "subjective": False, "combative": False}
preferences = dict.fromkeys(("history", "grounding", "fluency", "engagement"), "a")
for task, of, answers in [
    ("training", (), types),
    ("validation", (), types),
    ("pair", ("mine", "gold"), preferences),
    ("link", ("retrieved",), {"relevance": "irrelevant"}),
]:
    desk.record(Judgement(item=desk.next_item(task, "a", of)["item"], judge="a", answers=answers))
desk.export()
with tarfile.open(archive, "w:xz") as stored:
    stored.add(".", filter=portable)
