"""Train, dev and test: by a hash of the episode's id, by the corpus's own split, or by date."""

import datetime
import hashlib
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import TypedDict

from mediadialog.corpus.config import SplitConfig
from mediadialog.corpus.records import SPLITS, Episode, Split
from mediadialog.corpus.store import read_episodes, write_episodes
from mediadialog.corpus.targets import inner_host_turns, target_turns, targets_by_paragraph
from mediadialog.workspace.errors import InputError
from mediadialog.workspace.outputs import write_json


class SplitSummary(TypedDict):
    """Each split's episodes, turns, targets, targets_by_paragraph and station_business; and the episodes left out."""

    train: Mapping[str, int]
    dev: Mapping[str, int]
    test: Mapping[str, int]
    left_out: Mapping[str, int]


def stable_fraction(*parts: object) -> float:
    """A number in [0, 1) that depends on nothing but `parts`."""
    digest = hashlib.blake2b(":".join(map(str, parts)).encode(), digest_size=8).digest()
    return (int.from_bytes(digest) >> 11) / 2**53


def hashed_split(episode: str, *, dev: float, test: float, seed: object) -> Split:
    fraction = stable_fraction(seed, episode)
    return "test" if fraction < test else "dev" if fraction < test + dev else "train"


def assign_split(episode: str, date: datetime.date | None, released: Split | None, config: SplitConfig) -> Split | None:
    """Depends on this episode alone, so adding others moves nothing. None for an undated one, by date."""
    if config.method == "date":
        if not (date and config.dev_from and config.test_from):
            return None
        return "test" if date >= config.test_from else "dev" if date >= config.dev_from else "train"
    if config.method == "auto" and released:
        return released
    return hashed_split(episode, dev=config.dev, test=config.test, seed=config.seed)


def split_corpus(source: Path, folder: Path, config: SplitConfig) -> SplitSummary:
    """Stores the dialogs that models use, and returns their counts."""
    left_out: Counter[str] = Counter()
    counts = {split: Counter[str]() for split in SPLITS}

    def usable() -> Iterator[Episode]:
        for episode in read_episodes(source):
            split = assign_split(episode.id, episode.date, episode.split, config)
            if reason := _why_unusable(episode, split, config):
                left_out[reason] += 1
            else:
                yield replace(episode, split=split)

    def counted(dialogs: Iterator[Episode]) -> Iterator[Episode]:
        for dialog in dialogs:
            assert dialog.split
            targets, by_paragraph = len(target_turns(dialog.turns)), targets_by_paragraph(dialog.turns)
            counts[dialog.split].update(
                episodes=1,
                turns=len(dialog.turns),
                targets=targets,
                targets_by_paragraph=by_paragraph,
                station_business=len(inner_host_turns(dialog.turns)) - targets,
            )
            yield dialog

    dialogs = usable()
    if config.limit:
        ranked = sorted(dialogs, key=lambda dialog: stable_fraction("limit", dialog.id))
        left_out["over split.limit"] = max(0, len(ranked) - config.limit)
        dialogs = iter(ranked[: config.limit])
    write_episodes(folder, counted(dialogs))
    if empty := [split for split in SPLITS if not counts[split]]:
        reasons = ", ".join(f"{reason}: {count}" for reason, count in left_out.items()) or "none"
        raise InputError(
            f"No dialog falls in {' or '.join(empty)} (usable: {sum(c['episodes'] for c in counts.values())}; "
            f"left out: {reasons}). Add transcripts, or change split.dev, split.test, split.seed or "
            "split.multi_party. `mediadialog analyze` works on any number."
        )
    summary = SplitSummary(train=counts["train"], dev=counts["dev"], test=counts["test"], left_out=+left_out)
    write_json(folder / "summary.json", summary)
    return summary


def _why_unusable(episode: Episode, split: Split | None, config: SplitConfig) -> str | None:
    if split is None:
        return "undated"
    # Dev and test stay two-party, so that models trained with and without the setting compare.
    if not episode.two_party and not (config.multi_party and split == "train"):
        return "not two-party"
    if config.without and (kind := next((t.kind for t in episode.turns if t.kind in config.without), None)):
        return f"has a {kind}"
    return None if target_turns(episode.turns) else "too short to hold a target"
