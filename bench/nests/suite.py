"""Plain loop nests on one core of the host: speed, small sizes, and compile time.

Usage: python3 -m bench.nests.suite [large] [small] [compile] [KERNEL...]

The tables are in Markdown. Measuring all kernels at their large sizes redraws the manual's chart.
"""
import statistics
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import product
from pathlib import Path
from typing import Callable, Iterable, Sequence

from bench import chart, harness

KERNELS = harness.ROOT / "bench" / "kernels"
CHART = harness.ROOT / "docs" / "images" / "nests.svg"

SIZES = {
    "product": 600, "update": 700, "product-rows": 600, "product-structs": 650, "syrk": 750,
    "distances": 1400, "min-plus": 600, "cholesky": 1100, "lu": 1100, "solve": 700, "contract": 24,
    "mode": 110, "layer": 150, "blur": 2000, "fir": 4000000, "matvec": 2500, "vecmat": 2500,
    "columns": 2500, "prefix": 3000, "transpose": 2000, "permute": 200, "align": 3000,
    "rod": 1000000, "wave": 1200, "plate": 1200, "diffuse": 150, "relax": 700,
}
# Which of a product's sizes are small, as skinny.c takes them.
SKINNY = {"few-rows": 1, "few-columns": 2, "few-terms": 4, "many-terms": 3, "many-columns": 5,
          "many-rows": 6}
SMALL_SIZES = (4, 5, 7, 8, 13, 16, 23, 32, 47, 64, 97, 128, 211)
SUMMARIES: dict[str, Callable[[Sequence[float]], float]] = {
    "Least": min, "Median": statistics.median, "Geometric mean": statistics.geometric_mean}
TRIAL_SECONDS, MOST_CALLS = 5e-6, 32

FLAGS = ("-O3", "-march=native")
POLLY = (harness.CLANG, "-mllvm", "-polly")
OURS = "Pagelane"
COMPILERS: dict[str, harness.Command] = {
    "clang": (harness.CLANG,), "gcc": ("gcc",), "Polly": POLLY,
    "Polly, stripmine": (*POLLY, "-mllvm", "-polly-vectorizer=stripmine"),
    OURS: (harness.PAGELANE_CC,),
}
PEERS = [name for name in COMPILERS if name != OURS]
ORDINARY = ("support", "passes/nest", "runtime/model")


def source_of(kernel: str) -> harness.Command:
    if kernel in SKINNY:
        return KERNELS / "skinny.c", f"-DTHIN={SKINNY[kernel]}"
    return (KERNELS / f"{kernel}.c",)


@cache
def driver() -> Path:
    return harness.build("nests/driver.o", harness.CLANG, "-O2", "-c", KERNELS / "driver.c")


@cache
def program_for(kernel: str, compiler: str) -> Path:
    """Peers' programs are kept between runs, since Polly needs minutes for them."""
    name = f"nests/{kernel}-{compiler.replace(', ', '-')}"
    program, inputs = harness.OUTPUT / name, [Path(source_of(kernel)[0]), *KERNELS.glob("driver.*")]
    if compiler != OURS and program.exists() and all(
            file.stat().st_mtime < program.stat().st_mtime for file in inputs):
        return program
    return harness.build(name, *COMPILERS[compiler], *FLAGS, *source_of(kernel), driver(), "-lm")


def build_all(kernels: Iterable[str], compilers: Iterable[str]) -> None:
    driver()
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda pair: program_for(*pair), product(kernels, compilers)))


def measure(kernel: str, compilers: Iterable[str], repeats: int,
            *arguments: int) -> dict[str, float]:
    """The compilers that are measured together must give the same bits."""
    return harness.measure(
        [harness.Variant(name, [program_for(kernel, name), *map(str, arguments)])
         for name in compilers], repeats, self_timed=True)


def print_markdown(title: str, rows: Sequence[Sequence[str]]) -> None:
    heading, *body = ("| " + " | ".join([*row, *[""] * (len(rows[0]) - len(row))]) + " |"
                      for row in rows)
    print(f"\n{title}\n", heading, "|---" + "|--:" * (len(rows[0]) - 1) + "|", *body, sep="\n")


def large_times(kernel: str) -> dict[str, float]:
    """Other peers may round differently. Only one that comes near the best runs again."""
    size = SIZES[kernel]
    times = measure(kernel, ["clang", OURS], 1, size)
    for peer in PEERS[1:]:
        times |= measure(kernel, [peer], 1, size)
    best = min(times[peer] for peer in PEERS)
    for name in (name for name, seconds in times.items() if name == OURS or seconds < 1.3 * best):
        times[name] = min(times[name], measure(kernel, [name], 2, size)[name])
    return times


def report_large(kernels: Sequence[str]) -> None:
    kernels = [kernel for kernel in kernels if kernel in SIZES]
    if not kernels:
        return
    build_all(kernels, COMPILERS)
    rows, gains = [["Kernel", "Size", *COMPILERS, "Best peer / Pagelane"]], {}
    for kernel in kernels:
        times = large_times(kernel)
        gains[kernel] = min(times[peer] for peer in PEERS) / times[OURS]
        rows.append([kernel, f"{SIZES[kernel]:,}",
                     *(f"{times[name] * 1e3:.1f}" for name in COMPILERS), f"{gains[kernel]:.2f}"])
    mean = statistics.geometric_mean(gains.values())
    print_markdown("Milliseconds on one core",
                   [*rows, ["Geometric mean", *[""] * (len(COMPILERS) + 1), f"{mean:.2f}"]])
    if gains.keys() == SIZES.keys():
        ranked = dict(sorted(gains.items(), key=lambda item: -item[1]))
        CHART.write_text(chart.bars("Speed over the fastest of clang, gcc and Polly, on one core",
                                    {**ranked, "geometric mean": mean}))


def small_gain(kernel: str, size: int) -> float:
    once = measure(kernel, ["clang"], 1, size, 1)["clang"]
    calls = min(MOST_CALLS, int(TRIAL_SECONDS / once) + 1)
    times = measure(kernel, ["clang", OURS], 3, size, calls)
    if 0.03 < abs(times["clang"] / times[OURS] - 1) < 0.5:  # where noise could decide
        again = measure(kernel, ["clang", OURS], 8, size, calls)
        times = {name: min(times[name], again[name]) for name in times}
    return times["clang"] / times[OURS]


def report_small(kernels: Sequence[str]) -> None:
    build_all(kernels, ["clang", OURS])
    rows = [["Kernel", *map(str, SMALL_SIZES)]]
    by_size: list[list[float]] = [[] for _ in SMALL_SIZES]
    for kernel in kernels:
        limit = SIZES[kernel] // 2 if kernel in SIZES else max(SMALL_SIZES) // 8
        gains = [small_gain(kernel, size) for size in SMALL_SIZES if size <= limit]
        for column, gain in zip(by_size, gains):
            column.append(gain)
        rows.append([kernel, *(f"{gain:.2f}" for gain in gains)])
    for name, summary in SUMMARIES.items():
        rows.append([name, *(f"{summary(column):.2f}" for column in by_size if column)])
    print_markdown("Speed over clang's, by size", rows)


def compile_seconds(source: harness.Command, repeats: int) -> tuple[float, float]:
    """Clang's and ours."""
    best = {name: float("inf") for name in ("clang", OURS)}
    for _, name in product(range(repeats), best):
        start = time.perf_counter()
        harness.build("nests/timed.o", *COMPILERS[name], *FLAGS, "-c", *source)
        best[name] = min(best[name], time.perf_counter() - start)
    return best["clang"], best[OURS]


def joined_kernels() -> Path:
    """One file of all kernels, without the code that runs them."""
    file = harness.OUTPUT / "nests" / "joined.c"
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text("".join((KERNELS / f"{name}.c").read_text().partition("void run(")[0]
                            for name in SIZES))
    return file


def report_compile(kernels: Sequence[str]) -> None:
    includes = (f"-I{harness.ROOT}", f"-I{harness.ROOT}/runtime/include", "-D_GNU_SOURCE",
                "-I/usr/lib/llvm-22/include", "-I/usr/lib/llvm-22/include/polly",
                '-DPAGELANE_VERSION=""')
    groups = {"One kernel each": {name: source_of(name) for name in kernels if name in SIZES}}
    if set(kernels) >= SIZES.keys():
        groups["All kernels in one"] = {"joined": (joined_kernels(), f"-I{KERNELS}")}
        groups["Ordinary code"] = {
            str(file.relative_to(harness.ROOT)): (file, *includes)
            for folder in ORDINARY for file in sorted((harness.ROOT / folder).glob("*.c"))}
    rows = [["Files", "Number", "clang (s)", "Pagelane (s)", "Ratio", "Worst file"]]
    for group, sources in groups.items():
        if not sources:
            continue
        times = {name: compile_seconds(source, 2) for name, source in sources.items()}
        clang, ours = map(sum, zip(*times.values()))
        worst = max(pair[1] / pair[0] for pair in times.values())
        rows.append([group, str(len(times)), f"{clang:.2f}", f"{ours:.2f}", f"{ours / clang:.2f}",
                     f"{worst:.2f}"])
    print_markdown("Compile time", rows)


def main(words: Sequence[str]) -> None:
    parts = {"large": report_large, "small": report_small, "compile": report_compile}
    known = [*SIZES, *SKINNY]
    if not set(words) <= {*parts, *known}:
        sys.exit(f"{__doc__}\nKERNEL is one of: {' '.join(known)}")
    for part in [word for word in words if word in parts] or parts:
        parts[part]([word for word in words if word in known] or known)


if __name__ == "__main__":
    main(sys.argv[1:])
