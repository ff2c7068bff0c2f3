"""DPC on MPI ranks beside C with MPI: speed on two ranks, message times, and memory per rank."""
import shlex
from functools import cache
from pathlib import Path
from typing import Sequence

from bench import harness
from bench.dpc.suite import APPLICATIONS, EXAMPLES, FLAGS, TOLERANCE
from bench.harness import Variant

HERE = Path(__file__).parent
PAGELANE = harness.PAGELANE_CC.with_name("pagelane")
ONE_THREAD = {"OMP_NUM_THREADS": "1"}
REPEATS = 5
MESSAGES = {8: 200000, 2048: 100000, 65536: 10000, 4194304: 100}  # bytes, and round trips


@cache
def build_dpc(source: Path) -> Path:
    return harness.build(f"nodes/{source.stem}", harness.PAGELANE_CC, "--mpi", *FLAGS,
                         f"-I{harness.ROOT}", source, "-lm")


@cache
def build_twin(name: str, compiler: str) -> Path:
    mpi = shlex.split(harness.run(["pkg-config", "--cflags", "--libs", "mpich"]))
    return harness.build(f"nodes/{name}-{compiler}", compiler, *FLAGS, "-fopenmp-simd",
                         f"-I{harness.ROOT}", HERE / f"{name}.c", *mpi, "-lm")


def measure(source: Path, arguments: Sequence[int]) -> tuple[float, float, float]:
    """Gives the seconds of DPC, and of its twin under clang and gcc, each rank on its own core."""
    programs = {"DPC": build_dpc(source), "clang": build_twin(source.stem, harness.CLANG),
                "gcc": build_twin(source.stem, "gcc")}
    launcher = ["mpirun.mpich", "-bind-to", "hwthread", "-n", "2"]
    times = harness.measure(
        [Variant(label, [*launcher, program, *map(str, arguments)], ONE_THREAD)
         for label, program in programs.items()], REPEATS, self_timed=True, tolerance=TOLERANCE)
    return times["DPC"], times["clang"], times["gcc"]


def compare_examples() -> None:
    rows = [["", "DPC (s)", "clang (s)", "gcc (s)", "better / DPC"]]
    for name in "heat", "nbody":
        for arguments in APPLICATIONS[name].small, APPLICATIONS[name].large:
            ours, *twins = measure(EXAMPLES / f"{name}.dpc", arguments)
            rows.append([" ".join(map(str, [name, *arguments])),
                         *(f"{seconds:.4f}" for seconds in (ours, *twins)),
                         f"{min(twins) / ours:.2f}"])
    harness.print_table("On two ranks, beside C with MPI", rows)


def compare_messages() -> None:
    rows = [["bytes", "dpc_pwrite (µs)", "MPI_Send (µs)"]]
    for size, rounds in MESSAGES.items():
        ours, *twins = measure(HERE / "latency.dpc", (size, rounds))
        rows.append([str(size), *(f"{seconds / rounds / 2 * 1e6:.2f}"
                                  for seconds in (ours, min(twins)))])
    harness.print_table("One message between two ranks", rows)


def peak_megabytes(ranks: int, program: Path, arguments: Sequence[int]) -> float:
    """Of the rank that takes most."""
    peaks = harness.OUTPUT / "nodes" / "peaks"
    peaks.write_text("")
    harness.run([PAGELANE, "run", f"--nodes={ranks}", "time", "--format=%M", "--append",
                 f"--output={peaks}", program, *map(str, arguments)])
    return max(map(int, peaks.read_text().split())) * 1024 / 1e6


def compare_memory() -> None:
    program, (side, _) = build_dpc(EXAMPLES / "heat.dpc"), APPLICATIONS["heat"].large
    rows = [["ranks", f"side {side} (MB)", "side 16 (MB)"]]
    for ranks in 1, 2, 4:
        rows.append([str(ranks), *(f"{peak_megabytes(ranks, program, (size, 2)):.0f}"
                                   for size in (side, 16))])
    harness.print_table("Peak memory per rank of heat", rows)


if __name__ == "__main__":
    compare_examples()
    compare_messages()
    compare_memory()
