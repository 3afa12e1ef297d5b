"""The generators' part of the report."""

import math
from collections.abc import Container, Mapping
from dataclasses import dataclass
from functools import cached_property

import pyarrow as pa

from mediadialog.evaluation.likelihood import LIKELIHOOD, overall
from mediadialog.evaluation.results import Results
from mediadialog.generation.config import GeneratorConfig
from mediadialog.reporting.plots import Plot, change_plot, line_plot
from mediadialog.reporting.programmes import Programme, compare_by_programme
from mediadialog.statistics.bootstrap import Estimate
from mediadialog.statistics.paired import Change, paired_change
from mediadialog.workspace.tables import read_table

_EXAMPLES = 6
_LEADING = 3
_PLOTTED = 7


@dataclass(frozen=True)
class GeneratorSection:
    """`configs` has every row of params.yaml, and `results` those that have run. `programmes` is by episode."""

    configs: Mapping[str, GeneratorConfig]
    results: Mapping[str, Results]
    programmes: Mapping[str, str]

    @cached_property
    def estimates(self) -> dict[str, dict[str, Estimate]]:
        return {name: results.estimates() for name, results in self.results.items()}

    @cached_property
    def gold(self) -> dict[str, Estimate]:
        return next(iter(self.results.values())).gold_estimates() if self.results else {}

    @cached_property
    def ranked(self) -> list[str]:
        """By dev bits per byte, and without the oracle rows if there are others."""
        names = [name for name in self.results if not self._is_oracle(name)] or list(self.results)
        return sorted(names, key=lambda name: overall("bits_per_byte", self.scores(name, "dev")))

    @property
    def best(self) -> str:
        return self.ranked[0]

    @property
    def leading(self) -> list[str]:
        return self.ranked[:_LEADING]

    @property
    def reference(self) -> str:
        """The first untuned row, or else the first."""
        return min(self.results, key=lambda name: self.configs[name].epochs > 0)

    @property
    def hardly_asks(self) -> bool:
        rate, hosts = (found["question_rate"].value or 0 for found in (self.estimates[self.best], self.gold))
        return rate < hosts / 2

    def label(self, name: str) -> str:
        marks = {"own-story": " (leak)", "unrelated": " (control)"}
        links = self.configs[name].links if name in self.configs else "none"
        return name + marks.get(links, " (oracle)" if self._is_oracle(name) and "oracle" not in name else "")

    def _is_oracle(self, name: str) -> bool:
        return name in self.results and self.results[name].summary["protocol"] == "oracle"

    def named_in(self, published: Container[str]) -> list[str]:
        return [name for name in self.results if name.removesuffix("-oracle") in published]

    def scores(self, name: str, part: str = "test") -> pa.Table:
        table = read_table(self.results[name].folder / f"{part}_scores.parquet")
        return table.select(["episode", "loss", "tokens", "bytes"])

    def metric_for(self, *names: str) -> str:
        """Perplexities compare only within one tokenizer."""
        return "perplexity" if len({self.configs[name].base for name in names}) == 1 else "bits_per_byte"

    def change(self, name: str, reference: str, metric: str, parts: tuple[str, str] = ("test", "test")) -> Change:
        return paired_change(self.scores(reference, parts[1]), self.scores(name, parts[0]), LIKELIHOOD[metric])

    def ungrounded_twin(self, name: str) -> str | None:
        """The row that is the same but for its documents. Labels change nothing unless another setting reads them."""
        apart = {"links", "labels", "grounding", "grounding_tokens"}
        same = self.configs[name].model_dump(exclude=apart)
        bare = (other for other in self.results if self.configs[other].links == "none" and other != name)
        return next((other for other in bare if self.configs[other].model_dump(exclude=apart) == same), None)

    @cached_property
    def by_programme(self) -> dict[str, Programme]:
        others = {name: self.scores(name) for name in self.leading if name != self.reference}
        metric = self.metric_for(self.reference, *others)
        return compare_by_programme(self.scores(self.reference), others, metric, self.programmes)

    def figures(self) -> dict[str, object]:
        rows = {
            name: {"protocol": self.results[name].summary["protocol"]} | flat_figures(estimates)
            for name, estimates in self.estimates.items()
        }
        return {"best": self.best if rows else None, "generators": rows, "gold": flat_figures(self.gold)}

    def changes_plot(self) -> Plot | None:
        if not (names := [name for name in self.ranked if name != self.reference][:_PLOTTED]):
            return None
        metric = self.metric_for(self.reference, *names)
        changes = {self.label(name): self.change(name, self.reference, metric).percent for name in names}
        return change_plot("changes", changes, f"Change in test {metric.replace('_', ' ')}, %")

    def curves_plot(self) -> Plot | None:
        """One epoch of every row makes no curve."""
        lines = {}
        for name in self.ranked[:_PLOTTED]:
            if len(curve := self.results[name].summary["training"]["curve"]) > 1:
                lines[self.label(name)] = [(point["epoch"], math.exp(point["dev_loss"])) for point in curve]
        return line_plot("learning-curves", lines, "Epoch", "Dev perplexity") if lines else None

    def examples(self) -> list[dict[str, object]]:
        """The first target of each of some dialogs, chosen without looking at any reply, with each row's turn."""
        turns: dict[tuple[str, int], dict[str, object]] = {}
        for name, results in self.results.items():
            for written in results.replies():
                turns.setdefault((written["episode"], written["turn"]), {})[name] = written
        firsts: dict[str, dict[str, object]] = {}
        for (episode, _), by_row in turns.items():
            firsts.setdefault(episode, by_row)
        return list(firsts.values())[:_EXAMPLES]


def flat_figures(estimates: Mapping[str, Estimate]) -> dict[str, object]:
    """Each value under its own name, as `dvc metrics` wants it, and the intervals apart."""
    return {name: found.value for name, found in estimates.items()} | {
        "intervals": {name: [found.low, found.high] for name, found in estimates.items()}
    }
