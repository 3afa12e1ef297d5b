"""The generators' part of the report."""

import math
from collections.abc import Container, Mapping
from dataclasses import dataclass
from functools import cached_property

from mediadialog.evaluation.likelihood import best_row
from mediadialog.evaluation.results import Results
from mediadialog.reporting.plots import Plot, dot_plot, line_plot
from mediadialog.statistics.bootstrap import Estimate, estimate

_EXAMPLES = 6


@dataclass(frozen=True)
class GeneratorSection:
    results: Mapping[str, Results]

    @cached_property
    def estimates(self) -> dict[str, dict[str, Estimate]]:
        return {name: results.estimates() for name, results in self.results.items()}

    @cached_property
    def gold(self) -> dict[str, Estimate]:
        return next(iter(self.results.values())).gold_estimates()

    @cached_property
    def best(self) -> str:
        """By dev bits per byte, among the causal rows if there are any."""
        names = [name for name in self.results if not self._is_oracle(name)] or self.results
        return best_row({name: self.results[name].folder for name in names})

    def label(self, name: str) -> str:
        return f"{name} (oracle)" if self._is_oracle(name) else name

    def _is_oracle(self, name: str) -> bool:
        return name in self.results and self.results[name].summary["protocol"] == "oracle"

    def named_in(self, published: Container[str]) -> list[str]:
        return [name for name in self.results if name.removesuffix("-oracle") in published]

    def change(self, name: str, reference: str, metric: str = "bits_per_byte") -> Estimate:
        """In percent, with both rows resampled over the same dialogs."""
        return estimate(100 * (self.results[name].draws[metric] / self.results[reference].draws[metric] - 1))

    def figures(self) -> dict[str, object]:
        rows = {
            name: {"protocol": self.results[name].summary["protocol"]} | flat_figures(estimates)
            for name, estimates in self.estimates.items()
        }
        return {"generators": rows, "gold": flat_figures(self.gold)}

    def likelihood_plot(self) -> Plot:
        rows = {self.label(name): estimates["bits_per_byte"] for name, estimates in self.estimates.items()}
        return dot_plot("bits-per-byte", {"": rows}, "Test bits per byte (lower is better)")

    def curves_plot(self) -> Plot | None:
        lines = {
            self.label(name): [(point["epoch"], math.exp(point["dev_loss"])) for point in curve]
            for name, results in self.results.items()
            if (curve := results.summary["training"]["curve"])
        }
        return line_plot("learning-curves", lines, "Epoch", "Dev perplexity") if lines else None

    def examples(self) -> list[dict[str, object]]:
        """The first target of each of some dialogs, chosen without looking at any reply."""
        replies = {
            name: {(r["episode"], r["turn"]): r for r in results.replies()} for name, results in self.results.items()
        }
        firsts: dict[str, tuple[str, int]] = {}
        for key in next(iter(replies.values())):
            firsts.setdefault(key[0], key)
        return [
            {
                **next(iter(replies.values()))[key],
                "grounding": next((rows[key]["grounding"] for rows in replies.values() if rows[key]["grounding"]), []),
                "replies": {self.label(name): rows[key]["reply"] for name, rows in replies.items()},
            }
            for key in list(firsts.values())[:_EXAMPLES]
        ]


def flat_figures(estimates: Mapping[str, Estimate]) -> dict[str, object]:
    """Each value under its own name, as `dvc metrics` wants it, and the intervals apart."""
    return {name: found.value for name, found in estimates.items()} | {
        "intervals": {name: [found.low, found.high] for name, found in estimates.items()}
    }
