"""How much perplexity falls when a generator may also copy from the whole text of a dialog's retrieved articles.

    python -m benchmarks.copying_from_articles WORKSPACE GENERATOR

Its probabilities are mixed with the articles' rare words, bigrams and trigrams, in shares fitted on dev. Two controls
stand beside the causal articles: another dialog's, and the oracle's, which may include the interview's own story.
"""

import argparse
from collections import Counter, defaultdict

import numpy as np
import torch

from mediadialog.corpus.store import read_episodes
from mediadialog.generation.dialogs import make_dialogs
from mediadialog.generation.generator import Generator
from mediadialog.retrieval.documents import Documents
from mediadialog.retrieval.links import read_candidates, read_links
from mediadialog.statistics.bootstrap import cluster_totals, estimate, resampled
from mediadialog.training.devices import autocast, device
from mediadialog.training.pretrained import tokenize
from mediadialog.workspace.paths import Workspace

ORDERS = 3
RARE_SHARE = 0.05  # a rare word is in fewer articles than this


@torch.inference_mode()
def target_tokens(generator, dialogs):
    """For each scored token: its episode, the n-gram that it ends, and the model's probability."""
    encoded, rows = generator.encoder.encode(dialogs), []
    for sequence, episode in {target.sequence: target.episode for target in encoded.targets}.items():
        batch = encoded.sequences.batch([sequence], device())
        with autocast(generator.config.precision):
            places, losses = generator.model.scored_tokens(batch)
        ids, chances = batch.tokens["ids"].tolist(), (-losses).exp().tolist()
        rows += [(episode, ids[p + 1 - ORDERS : p + 1], c) for p, c in zip(places.tolist(), chances, strict=True)]
    return rows


def followers(articles, common):
    """For each context of up to two tokens, what follows it."""
    counts = defaultdict(Counter)
    for ids in articles:
        counts[()].update(token for token in ids if token not in common)
        for size in range(1, ORDERS):
            for *context, token in zip(*(ids[start:] for start in range(size + 1)), strict=False):
                counts[tuple(context)][token] += 1
    return {context: (found, found.total()) for context, found in counts.items() if found}


def components(rows, tables):
    """[tokens, 1 + ORDERS] probabilities, and how many orders have seen each token's context."""
    chances, seen = np.zeros((len(rows), 1 + ORDERS)), np.zeros(len(rows), int)
    for number, (episode, (*history, token), own) in enumerate(rows):
        chances[number, 0] = own
        for size in range(ORDERS):
            if found := tables[episode].get(tuple(history[len(history) - size :])):
                chances[number, 1 + size], seen[number] = found[0][token] / found[1], 1 + size
    return chances, seen


def mixed(dev, test):
    """Test probabilities, with one set of shares for each number of orders, fitted on dev by EM."""
    result = test[0][:, 0].copy()
    for orders in set(dev[1]) - {0}:
        chances, shares = dev[0][dev[1] == orders], np.full(1 + ORDERS, 1 / (1 + ORDERS))
        for _ in range(200):
            shares = (chances * shares / (chances @ shares)[:, None]).mean(axis=0)
        result[test[1] == orders] = test[0][test[1] == orders] @ shares
    return result


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workspace")
    parser.add_argument("generator")
    parser.add_argument("--articles", type=int, default=10, help="how many of each dialog's candidates")
    given = parser.parse_args()
    workspace = Workspace.find(given.workspace)
    data, generator = workspace.data, Generator.load(workspace.model("generators", given.generator))
    links = read_links(data / generator.config.links).by_episode
    texts = [text for _, block in Documents(data / "index" / "documents.parquet").blocks() for text in block]
    articles = tokenize(generator.encoder.tokenizer, texts)
    holding = Counter(token for ids in articles for token in set(ids))
    common = {token for token, count in holding.items() if count >= RARE_SHARE * len(articles)}
    dev, test = (
        target_tokens(generator, make_dialogs(read_episodes(data / "split", split=split), links, generator.config))
        for split in ("dev", "test")
    )
    episodes = sorted({row[0] for row in dev + test})
    causal, oracle = (
        {
            e: followers([articles[c.document] for c in candidates.get(e, [])[: given.articles]], common)
            for e in episodes
        }
        for candidates in (read_candidates(data / "retrieved"), read_candidates(data / "retrieved-oracle"))
    )
    unrelated = {episode: causal[episodes[number - len(episodes) // 2]] for number, episode in enumerate(episodes)}
    print(f"{sum(map(bool, causal.values()))} of {len(episodes)} held-out dialogs have causal articles.")
    for name, chosen in (("causal", causal), ("unrelated", unrelated), ("oracle", oracle)):
        gains = np.log([row[2] for row in test] / mixed(components(dev, chosen), components(test, chosen)))
        totals = resampled(cluster_totals([row[0] for row in test], {"change": gains, "tokens": np.ones(len(test))}))
        change = estimate(100 * np.expm1(totals["change"] / totals["tokens"]))
        print(f"{name}: test perplexity changes by {change.value:.1f}% ({change.low:.1f} to {change.high:.1f}).")


if __name__ == "__main__":
    main()
