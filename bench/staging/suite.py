"""What automatic staging gains on the model of scima.

Usage: python3 -m bench.staging.suite [KERNEL...]
"""
import math
import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Callable, Sequence

from bench import harness, modelled
from bench.modelled import KERNELS, Build

PLACED = Path(__file__).with_name("placed")
ONCHIP_WORDS = 48 * 1024 // 8
BUS_BYTES = 4  # in a cycle

SIZES = {
    "product": 211, "update": 203, "product-rows": 173, "product-structs": 229, "syrk": 251,
    "cholesky": 397, "lu": 283, "solve": 219, "matvec": 1013, "vecmat": 1109, "fir": 200003,
    "blur": 517, "layer": 53, "contract": 15, "mode": 53, "rod": 50021, "wave": 301, "relax": 349,
    "diffuse": 71, "transpose": 1103, "permute": 107, "axpy": 500009, "triad": 500009,
    "dot": 500009, "field": 100003, "spmv": 9001, "lookup": 500009, "histogram": 500009,
}
# Sizes, and the least words of traffic at a size.
BOUNDS: dict[str, tuple[Sequence[int], Callable[[int], float]]] = {
    "product": ((400, 613), lambda n: 2 * n**3 / math.sqrt(ONCHIP_WORDS)),
    "syrk": ((401,), lambda n: n**3 / math.sqrt(2 * ONCHIP_WORDS)),
    "cholesky": ((601,), lambda n: n**3 / (3 * math.sqrt(2 * ONCHIP_WORDS))),
}
STREAM_BYTES = {"axpy": 24, "triad": 24, "dot": 16}  # that each iteration must move

POLLY = ("-mllvm", "-polly")
UNTILED = ("-mllvm", "-polly-tiling=false", "-mllvm", "-polly-pattern-matching-based-opts=false")
BUILDS = {build.name: build for build in (
    Build("staged", "scima"),
    Build("cache", "scima-cache", ("--stage=off",)),
    Build("Polly", "scima-cache", ("--stage=off", *POLLY)),
    Build("unstaged", "scima", ("--stage=off",)),
    Build("placed", "scima", ("--stage=directives",), PLACED),
)}
PEERS = ("cache", "Polly", "unstaged")


def count(kernel: str, build: str, size: int = 0) -> modelled.Counts:
    return modelled.count(kernel, BUILDS[build], size or SIZES[kernel])


def polly_tiles(kernel: str) -> bool:
    """Whether Polly's code changes when it is told not to tile."""
    command: harness.Command = [harness.PAGELANE_CC, *BUILDS["Polly"].flags, "-S", "-o-",
                                KERNELS / f"{kernel}.c"]
    return harness.run(command) != harness.run([*command, *UNTILED])


def compile_seconds(kernel: str) -> float:
    """Of the whole file, which has one nest."""
    start = time.perf_counter()
    harness.build("staging/timed.o", harness.PAGELANE_CC, *BUILDS["staged"].flags, "-c",
                  KERNELS / f"{kernel}.c")
    return time.perf_counter() - start


def gains_of(kernel: str) -> list[float]:
    ours, peers = count(kernel, "staged"), [count(kernel, peer) for peer in PEERS]
    return [*(peer.stalls / ours.stalls for peer in peers),
            *(peer.cycles / ours.cycles for peer in peers)]


def show_gains(kernels: Sequence[str]) -> None:
    for build in BUILDS.values():
        modelled.driver_for(build.machine)
    with ThreadPoolExecutor(2) as pool:
        gains, tiled = list(pool.map(gains_of, kernels)), list(pool.map(polly_tiles, kernels))
    rows = [["", "cycles", "stalls", *(f"{what}: {peer}" for what in ("stalls", "cycles")
                                       for peer in PEERS), "Polly tiles", "compile (s)"]]
    for kernel, row, is_tiled in zip(kernels, gains, tiled):
        ours = count(kernel, "staged")
        rows.append([kernel, str(ours.cycles), str(ours.stalls), *(f"{gain:.2f}" for gain in row),
                     "yes" if is_tiled else "no", f"{compile_seconds(kernel):.2f}"])
    where_tiled = [row for row, is_tiled in zip(gains, tiled) if is_tiled]
    summaries: list[tuple[str, Callable[[Sequence[float]], float], list[list[float]]]] = [
        ("geometric mean", statistics.geometric_mean, gains),
        ("  where Polly tiles", statistics.geometric_mean, where_tiled), ("least", min, gains)]
    rows += [[name, "", "", *(f"{summary(column):.2f}" for column in zip(*table)), "", ""]
             for name, summary, table in summaries if table]
    harness.print_table("Staged on scima, with the same bits as plain clang. Ratios are a peer's "
                        "count over ours; cache and Polly run on scima-cache", rows)


def show(title: str, heading: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    if rows:
        harness.print_table(title, [["", *heading], *rows])


def show_traffic(kernels: Sequence[str]) -> None:
    rows = []
    for kernel in filter(BOUNDS.__contains__, kernels):
        sizes, bound = BOUNDS[kernel]
        for size in sizes:
            words = count(kernel, "staged", size).offchip_bytes // 8
            rows.append([kernel, str(size), str(words), f"{words / bound(size):.2f}"])
    show("Off-chip traffic", ["N", "words", "over the lower bound"], rows)


def show_streams(kernels: Sequence[str]) -> None:
    def share(kernel: str) -> float:
        return STREAM_BYTES[kernel] * SIZES[kernel] / BUS_BYTES / count(kernel, "staged").cycles

    show("Pure streams", ["bus busy with useful bytes"],
         [[kernel, f"{share(kernel):.1%}"] for kernel in kernels if kernel in STREAM_BYTES])


def show_placed(kernels: Sequence[str]) -> None:
    rows = []
    for kernel in kernels:
        if (PLACED / f"{kernel}.c").exists():
            ours, theirs = count(kernel, "staged").cycles, count(kernel, "placed").cycles
            rows.append([kernel, str(ours), str(theirs), f"{ours / theirs:.3f}"])
    show("Cycles beside directives placed by hand", ["staged", "by hand", "ratio"], rows)


if __name__ == "__main__":
    chosen = modelled.chosen_kernels(SIZES)
    for part in (show_gains, show_traffic, show_streams, show_placed):
        part(chosen)
