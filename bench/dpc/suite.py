"""The DPC examples beside their C twins: speed, threads, memory and compile time.

Arguments name the examples to run, as in `python3 -m bench.dpc.suite heat matmul`.
"""
import os
import statistics
import sys
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Sequence

from bench import harness
from bench.harness import Variant

EXAMPLES = harness.ROOT / "examples" / "dpc"
FLAGS = ["-O3", "-march=native", "-fno-math-errno"]
THREADS = len(os.sched_getaffinity(0))
TOLERANCE = 1e-4  # compilers fuse multiplications differently, and OpenMP sums in any order
REPEATS = 3
HUGE_SIZE = 2**31 + 1000


@dataclass
class Example:
    small: tuple[int, ...]  # arguments that keep the data in the second-level caches
    large: tuple[int, ...]  # beyond all caches, where a run of that size is short enough
    allowed_bytes: int = 0  # of the large run's members, and a spare of those that need one
    is_compute_bound: bool = False


APPLICATIONS = {
    "heat": Example((256, 10000), (6000, 20), 6000**2 * (8 + 8)),
    "water": Example((256, 5000), (6000, 20), 6000**2 * (12 + 4)),
    "gauss": Example((500,), (3000,), 3000 * 3001 * 8),
    "nbody": Example((1000, 200), (20000, 1), is_compute_bound=True),
    "sieve": Example((500000,), (3000000,), is_compute_bound=True),
    "montecarlo": Example((10000, 500), (10000000, 4), 10000000 * 8, is_compute_bound=True),
    "ranking": Example((20000, 400), (8000000, 1), 8000000 * (24 + 16)),
    "spmv": Example((5000, 4000), (3000000, 30), 3000000 * (12 * 12 + 16)),
    "mandelbrot": Example((500, 2000), (5000, 200), 5000 * 3750 * 4, is_compute_bound=True),
}
# These two run on one core, beside plain C.
KERNELS = {"daxpy": {"1,024": [1024, 2000000], "30 million": [30000000, 10]},
           "matmul": {"512": [3]}}


@cache
def build_dpc(name: str) -> Path:
    return harness.build(f"dpc/{name}", harness.PAGELANE_CC, *FLAGS,
                         EXAMPLES / f"{name}.dpc", "-lm")


@cache
def build_twin(name: str, compiler: str, *flags: str) -> Path:
    return harness.build(f"dpc/{name}-{compiler}", compiler, *FLAGS, *flags,
                         EXAMPLES / f"{name}.c", "-lm")


def variant(label: str, program: Path, arguments: Sequence[int], threads: int) -> Variant:
    # Unbound, a twin's threads may share one core for much of a short run.
    binding = {"OMP_PROC_BIND": "spread"} if label in ("clang", "gcc") else {}
    return Variant(label, [program, *map(str, arguments)],
                   {"OMP_NUM_THREADS": str(threads), **binding})


def measure(variants: Sequence[Variant]) -> dict[str, float]:
    return harness.measure(variants, REPEATS, self_timed=True, tolerance=TOLERANCE)


def compare_kernels(names: Sequence[str]) -> None:
    times = {f"{name} {size}": measure([
        variant("DPC", build_dpc(name), arguments, 1),
        variant("C", build_twin(name, harness.CLANG), arguments, 1)])
        for name in names for size, arguments in KERNELS[name].items()}
    harness.print_ratios("On one core, beside C under clang", times, "DPC")


def compare_with_openmp(names: Sequence[str]) -> None:
    rows, ratios = [["", "DPC (s)", "clang (s)", "gcc (s)", "better / DPC"]], []
    for name in names:
        programs = {"DPC": build_dpc(name), "clang": build_twin(name, harness.CLANG, "-fopenmp"),
                    "gcc": build_twin(name, "gcc", "-fopenmp")}
        for arguments in APPLICATIONS[name].small, APPLICATIONS[name].large:
            times = measure([variant(label, program, arguments, THREADS)
                             for label, program in programs.items()])
            ratios.append(min(times["clang"], times["gcc"]) / times["DPC"])
            rows.append([" ".join(map(str, [name, *arguments])),
                         *(f"{seconds:.4f}" for seconds in times.values()), f"{ratios[-1]:.2f}"])
    rows.append(["geometric mean", "", "", "", f"{statistics.geometric_mean(ratios):.2f}"])
    harness.print_table(f"On {THREADS} threads, beside C with OpenMP", rows)


def compare_threads(names: Sequence[str]) -> None:
    times = {name: measure([variant("two", build_dpc(name), APPLICATIONS[name].large, 2),
                            variant("one", build_dpc(name), APPLICATIONS[name].large, 1)])
             for name in names if APPLICATIONS[name].is_compute_bound}
    if times and THREADS > 1:
        harness.print_ratios("Two threads beside one", times, "two")


def memory_row(name: str, command: harness.Command, allowed_bytes: int) -> tuple[str, list[str]]:
    """Gives a command's output, and its row of the table."""
    done = harness.execute(["time", "--format=%M", *command])
    peak = int(done.stderr.split()[-1]) * 1024
    return done.stdout, [name, f"{peak / 1e6:.0f}", f"{allowed_bytes / 1e6:.0f}",
                         f"{peak / allowed_bytes:.2f}"]


def huge_row() -> list[str]:
    program = harness.build("dpc/huge", harness.PAGELANE_CC, *FLAGS,
                            Path(__file__).with_name("huge.dpc"))
    output, row = memory_row(f"{HUGE_SIZE:,} VPs", [program, str(HUGE_SIZE)], 2 * HUGE_SIZE)
    if output != f"2 {HUGE_SIZE - 2}\n":
        sys.exit(f"{program} prints {output!r}")
    return row


def compare_memory(names: Sequence[str], with_huge: bool) -> None:
    rows = [memory_row(name, [build_dpc(name), *map(str, example.large)], example.allowed_bytes)[1]
            for name, example in APPLICATIONS.items() if name in names and example.allowed_bytes]
    rows += [huge_row()] if with_huge else []
    if rows:
        heading = ["", "peak (MB)", "members and spares (MB)", "ratio"]
        harness.print_table("Peak memory", [heading, *rows])


def compare_compile_time(names: Sequence[str]) -> None:
    flags: harness.Command = [*FLAGS, "-c", "-o", harness.OUTPUT / "dpc" / "timed.o"]
    times = {name: harness.measure([
        Variant("clang", [harness.CLANG, *flags, EXAMPLES / f"{name}.c"]),
        Variant("DPC", [harness.PAGELANE_CC, *flags, EXAMPLES / f"{name}.dpc"])], REPEATS)
        for name in names}
    harness.print_ratios("Compile time, beside the twin's", times, "clang")


def main(arguments: Sequence[str]) -> None:
    known = [*KERNELS, *APPLICATIONS, "huge"]
    if not set(arguments) <= set(known):
        sys.exit(f"Name any of: {' '.join(known)}")
    chosen = arguments or known
    kernels = [name for name in KERNELS if name in chosen]
    applications = [name for name in APPLICATIONS if name in chosen]
    if kernels:
        compare_kernels(kernels)
    if applications:
        compare_with_openmp(applications)
    compare_threads(applications)
    compare_memory(applications, "huge" in chosen)
    if kernels or applications:
        compare_compile_time(kernels + applications)


if __name__ == "__main__":
    main(sys.argv[1:])
