"""The links that generators read, which need not be those that retrieval found."""

from collections.abc import Mapping
from datetime import date
from pathlib import Path
from statistics import median
from typing import NamedTuple

from mediadialog.generation.config import GeneratorConfig
from mediadialog.reporting.rows import describe_links
from mediadialog.retrieval.links import read_links


class LinksRead(NamedTuple):
    """`retrieved_share` is of the links that retrieval, under the same protocol, would also have given."""

    rows: list[str]
    description: str
    dialogs: int
    median_age: float | None
    retrieved_share: float | None


def links_read(
    data: Path, configs: Mapping[str, GeneratorConfig], dates: Mapping[str, date | None]
) -> dict[str, LinksRead]:
    found = {}
    for source in dict.fromkeys(config.links for config in configs.values() if (data / config.links).is_dir()):
        by_episode, summary = read_links(data / source)
        retrieved = read_links(data / ("retrieved-oracle" if summary["protocol"] == "oracle" else "retrieved"))
        ages, shared = [], []
        for episode, links in by_episode.items():
            theirs = {link.id for link in retrieved.by_episode.get(episode, ())}
            shared += [link.id in theirs for link in links]
            if day := dates.get(episode):
                ages += [(day - date.fromisoformat(link.date)).days for link in links if link.date]
        found[source] = LinksRead(
            rows=[name for name, config in configs.items() if config.links == source],
            description=describe_links(source),
            dialogs=len(by_episode),
            median_age=median(ages) if ages else None,
            retrieved_share=sum(shared) / len(shared) if shared else None,
        )
    return found
