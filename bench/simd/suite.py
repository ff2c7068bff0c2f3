"""`omp simd` loops on one core, beside the fastest of clang, gcc and ISPC.

Arguments name the kernels to run, as in `python3 -m bench.simd.suite escape hash`.
"""
import math
import shutil
import statistics
import sys
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Sequence

from bench import harness

HERE = Path(__file__).parent
KERNELS = ["escape", "newton", "collatz", "march", "forces", "binomial", "search", "hash", "sort",
           "edges", "noise", "stencil", "bounce"]
IN_DPC = ["escape", "collatz", "hash"]
FLAGS = ["-O3", "-fopenmp-simd", "-fno-math-errno"]
SCALAR = ["-O2", "-fno-math-errno", "-fno-vectorize", "-fno-slp-vectorize"]
SECONDS = 0.006  # for each kernel in each round
ROUNDS = 7
TOLERANCE = 1e-3  # peers fuse other multiplications, which moves some exits from loops


@dataclass
class Target:
    flags: list[str]
    ispc_targets: list[str]


@dataclass
class Result:
    seconds: float
    bits: str
    total: float


Results = dict[str, dict[str, Result]]  # by program, then by kernel
AVX2 = Target(["-march=x86-64-v3", "-mtune=native"], ["avx2-i32x8", "avx2-i32x16", "avx2-i8x32"])
AVX512 = Target(["-march=native"], ["avx512skx-i32x16", "avx512skx-i16x32", "avx512skx-i8x64"])


@cache
def find_ispc() -> Path:
    if found := shutil.which("ispc"):
        return Path(found)
    prefix = harness.ROOT / "build" / "ispc"
    if not (prefix / "bin" / "ispc").exists():
        if not shutil.which("micromamba"):
            sys.exit("This suite needs ispc on PATH, or micromamba to install it from conda-forge.")
        harness.run(["micromamba", "create", "-y", "-p", prefix, "-c", "conda-forge", "ispc"])
    return prefix / "bin" / "ispc"


@cache
def build_driver() -> Path:
    return harness.build("simd/driver.o", harness.CLANG, "-O2", "-c", HERE / "driver.c")


def link(name: str, *objects: Path) -> Path:
    """The first definition of a kernel counts."""
    return harness.build(f"simd/{name}", harness.PAGELANE_CC, build_driver(), *objects, "-lm",
                         "-Wl,--allow-multiple-definition")


def build_programs(label: str, target: Target) -> dict[str, Path]:
    c: harness.Command = [*target.flags, "-c", HERE / "kernels.c"]
    commands: dict[str, harness.Command] = {
        "ours": [harness.PAGELANE_CC, *FLAGS, *c],
        "DPC": [harness.PAGELANE_CC, *FLAGS, *target.flags, "-c", HERE / "kernels.dpc"],
        "scalar": [harness.CLANG, *SCALAR, *c],
        "clang": [harness.CLANG, *FLAGS, *c],
        "gcc": ["gcc", *FLAGS, *c],
        **{name: [find_ispc(), "-O3", "--pic", f"--target={name}", HERE / "kernels.ispc"]
           for name in target.ispc_targets}}
    objects = {name: harness.build(f"simd/{label}-{name}.o", *command)
               for name, command in commands.items()}
    return {name: link(f"{label}-{name}", path, *([objects["ours"]] if name == "DPC" else []))
            for name, path in objects.items()}


def measure(programs: dict[str, Path], kernels: Sequence[str]) -> Results:
    """Programs take turns, so that drift affects all alike."""
    results: Results = {name: {} for name in programs}
    for _ in range(ROUNDS):
        for name, program in programs.items():
            chosen = [kernel for kernel in kernels if name != "DPC" or kernel in IN_DPC]
            command: harness.Command = [program, str(0 if name == "scalar" else SECONDS), *chosen]
            for line in harness.run(command, {"OMP_NUM_THREADS": "1"}).splitlines():
                kernel, seconds, bits, total = line.split()
                result = Result(float(seconds), bits, float(total))
                if result.seconds <= results[name].get(kernel, result).seconds:
                    results[name][kernel] = result
    return results


def check_bits(results: Results) -> None:
    for name in "ours", "DPC":
        for kernel, result in results[name].items():
            if result.bits != results["scalar"][kernel].bits:
                sys.exit(f"{kernel}: the bits of {name} are not those of scalar clang")


def is_right(results: Results, name: str, kernel: str) -> bool:
    return math.isclose(results[name][kernel].total, results["scalar"][kernel].total,
                        rel_tol=TOLERANCE)


def print_results(label: str, results: Results) -> None:
    peers = [name for name in results if name not in ("ours", "DPC", "scalar")]
    rows, ratios = [["", "ours", *peers, "fastest peer / ours", "DPC / ours"]], []
    for kernel, ours in results["ours"].items():
        times = {peer: results[peer][kernel].seconds for peer in peers
                 if is_right(results, peer, kernel)}
        ratios.append(min(times.values()) / ours.seconds)
        cells = [f"{times[peer] * 1e6:.2f}" if peer in times else "wrong" for peer in peers]
        dpc = results["DPC"].get(kernel)
        rows.append([kernel, f"{ours.seconds * 1e6:.2f}", *cells,
                     f"{ratios[-1]:.2f}", f"{dpc.seconds / ours.seconds:.2f}" if dpc else ""])
    mean = f"{statistics.geometric_mean(ratios):.2f}"
    rows.append(["geometric mean", "", *[""] * len(peers), mean, ""])
    harness.print_table(f"{label}, on one core, in microseconds", rows)


def main(arguments: Sequence[str]) -> None:
    if not set(arguments) <= set(KERNELS):
        sys.exit(f"Name any of: {' '.join(KERNELS)}")
    targets = {"AVX2": AVX2}
    if "avx512bw" in Path("/proc/cpuinfo").read_text():
        targets["AVX-512"] = AVX512
    for label, target in targets.items():
        results = measure(build_programs(label, target), arguments or KERNELS)
        check_bits(results)
        print_results(label, results)


if __name__ == "__main__":
    main(sys.argv[1:])
