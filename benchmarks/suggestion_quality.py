"""Suggestions at points in real interviews, judged blind under suggestion_rubric.md.

python -m benchmarks.suggestion_quality points FOLDER SOURCE... --leave-out LABELLED_EXCHANGES...
python -m benchmarks.suggestion_quality write FOLDER SYSTEM [--model M] [--plain | --kinds] [--workspace DIR]
python -m benchmarks.suggestion_quality sheets FOLDER    # a judge answers X.txt in X.answers
python -m benchmarks.suggestion_quality score FOLDER
"""

import json
import lzma
import random
import time
from collections import defaultdict
from pathlib import Path

import numpy as np
import typer

from mediadialog.api.suggest import suggest_as_ready
from mediadialog.corpus.records import Episode, Turn
from mediadialog.ingest.reading import Reading
from mediadialog.suggestion.records import Prompt
from mediadialog.suggestion.scene import scene_of
from mediadialog.suggestion.writers import DEFAULT_MODEL, open_writer
from mediadialog.workspace.outputs import read_json, write_json

KINDS = {"polar": "P", "open": "O", "subjective": "S", "factual": "F", "combative": "C", "friendly": "N"}
WANTED, SHORTEST_ANSWER, WORDS_SHOWN, POINTS_A_SHEET = 5, 15, 450, 25

app = typer.Typer()


@app.command()
def points(folder: Path, sources: list[Path], leave_out: list[Path] = typer.Option(), each: int = 20):  # noqa: B008
    """Guests' answers that the host followed with a question, in episodes that hold no labelled exchange."""
    lines = (line for path in leave_out for line in (lzma.open if path.suffix == ".xz" else open)(path, "rt"))
    labelled = {"".join(filter(str.isalnum, json.loads(line)["question"])) for line in lines}
    chosen, draws = [], random.Random(0)
    for source in sources:
        found = []
        for episode in Reading().episodes(source):
            turns = episode.turns
            if not any(len(t.text) > 70 and "".join(filter(str.isalnum, t.text)) in labelled for t in turns):
                found.append([turns[: at + 1] for at in range(2, len(turns)) if is_point(*turns[at - 2 : at + 1])])
        found = [ends for ends in draws.sample(found, len(found)) if ends]
        for number in range(each):
            ends = found[number % len(found)]
            chosen.append({"source": source.name, "turns": ends.pop(draws.randrange(len(ends)))})
    write_json(folder / "points.json", draws.sample(chosen, len(chosen)))


def is_point(before, answer, question):
    roles = (before.role, answer.role, question.role) == ("host", "guest", "host")
    return roles and len(answer.text.split()) >= SHORTEST_ANSWER and "?" in question.text


def episodes_of(folder):
    """Each up to the answer, and the host's real next turn."""
    for point in read_json(folder / "points.json"):
        *turns, real = (Turn(*turn) for turn in point["turns"])
        yield Episode(id="", turns=turns), real.text


@app.command()
def write(folder: Path, system: str, model: str = "", workspace: str = "", plain: bool = False, kinds: bool = False):
    """`--plain` is five replies to a plain prompt, with no adapter, plan or check. `--kinds` requests each in turn."""
    rows, writer = [], open_writer(model or DEFAULT_MODEL) if plain else None
    for number, (episode, _) in enumerate(episodes_of(folder)):
        start, kind = time.process_time(), [list(KINDS)[number % len(KINDS)]] if kinds else []
        if writer:
            scene = "\n".join(map(str, scene_of(episode.turns)))
            prompt = Prompt(f"{scene}\n\nWhat should the host ask the guest next? Reply with one question only.")
            questions = [draft.text.strip() for draft in writer.write([prompt] * WANTED, 0)]
        else:
            *_, result = suggest_as_ready(episode, kinds=kind, model=model or None, workspace=workspace or None)
            questions = [suggestion["question"] for suggestion in result["suggestions"]]
        rows.append({"questions": questions, "kind": kind, "seconds": time.process_time() - start})
    write_json(folder / "systems" / f"{system}.json", rows)


def shown(episode):
    words = [word for turn in episode.turns for word in (f"\n{turn.speaker} ({turn.role}):", *turn.text.split())]
    last_exchange = sum(len(turn.text.split()) + 1 for turn in episode.turns[-2:])
    return " ".join(words[-max(WORDS_SHOWN, last_exchange) :]).strip()


@app.command()
def sheets(folder: Path):
    systems = {path.stem: read_json(path) for path in sorted((folder / "systems").glob("*.json"))}
    pages, key, draws = defaultdict(list), {"asking": {}, "pairs": {}, "kinds": {}}, random.Random(0)
    for number, (episode, real) in enumerate(episodes_of(folder)):
        blocks = defaultdict(list)
        for letter, name in zip("ABCDEFGH", draws.sample(list(systems), len(systems)), strict=False):
            questions, kind = systems[name][number]["questions"], systems[name][number]["kind"]
            if kind:
                blocks["kinds"] += [f"{number}.{row}: {question}" for row, question in enumerate(questions)]
                key["kinds"] |= {f"{number}.{row}": kind[0] for row in range(len(questions))}
            elif questions:
                blocks["asking"] += [f"Block {letter}", *(f"{row}. {text}" for row, text in enumerate(questions, 1))]
                key["asking"][f"{number}|{letter}"] = name
                pair = draws.sample([(name, questions[0]), (None, real)], 2)
                blocks["pairs"] += [f"Pair {number}{letter}", f"A: {pair[0][1]}", f"B: {pair[1][1]}"]
                key["pairs"][f"{number}{letter}"] = [side for side, _ in pair]
        for task, lines in blocks.items():
            pages[f"{task}-{number // POINTS_A_SHEET}.txt"] += [f"\n## Point {number}", shown(episode), "", *lines]
    for name, lines in pages.items():
        (folder / name).write_text("\n".join(lines))
    write_json(folder / "key.json", key)


def answers(folder, task, key):
    lines = (line for path in folder.glob(f"{task}-*.answers") for line in path.read_text().split())
    found = dict(line.rsplit("|", 1) for line in lines)
    assert found.keys() == key[task].keys(), f"{task}: {found.keys() ^ key[task].keys()}"
    return found.items()


def interval(counts, totals):
    """By point."""
    draws = np.random.default_rng(0).integers(len(counts), size=(2000, len(counts)))
    low, high = np.percentile(counts[draws].sum(1) / np.maximum(totals[draws].sum(1), 1), [2.5, 97.5])
    return f"{counts.sum() / max(totals.sum(), 1):.1%} ({low:.0%} to {high:.0%})"


@app.command()
def score(folder: Path):
    key, count = read_json(folder / "key.json"), len(read_json(folder / "points.json"))
    # A missing suggestion cannot be asked, and loses its pair.
    tallies = defaultdict(lambda: np.zeros((4, count)))
    for block, codes in answers(folder, "asking", key):
        tallies[key["asking"][block]][:3, int(block.split("|")[0])] = codes.count("Y"), codes.count("I"), len(codes)
    for pair, better in answers(folder, "pairs", key):
        (name,) = filter(None, key["pairs"][pair])
        tallies[name][3, int(pair[:-1])] = better == "=" or key["pairs"][pair]["AB".index(better)] == name
    print("| system | could be asked | invent a fact | first as good as the host's | CPU seconds |")
    for name, (asked, invented, given, wins) in sorted(tallies.items()):
        seconds = np.median([row["seconds"] for row in read_json(folder / "systems" / f"{name}.json")])
        ones = np.ones(count)
        cells = (interval(asked, WANTED * ones), interval(invented, given), interval(wins, ones), f"{seconds:.1f}")
        print(f"| {name} | {' | '.join(cells)} |")
    met = defaultdict(list)
    for item, letters in answers(folder, "kinds", key):
        met[key["kinds"][item]].append(KINDS[key["kinds"][item]] in letters)
    for kind, outcomes in met.items():
        print(f"{kind}: met by {sum(outcomes)} of {len(outcomes)}")


if __name__ == "__main__":
    app()
