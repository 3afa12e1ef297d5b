"""Running each side of a comparison in a process of its own, and printing the rows."""

import multiprocessing
import resource
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from mediadialog.workspace.processes import scripts_folder


@dataclass
class Result:
    """`output` is what the sides are checked against each other on."""

    items: float = 1
    seconds: float = 0
    output: Any = None
    megabytes: float | None = None

    @property
    def rate(self):
        return self.items / self.seconds

    def cell(self, unit="s"):
        speed = f"{self.seconds:,.{3 if self.seconds < 0.1 else 2}f} s" if unit == "s" else f"{self.rate:,.1f} {unit}/s"
        return f"{speed}, {self.megabytes:,.0f} MB"


Side = Callable[[], Result] | Result


@dataclass
class Comparison:
    """A row for each rival. The strongest is the one with the lowest ratio."""

    title: str
    unit: str
    ours: Side
    rivals: dict[str, Side]
    agreement: Callable[[Any, Any], str] = field(default=lambda ours, theirs: "")

    columns = ("work", "ours", "rival", "theirs", "ratio", "agreement")

    def rows(self):
        ours = isolated(self.ours)
        for name, side in self.rivals.items():
            rival = isolated(side)
            ratio, agreement = f"{ours.rate / rival.rate:.2f}x", self.agreement(ours.output, rival.output)
            yield self.title, ours.cell(self.unit), name, rival.cell(self.unit), ratio, agreement


@dataclass
class Timing:
    """One row with no rival, and a cell for each size of input."""

    title: str
    sizes: dict[str, Side | None]

    @property
    def columns(self):
        return ("work", *self.sizes)

    def rows(self):
        yield self.title, *(isolated(side).cell() if side else "" for side in self.sizes.values())


def print_tables(measurements):
    """As Markdown, each row as soon as it is known."""
    columns = None
    for measurement in measurements:
        if measurement.columns != columns:
            columns = measurement.columns
            print(f"\n| {' | '.join(columns)} |\n|{' --- |' * len(columns)}")
        for row in measurement.rows():
            print(f"| {' | '.join(row)} |", flush=True)


@contextmanager
def timed(items=1):
    result, start = Result(items), time.perf_counter()
    yield result
    if (torch := sys.modules.get("torch")) and torch.cuda.is_available():
        torch.cuda.synchronize()
    result.seconds = time.perf_counter() - start


def command(program, *arguments, cwd=None, env=None):
    """Start-up included. The output is its standard error."""
    with timed() as result:
        done = subprocess.run(
            [scripts_folder() / program, *arguments], cwd=cwd, env=env, capture_output=True, text=True, check=False
        )
    if done.returncode:
        raise RuntimeError(f"{program} {arguments} failed: {done.stderr[-2000:]}")
    result.output = done.stderr
    return result


def median_of(count, side):
    return sorted((side() for _ in range(count)), key=lambda result: result.seconds)[count // 2]


def isolated(side):
    if isinstance(side, Result):  # measured already
        return side
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_with_memory, side).result()


def _with_memory(side):
    """The peak of this process, or of the largest that it started."""
    result = side() or Result()
    peak = max(resource.getrusage(who).ru_maxrss for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    result.megabytes = result.megabytes or peak / (2**20 if sys.platform == "darwin" else 2**10)
    return result
