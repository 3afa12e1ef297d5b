"""The stages before training at INTERVIEW's size, counts against ConvoKit, and start-up times."""

import subprocess
from collections import Counter
from functools import partial
from itertools import pairwise

from benchmarks.harness import Comparison, Result, isolated, timed
from mediadialog.workspace.outputs import remove
from mediadialog.workspace.processes import scripts_folder


def command(*arguments, cwd=None, repeats=1):
    """The best of some runs, start-up included."""
    results = []
    for _ in range(repeats):
        with timed() as result:
            subprocess.run([scripts_folder() / arguments[0], *arguments[1:]], cwd=cwd, check=True, capture_output=True)
        results.append(result)
    return min(results, key=lambda result: result.seconds)


def _workspace(inputs, scale):
    import mediadialog

    folder = inputs.scratch / f"workspace-{scale}"
    remove(folder)
    mediadialog.init(folder, transcripts=[inputs.release(scale)])
    command("mediadialog", "stage", "scrape", "transcripts", cwd=folder)
    return Result()


def stages(inputs):
    for scale in inputs.scales:
        isolated(partial(_workspace, inputs, scale))
        folder = inputs.scratch / f"workspace-{scale}"
        for stage in ("parse", "validate", "split", "index", "retrieve"):
            yield Comparison(
                f"`{stage}` at {scale:g} of full size", "s", partial(command, "mediadialog", "stage", stage, cwd=folder)
            )
        yield Comparison(
            f"`analyze --no-types` at {scale:g}",
            "s",
            partial(command, "mediadialog", "analyze", "--no-types", "data/valid", cwd=folder),
        )


def our_counts(folder):
    import mediadialog

    analyze = mediadialog.analyze
    with timed() as result:
        analysis = analyze(folder, types=False)
    result.output = (
        analysis.totals["turns"],
        analysis.totals["vocabulary"],
        {row["pattern"]: row["count"] for row in analysis.patterns},
    )
    return result


def convokit_counts(folder):
    import re

    from convokit import Corpus

    from mediadialog.corpus.questions import INTERROGATIVE_WORD
    from mediadialog.corpus.sentences import SENTENCE_BREAK

    sentence, interrogative = re.compile(SENTENCE_BREAK), re.compile(INTERROGATIVE_WORD)
    counts, patterns, tokens = Counter(), Counter(), {role: set() for role in ("host", "guest", "other")}
    with timed() as result:
        for conversation in Corpus(filename=str(folder)).iter_conversations():
            turns = [(u.meta["role"], u.text, "?" in u.text) for u in conversation.iter_utterances()]
            for role, text, asks in turns:
                words = text.split(" ")
                tokens[role].update(words)
                counts[role, "turns"] += 1
                counts[role, "words"] += len(words)
                counts[role, "sentences"] += 1 + len(sentence.findall(text))
                counts[role, "questions"] += asks
                counts[role, "interrogatives"] += asks and bool(interrogative.search(text))
            for (first, second), (_, third) in pairwise(pairwise(turns)):
                if (first[0], second[0], third[0]) == ("host", "guest", "host"):
                    patterns["-".join("AQ"[turn[2]] for turn in (first, second, third))] += 1
        vocabulary = {
            word for own in tokens.values() for token in own for word in re.findall(r"\w+(?:['’]\w+)*", token.lower())
        }
    result.output = (sum(counts[role, "turns"] for role in tokens), len(vocabulary), dict(patterns))
    return result


def convokit(inputs):
    scale = min(inputs.scales)
    isolated(partial(_workspace, inputs, scale))
    folder = inputs.scratch / f"workspace-{scale}"
    command("mediadialog", "stage", "parse", cwd=folder)
    command("mediadialog", "convert", "data/parsed", "--to=convokit", "-o", "convokit", cwd=folder)

    def agreement(ours, theirs):
        gap = max(abs(count / theirs[2][pattern] - 1) for pattern, count in ours[2].items() if count)
        turns, words = (f"{ours[place]:,} and {theirs[place]:,}" for place in (0, 1))
        return f"{turns} turns; {words} distinct words; patterns within {gap:.1%}"

    rivals = {"ConvoKit": partial(convokit_counts, folder / "convokit")}
    return [
        Comparison(
            f"Counts and patterns at {scale:g} of full size",
            "s",
            partial(our_counts, folder / "data" / "parsed"),
            rivals,
            agreement,
        )
    ]


def start_up(inputs):
    longest = max(inputs.two_party(), key=lambda episode: len(episode.turns))
    inputs.scratch.mkdir(parents=True, exist_ok=True)
    (file := inputs.scratch / "interview.txt").write_text(
        "\n".join(f"{turn.speaker}: {turn.text}" for turn in longest.turns)
    )
    commands = {"--help": [], "convert": [file], "check": [file], "analyze --no-types": [file]}
    return [
        Comparison(f"`mediadialog {name}`", "s", partial(command, "mediadialog", *name.split(), *more, repeats=3))
        for name, more in commands.items()
    ]
