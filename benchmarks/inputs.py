"""The benchmarks' inputs: the given data as it is, and recombined to INTERVIEW's size."""

import csv
import datetime
import random
from dataclasses import dataclass
from pathlib import Path

from mediadialog.corpus.ledger import Ledger
from mediadialog.corpus.readers.articles import read_articles
from mediadialog.corpus.reading import Reading
from mediadialog.corpus.sentences import split_sentences

FULL_EPISODES, FULL_ROWS, FULL_WORDS = 105_848, 3_199_858, 126_700_000


@dataclass(frozen=True)
class Inputs:
    transcripts: list[Path]
    articles: list[Path]
    scratch: Path
    base: str
    labeller: Path | None
    steps: int
    tokens_per_step: int
    scales: list[float]

    def episodes(self):
        return list(Reading().episodes(self.transcripts))

    def two_party(self):
        episodes = [episode for episode in self.episodes() if episode.two_party]
        return random.Random(0).sample(episodes, len(episodes))

    def dated_articles(self):
        return [article for article in read_articles(self.articles, Ledger()) if article.date and article.title]

    def release(self, scale):
        """A corpus in the Kaggle layout with `scale` times INTERVIEW's episodes, rows and words."""
        folder = self.scratch / f"release-{scale}"
        if not folder.exists():
            draft = self.scratch / "draft"
            draft.mkdir(parents=True, exist_ok=True)
            _recombine(self.episodes(), round(FULL_EPISODES * scale), draft)
            draft.rename(folder)
        return folder


def _recombine(episodes, count, folder):
    """Each episode borrows a real one's speakers, and fills its rows with real sentences from all over the corpus."""
    draw, sentences = random.Random(0), {True: [], False: []}
    for turn in (turn for episode in episodes for turn in episode.turns):
        sentences[turn.role == "host"] += split_sentences(turn.text)
    words_a_sentence = sum(len(s.split()) for pool in sentences.values() for s in pool) / sum(
        map(len, sentences.values())
    )
    sentences_a_row = FULL_WORDS / FULL_ROWS / words_a_sentence
    paragraphs = sum(turn.lines for episode in episodes for turn in episode.turns) / len(episodes)
    kept = FULL_ROWS / FULL_EPISODES / paragraphs
    with (
        (folder / "episodes.csv").open("w", newline="") as headings,
        (folder / "utterances.csv").open("w", newline="") as rows,
    ):
        headings, rows = csv.writer(headings), csv.writer(rows)
        headings.writerow(["id", "program", "title", "episode_date"])
        rows.writerow(["episode", "episode_order", "speaker", "utterance"])
        for number in draw.sample(range(count), count):
            model = draw.choice(episodes)
            headings.writerow(
                [
                    number,
                    model.program,
                    model.title,
                    datetime.date(1999, 1, 8) + datetime.timedelta(draw.randrange(7500)),
                ]
            )
            speakers = [turn for turn in model.turns for _ in range(turn.lines)]
            for order in range(max(4, round(len(speakers) * kept))):
                turn = speakers[order % len(speakers)]
                text = " ".join(
                    draw.choices(
                        sentences[turn.role == "host"], k=max(1, round(draw.uniform(0.3, 1.7) * sentences_a_row))
                    )
                )
                rows.writerow([number, order, turn.speaker.upper() + ", HOST" * (turn.role == "host"), text])
