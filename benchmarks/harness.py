"""Running each side of a comparison in a process of its own, and printing the rows."""

import multiprocessing
import resource
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any


@dataclass
class Result:
    """`output` is what the sides are checked against each other on."""

    items: float = 1
    seconds: float = 0
    output: Any = None
    megabytes: float = 0

    @property
    def rate(self):
        return self.items / self.seconds


@dataclass
class Comparison:
    title: str
    unit: str
    ours: Callable[[], Result] | Result
    rivals: dict[str, Callable[[], Result] | Result] = field(default_factory=dict)
    agreement: Callable[[Any, Any], str] | None = None


@contextmanager
def timed(items=1):
    result, start = Result(items), time.perf_counter()
    yield result
    if (torch := sys.modules.get("torch")) and torch.cuda.is_available():
        torch.cuda.synchronize()
    result.seconds = time.perf_counter() - start


def _with_memory(side):
    result = side()
    peak = max(resource.getrusage(who).ru_maxrss for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    result.megabytes = peak / (2**20 if sys.platform == "darwin" else 2**10)
    return result


def isolated(side):
    if isinstance(side, Result):  # measured already
        return side
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_with_memory, side).result()


def _figure(result, unit):
    speed = f"{result.seconds:.2f} s" if unit == "s" else f"{result.rate:,.1f} {unit}/s"
    return f"{speed}, {result.megabytes:,.0f} MB"


def report(comparison):
    """Prints a row of a Markdown table for each rival, so the strongest is the one with the lowest ratio."""
    ours = isolated(comparison.ours)
    if not comparison.rivals:
        print(f"| {comparison.title} | {_figure(ours, comparison.unit)} | | | | |", flush=True)
    for name, side in comparison.rivals.items():
        rival = isolated(side)
        agreement = comparison.agreement(ours.output, rival.output) if comparison.agreement else ""
        cells = (
            comparison.title,
            _figure(ours, comparison.unit),
            name,
            _figure(rival, comparison.unit),
            f"{ours.rate / rival.rate:.2f}x",
            agreement,
        )
        print(f"| {' | '.join(cells)} |", flush=True)
