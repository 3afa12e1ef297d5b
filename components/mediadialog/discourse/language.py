"""Whether speech is in English, the only language that the shipped labeller reads."""

from pathlib import Path

import polars as pl

from mediadialog.discourse.turn_frame import scan_turns

# Common in English speech and rare in other languages' (which rules out a, in, is, we, was, will, do, me, to, of ...).
_WORDS = (
    "the and you that it this what with have are they be not but there how why who when where which your our their "
    "about would could should can did does were been from think know because very just like yes yeah thank thanks "
    "if she his said going get don't it's that's i'm"
)
_WORD = rf"(?i)(?-u:\b)(?:{'|'.join(_WORDS.split())})(?-u:\b)"
# English has one of these in about every 20 bytes. Under _LEAST_BYTES, finding none proves nothing.
_BYTES_A_WORD, _LEAST_BYTES = 80, 100
_TURNS_READ, _CHARACTERS_READ = 200, 300


def _reads_as_english(text: pl.Expr) -> pl.Expr:
    size = text.str.len_bytes().sum()
    return (size < _LEAST_BYTES) | (text.str.count_matches(_WORD).sum() * _BYTES_A_WORD >= size)


def is_english(text: str) -> bool:
    return pl.select(_reads_as_english(pl.lit(text.encode(errors="ignore").decode()))).item()


def foreign_episodes(corpus: Path) -> list[str]:
    openings = scan_turns(corpus).filter(pl.col("turn") < _TURNS_READ)
    verdicts = openings.group_by("episode").agg(english=_reads_as_english(pl.col("text").str.head(_CHARACTERS_READ)))
    return sorted(verdicts.filter(~pl.col("english")).collect(engine="streaming")["episode"])
