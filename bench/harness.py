"""What benchmark suites share: building variants, timing them fairly, and printing ratios."""
import math
import os
import re
import shlex
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Mapping, Sequence

ROOT = Path(__file__).resolve().parent.parent
OUTPUT = ROOT / "build" / "bench"
PAGELANE_CC = ROOT / "build" / "bin" / "pagelane-cc"
CLANG = "clang-22"
NUMBER = re.compile(r"\d+(?:\.\d+)?(?:e[-+]\d+)?")

Command = Sequence[str | Path]


@dataclass
class Variant:
    """One way to run a benchmark. All variants of a benchmark print the same standard output."""

    name: str
    command: Command
    environment: Mapping[str, str] = field(default_factory=dict)


def execute(command: Command,
            environment: Mapping[str, str] | None = None) -> subprocess.CompletedProcess[str]:
    """Runs a command. Its failure ends the suite."""
    done = subprocess.run(
        command, env={**os.environ, **(environment or {})}, capture_output=True, text=True
    )
    if done.returncode:
        sys.exit(f"{shlex.join(map(str, command))} failed ({done.returncode}):\n{done.stderr}")
    return done


def run(command: Command, environment: Mapping[str, str] | None = None) -> str:
    """Gives the standard output of a command."""
    return execute(command, environment).stdout


def build(name: str, compiler: str | Path, *arguments: str | Path) -> Path:
    """Compiles and links a program under build/bench/."""
    program = OUTPUT / name
    program.parent.mkdir(parents=True, exist_ok=True)
    run([compiler, *arguments, "-o", program])
    return program


def agree(left: str, right: str, tolerance: float) -> bool:
    """Whether two outputs are the same, but for a relative `tolerance` in their numbers."""
    if not tolerance:
        return left == right
    numbers = zip(NUMBER.findall(left), NUMBER.findall(right))
    return NUMBER.split(left) == NUMBER.split(right) and all(
        math.isclose(float(ours), float(theirs), rel_tol=tolerance) for ours, theirs in numbers)


def measure(variants: Sequence[Variant], repeats: int = 5, *, self_timed: bool = False,
            tolerance: float = 0) -> dict[str, float]:
    """Gives each variant's best time. They take turns, so that drift affects all alike.

    That is the wall time, unless programs are `self_timed`: their standard error then starts with
    the seconds that count.
    """
    best = {variant.name: float("inf") for variant in variants}
    expected = None
    for _ in range(repeats):
        for variant in variants:
            start = time.perf_counter()
            done = execute(variant.command, variant.environment)
            seconds = float(done.stderr.split()[0]) if self_timed else time.perf_counter() - start
            best[variant.name] = min(best[variant.name], seconds)
            expected = done.stdout if expected is None else expected
            if not agree(done.stdout, expected, tolerance):
                sys.exit(f"{variant.name} prints {done.stdout!r}, "
                         f"but {variants[0].name} {expected!r}")
    return best


def print_table(title: str, rows: Sequence[Sequence[str]]) -> None:
    """The first row is the heading."""
    widths = [max(map(len, column)) for column in zip(*rows)]
    print(f"\n{title}")
    for first, *rest in rows:
        print(first.ljust(widths[0]), *map(str.rjust, rest, widths[1:]), sep="  ")


def print_ratios(title: str, times: Mapping[str, Mapping[str, float]], ours: str) -> None:
    """Shows how many times faster than each peer `ours` is, from times[benchmark][variant]."""
    names = list(next(iter(times.values())))
    peers = [name for name in names if name != ours]
    ratios = {peer: [row[peer] / row[ours] for row in times.values()] for peer in peers}
    rows = [["", *(f"{name} (s)" for name in names), *(f"{peer} / {ours}" for peer in peers)]]
    for index, (benchmark, row) in enumerate(times.items()):
        seconds = [f"{row[name]:.3f}" for name in names]
        rows.append([benchmark, *seconds, *(f"{ratios[peer][index]:.2f}" for peer in peers)])
    means = [f"{statistics.geometric_mean(ratios[peer]):.2f}" for peer in peers]
    print_table(title, [*rows, ["geometric mean", *[""] * len(names), *means]])
