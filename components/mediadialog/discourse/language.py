"""Whether speech is in English, the only language that the shipped labeller reads."""

import re
from pathlib import Path

# Common in English speech and rare in other languages' (which rules out a, in, is, we, was, will, do, me, to, of ...).
_WORDS = (
    "the and you that it this what with have are they be not but there how why who when where which your our their "
    "about would could should can did does were been from think know because very just like yes yeah thank thanks "
    "if she his said going get don't it's that's i'm"
)
_WORD = rf"(?i)\b(?:{'|'.join(_WORDS.split())})\b"
# English has one of these in about every 20 bytes. Under _LEAST_BYTES, finding none proves nothing.
_BYTES_A_WORD, _LEAST_BYTES, _LEEWAY = 80, 100, 2
_TURNS_READ, _CHARACTERS_READ = 200, 300


def is_english(text: str) -> bool:
    return _is_enough(len(re.findall(_WORD, text, re.ASCII)), len(text.encode(errors="ignore")))


def foreign_episodes(corpus: Path) -> list[str]:
    import polars as pl  # `label` runs without it, as in a bare GPU image

    from mediadialog.workspace.frames import scan_frame

    text = pl.col("text").str.head(_CHARACTERS_READ)
    words = text.str.count_matches(_WORD.replace(r"\b", r"(?-u:\b)"))  # ASCII boundaries are far quicker
    openings = scan_frame(corpus / "turns.parquet").filter(pl.col("turn") < _TURNS_READ)
    counts = openings.group_by("episode").agg(words=words.sum(), size=text.str.len_bytes().sum())
    return sorted(episode for episode, *found in counts.collect(engine="streaming").rows() if not _is_enough(*found))


def _is_enough(words: int, size: int) -> bool:
    return size < _LEAST_BYTES or (words > 0 and (words + _LEEWAY) * _BYTES_A_WORD >= size)
