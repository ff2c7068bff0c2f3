"""Plain matrix products beside OpenBLAS, and what --parallel gains on two threads."""
import statistics
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from bench import harness
from bench.harness import Variant

HERE = Path(__file__).parent
KERNELS = HERE.parent / "kernels"
ORDERS = ["ijk", "ikj", "jik", "jki", "kij", "kji"]
# The type, the -march, the size, the rounds, and the products, or none for all.
COLUMNS: list[tuple[str, str, int, int, list[str]]] = [
    ("double", "native", 1000, 4, []),
    ("float", "native", 1000, 6, []),
    ("double", "native", 2000, 2, ORDERS),
    ("float", "native", 2000, 3, ORDERS),
    ("double", "native", 1024, 4, ["ijk", "transposed-b"]),
    ("double", "x86-64-v3", 1000, 4, ["ijk", "transposed-b"]),
]
PARALLEL_SIZES = {"product": 1800, "syrk": 2200, "lu": 2500, "cholesky": 3000}
SMALL_SIZES = [16, 32, 64, 128, 256]


def build_products(real: str, target: str, *flags: str) -> Path:
    return harness.build(f"blas/{real}-{target}{''.join(flags)}", harness.PAGELANE_CC, "-O3",
                         f"-march={target}", f"-DREAL={real}", *flags, HERE / "products.c",
                         HERE / "driver.c", "-lopenblas")


def library_settings(target: str) -> dict[str, str]:
    """OpenBLAS takes a CPU that is newer than itself for an old one, so this names the kernels."""
    is_wide = target == "native" and "avx512bw" in Path("/proc/cpuinfo").read_text()
    return {"OPENBLAS_NUM_THREADS": "1", "OPENBLAS_CORETYPE": "SkylakeX" if is_wide else "Haswell"}


def time_products(command: harness.Command, target: str) -> dict[str, tuple[float, float]]:
    """Our seconds and the library's, by product."""
    output = harness.run(command, {**library_settings(target), "OMP_NUM_THREADS": "2"})
    return {name: (float(ours), float(theirs))
            for name, ours, theirs in map(str.split, output.splitlines())}


def compare_with_library(programs: dict[tuple[str, str], Path]) -> None:
    columns = []
    for real, target, size, rounds, names in COLUMNS:
        times = time_products([programs[real, target], str(size), str(rounds), *names], target)
        columns.append({name: f"{2e-9 * size**3 / ours:.0f} {theirs / ours:4.0%}"
                        for name, (ours, theirs) in times.items()})
    rows = [["", *(f"{real} {size}" for real, _, size, _, _ in COLUMNS)],
            ["", *(target for _, target, _, _, _ in COLUMNS)]]
    rows += [[name, *(column.get(name, "") for column in columns)] for name in columns[0]]
    harness.print_table("GFLOP/s on one thread, and the share of OpenBLAS's", rows)


def build_kernel(name: str, *flags: str) -> Path:
    return harness.build(f"blas/{name}{''.join(flags)}", harness.PAGELANE_CC, "-O3",
                         "-march=native", *flags, KERNELS / f"{name}.c", KERNELS / "driver.c")


def speedups(serial: Path, parallel: Path, size: int) -> list[float]:
    """Two virtual CPUs may share a core, so a serial run is also timed beside a copy of itself."""
    beside: harness.Command = ["sh", "-c", '"$@" >/dev/null 2>&1 & "$@"; wait', "sh", serial]
    commands = {"alone": [serial], "beside": beside, "parallel": [parallel]}
    turns = [harness.measure([Variant(name, [*command, str(size)], {"OMP_NUM_THREADS": "2"})
                              for name, command in commands.items()], repeats=1, self_timed=True)
             for _ in range(5)]
    return [statistics.median(turn[name] / turn["parallel"] for turn in turns)
            for name in ("alone", "beside")]


def compare_threads(programs: dict[str, tuple[Path, Path]]) -> None:
    rows = [[f"{name} {size}", *(f"{ratio:.2f}" for ratio in speedups(*programs[name], size))]
            for name, size in PARALLEL_SIZES.items()]
    harness.print_table("Speed-up of --parallel on two threads, over a serial run",
                        [["", "alone", "beside a copy"], *rows])


def compare_small(serial: Path, parallel: Path) -> None:
    rows = [["n", "serial (us)", "parallel (us)", "serial / parallel"]]
    for size in SMALL_SIZES:
        arguments = [str(size), str(min(2000, 10**9 // size**3)), "ijk"]
        turns = [[time_products([program, *arguments], "native")["ijk"][0]
                  for program in (serial, parallel)] for _ in range(3)]
        alone, shared = (min(turn[which] for turn in turns) for which in range(2))
        rows.append([str(size), f"{alone * 1e6:.2f}", f"{shared * 1e6:.2f}",
                     f"{alone / shared:.2f}"])
    harness.print_table("Small products, repeated", rows)


def main() -> None:
    harness.run([harness.ROOT / "scripts" / "install-packages", "libopenblas-dev"])
    with ThreadPoolExecutor() as pool:
        builds = list({(real, target) for real, target, _, _, _ in COLUMNS})
        parallel = pool.submit(build_products, "double", "native", "--parallel")
        products = dict(zip(builds, pool.map(build_products, *zip(*builds))))
        kernels = dict(zip(PARALLEL_SIZES, pool.map(
            lambda name: (build_kernel(name), build_kernel(name, "--parallel")), PARALLEL_SIZES)))
    compare_with_library(products)
    compare_threads(kernels)
    compare_small(products["double", "native"], parallel.result())


if __name__ == "__main__":
    main()
