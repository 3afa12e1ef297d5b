"""Loading a stored corpus with its counts and patterns, against ConvoKit."""

from collections import Counter
from functools import partial
from itertools import pairwise

from benchmarks.harness import Comparison, command, timed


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

    from mediadialog.corpus.questions import INTERROGATIVE
    from mediadialog.corpus.sentences import SENTENCE_BREAK

    sentence, interrogative = re.compile(SENTENCE_BREAK), re.compile(INTERROGATIVE)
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


def _agreement(ours, theirs):
    gap = max(abs(count / theirs[2][pattern] - 1) for pattern, count in ours[2].items() if count)
    turns, words = (f"{ours[place]:,} and {theirs[place]:,}" for place in (0, 1))
    return f"{turns} turns; {words} distinct words; patterns within {gap:.1%}"


def counting(inputs):
    for scale in inputs.scales:
        folder = inputs.workspace(scale, through="parse")
        command("mediadialog", "convert", "data/parsed", "--to=convokit", "-o", "convokit", cwd=folder)
        ours, theirs = partial(our_counts, folder / "data" / "parsed"), partial(convokit_counts, folder / "convokit")
        yield Comparison(f"Counts and patterns, {scale:.0%} of full size", "s", ours, {"ConvoKit": theirs}, _agreement)
