"""How often a served model's raw samples are of the kind requested, and how often they are when nothing is.

    python -m benchmarks.requested_kinds WORKSPACE

The workspace's own labeller is the judge. A sample that holds no question meets no request.
"""

import argparse
from dataclasses import replace

import numpy as np

from mediadialog.corpus.store import read_episodes
from mediadialog.corpus.targets import target_turns
from mediadialog.discourse.records import Exchange
from mediadialog.generation.kinds import kind_word
from mediadialog.suggestion.serving import find_served
from mediadialog.suggestion.suggester import Suggester
from mediadialog.workspace.paths import Workspace


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workspace")
    parser.add_argument("--dialogs", type=int, default=12)
    parser.add_argument("--samples", type=int, default=10)
    given = parser.parse_args()
    workspace = Workspace.find(given.workspace)
    suggester = Suggester(workspace, find_served(workspace))
    episodes = list(read_episodes(suggester.served.split, split="test"))[: given.dialogs]
    openings = [replace(episode, turns=episode.turns[: target_turns(episode.turns)[0]]) for episode in episodes]

    def outcomes(kind):
        pairs = [
            Exchange(opening.turns[-1].text, reply)
            for opening in openings
            for reply in suggester.sample(opening, suggester.links_for(opening), kind, given.samples, seed=0)
        ]
        return np.array(["?" in pair.question for pair in pairs]), suggester.labeller.label(pairs)

    def cell(asks, found, attribute, holds):
        met = found[attribute].to_numpy() == holds
        return f"{np.mean(asks & met):.0%} ({np.mean(met[asks]):.0%} of its questions)"

    unasked = outcomes(None)
    print("| kind | requested | nothing requested |\n| --- | --- | --- |")
    for attribute in suggester.labeller.card.kinds:
        for holds in (True, False):
            cells = (cell(*found, attribute, holds) for found in (outcomes({attribute: holds}), unasked))
            print(f"| {kind_word(attribute, holds)} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
