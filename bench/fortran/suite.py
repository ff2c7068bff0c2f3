"""Fortran nests on one core of the host, beside their C twins, flang and gfortran.

Usage: python3 -m bench.fortran.suite [KERNEL...]
"""
import statistics
import sys
import time
from functools import cache
from pathlib import Path
from typing import Sequence

from bench import harness
from bench.nests import suite as nests

HERE = Path(__file__).parent
KERNELS = ("product", "syrk", "cholesky", "lu", "solve", "min-plus", "distances", "matvec",
           "transpose", "wave", "fir")
OURS, TWIN = "pagelane-fc", "C twin"
COMPILERS: dict[str, str | Path] = {
    "flang": "flang-22", "gfortran": "gfortran", OURS: harness.ROOT / "build" / "bin" / OURS}
UNFUSED = "-ffp-contract=off"


@cache
def compiled(compiler: str, source: str, *flags: str) -> Path:
    name = f"fortran/{compiler}/{source}{''.join(flags)}.o"
    return harness.build(name, COMPILERS[compiler], *nests.FLAGS, *flags, "-c", HERE / source,
                         f"-J{(harness.OUTPUT / name).parent}")


def program_for(kernel: str, compiler: str, *flags: str) -> Path:
    objects = [compiled(compiler, "driver.f90"), compiled(compiler, "kernels.f90", *flags),
               compiled(compiler, "run.F90", f"-DKERNEL='{kernel}'")]
    return harness.build(f"fortran/{compiler}/{kernel}{''.join(flags)}", COMPILERS[compiler],
                         *objects, nests.driver())


def check_bits(kernel: str, size: str) -> None:
    """Where no operations are fused, flang, Pagelane and the twin must agree."""
    twin = harness.build(f"fortran/{kernel}-twin", harness.CLANG, "-O2", UNFUSED,
                         *nests.source_of(kernel), nests.driver(), "-lm")
    variants = [harness.Variant(name, [program_for(kernel, name, UNFUSED), size])
                for name in ("flang", OURS)]
    harness.measure([harness.Variant(TWIN, [twin, size]), *variants], 1)


def times_of(kernel: str) -> dict[str, float]:
    size = str(nests.SIZES[kernel])
    check_bits(kernel, size)
    programs = {name: program_for(kernel, name) for name in COMPILERS}
    programs[TWIN] = nests.program_for(kernel, nests.OURS)
    times = {name: float("inf") for name in programs}
    for trial in range(9):
        for name in programs if trial < 2 else (OURS, TWIN):
            variant = harness.Variant(name, [programs[name], size])
            times[name] = min(times[name], harness.measure([variant], 1, self_timed=True)[name])
    return times


def compile_seconds(compiler: str) -> float:
    start = time.perf_counter()
    compiled.__wrapped__(compiler, "kernels.f90")
    return time.perf_counter() - start


def main(kernels: Sequence[str]) -> None:
    if not set(kernels) <= set(KERNELS):
        sys.exit(f"{__doc__}\nKERNEL is one of: {' '.join(KERNELS)}")
    rows = [["Kernel", "Size", *COMPILERS, TWIN, "Twin / Fortran", "Best peer / Pagelane"]]
    ratios = []
    for kernel in kernels or KERNELS:
        times = times_of(kernel)
        ratios.append((times[TWIN] / times[OURS],
                       min(times["flang"], times["gfortran"]) / times[OURS]))
        rows.append([kernel, f"{nests.SIZES[kernel]:,}",
                     *(f"{seconds * 1e3:.1f}" for seconds in times.values()),
                     *(f"{ratio:.2f}" for ratio in ratios[-1])])
    means = [f"{statistics.geometric_mean(column):.2f}" for column in zip(*ratios)]
    nests.print_markdown("Milliseconds on one core",
                         [*rows, ["Geometric mean", *[""] * (len(COMPILERS) + 2), *means]])
    seconds = [f"{min(compile_seconds(name) for _ in range(2)):.2f}" for name in COMPILERS]
    nests.print_markdown("Seconds to compile the kernels", [list(COMPILERS), seconds])


if __name__ == "__main__":
    main(sys.argv[1:])
