"""Large corpora made of real sentences. Lengths and vocabulary stay real, and no text is a copy of another."""

import csv
import datetime
import random
from statistics import fmean

from mediadialog.corpus.sentences import split_sentences
from mediadialog.ingest.writers import write_json_lines

FULL_EPISODES, FULL_ROWS, FULL_WORDS = 105_848, 3_199_858, 126_700_000
_FIRST_DAY, _DAYS = datetime.date(1999, 1, 8), 7500


def _day(draw):
    return _FIRST_DAY + datetime.timedelta(draw.randrange(_DAYS))


def write_release(episodes, scale, folder):
    """Each episode borrows a real one's speakers, and fills its rows with sentences from all over the corpus."""
    draw, count, sentences = random.Random(0), round(FULL_EPISODES * scale), {True: [], False: []}
    for turn in (turn for episode in episodes for turn in episode.turns):
        sentences[turn.role == "host"] += split_sentences(turn.text)
    sentences_a_row = FULL_WORDS / FULL_ROWS / fmean(len(s.split()) for pool in sentences.values() for s in pool)
    kept = FULL_ROWS / FULL_EPISODES / fmean(sum(turn.lines for turn in episode.turns) for episode in episodes)
    folder.mkdir()
    with (
        (folder / "episodes.csv").open("w", newline="") as headings,
        (folder / "utterances.csv").open("w", newline="") as rows,
    ):
        headings, rows = csv.writer(headings), csv.writer(rows)
        headings.writerow(["id", "program", "title", "episode_date"])
        rows.writerow(["episode", "episode_order", "speaker", "utterance"])
        for number in draw.sample(range(count), count):
            model = draw.choice(episodes)
            headings.writerow([number, model.program, model.title, _day(draw)])
            speakers = [turn for turn in model.turns for _ in range(turn.lines)]
            for order in range(max(4, round(len(speakers) * kept))):
                turn, size = speakers[order % len(speakers)], max(1, round(draw.uniform(0.3, 1.7) * sentences_a_row))
                text = " ".join(draw.choices(sentences[turn.role == "host"], k=size))
                rows.writerow([number, order, turn.speaker.upper() + ", HOST" * (turn.role == "host"), text])


def write_articles(articles, scale, folder):
    """One for each episode, since the paper gives no count. Each has a real one's headline and length."""
    draw, bodies = random.Random(0), [split_sentences(article.text) for article in articles]
    sentences = [sentence for body in bodies for sentence in body]
    models = draw.choices(list(zip(articles, bodies, strict=True)), k=round(FULL_EPISODES * scale))
    records = (
        {"title": article.title, "date": _day(draw), "text": " ".join(draw.choices(sentences, k=len(body)))}
        for article, body in models
    )
    folder.mkdir()
    with (folder / "articles.jsonl").open("w", encoding="utf-8") as stream:
        write_json_lines(records, stream)
