"""Runs a command for its time and peak memory, and prints Markdown tables."""

import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SCEV = ROOT / "target/release/scev"

Command = Sequence[str | Path]


@dataclass(frozen=True)
class Cost:
    """Seconds on the clock and of the processor, and the peak resident size in MiB."""

    wall: float
    cpu: float
    memory: float


def measure(command: Command, statuses: Sequence[int] = (0,)) -> Cost:
    """Runs `command` with its output discarded. Raises CalledProcessError if it ends with another status."""
    # A child of Python starts with Python's own peak memory, so GNU time stands in between.
    with tempfile.NamedTemporaryFile("r") as report:
        timed = ["time", "--quiet", "--format=%M", f"--output={report.name}", *command]
        start = time.perf_counter()
        with subprocess.Popen(timed, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as child:
            _, status, usage = os.wait4(child.pid, 0)
        wall = time.perf_counter() - start
        if os.waitstatus_to_exitcode(status) not in statuses:
            raise subprocess.CalledProcessError(os.waitstatus_to_exitcode(status), list(map(str, command)))
        return Cost(wall, usage.ru_utime + usage.ru_stime, int(report.read()) / 1024)


def median(costs: Sequence[Cost]) -> Cost:
    return Cost(
        statistics.median(cost.wall for cost in costs),
        statistics.median(cost.cpu for cost in costs),
        statistics.median(cost.memory for cost in costs),
    )


def side_by_side(commands: Sequence[Command], runs: int, statuses: Sequence[int] = (0,)) -> list[Cost]:
    """Each command's median cost. They take turns, so that a busy moment slows them all."""
    rounds = [[measure(command, statuses) for command in commands] for _ in range(runs)]
    return [median(costs) for costs in zip(*rounds)]


def print_row(cells: Iterable[str]) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def print_head(cells: Sequence[str]) -> None:
    """Starts a table in which each column but the first is aligned to the right."""
    print()
    print_row(cells)
    print_row(["---"] + ["---:"] * (len(cells) - 1))
