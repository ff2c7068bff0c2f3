"""How time and memory grow, from a usual size of program or run to ten times that."""
import resource
from dataclasses import dataclass
from pathlib import Path
from typing import Callable

from bench import harness
from bench.claims import claim, run_parts
from bench.scale import sources

FOLDER = harness.OUTPUT / "scale"
PAGELANE = harness.PAGELANE_CC.with_name("pagelane")
FLAGS = ["-O2", "-march=x86-64-v3", "-fopenmp-simd"]
TIMES = 10
# Each compiler beside the one that it extends.
COMPILERS = {".c": (harness.PAGELANE_CC, harness.CLANG), ".dpc": (harness.PAGELANE_CC, None),
             ".f90": (harness.PAGELANE_CC.with_name("pagelane-fc"), "flang-22")}
MOST_GROWTH = 2 * TIMES  # quadratic growth would be 100
MOST_MODEL_MEMORY_GROWTH = 1.1


@dataclass(frozen=True)
class Case:
    title: str
    source: Callable[[int], str]
    usual: int
    suffix: str = ".c"
    option: str = "--machine=host"
    most_growth: int = MOST_GROWTH


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float


CASES = [
    Case("Statements beside a nest", sources.function_length, 100),
    Case("Nests in a file", sources.nests_in_file, 9),
    Case("Nests in a function", sources.nests_in_function, 9),
    Case("Streamed loops in a function", sources.streams_in_function, 10, option="--machine=scima"),
    Case("Windows in a function", sources.windows_in_function, 6, option="--machine=scima"),
    Case("Loads of one window", sources.loads_of_window, 6, option="--machine=scima"),
    Case("omp simd loops in a file", sources.simd_loops_in_file, 20),
    Case("omp simd loops in a function", sources.simd_loops_in_function, 10),
    Case("Statements in an omp simd loop", sources.simd_body_length, 20),
    Case("do concurrent loops in a routine", sources.concurrent_loops, 20, ".f90"),
    Case("DPC blocks in a file", sources.blocks_in_file, 10, ".dpc"),
    Case("DPC blocks in a function", sources.blocks_in_function, 10, ".dpc"),
    Case("Statements in a DPC block", sources.block_length, 30, ".dpc"),
    # LLVM is not linear in the thousand loops that this puts into one function.
    Case("The same with --lockstep", sources.block_length, 30, ".dpc", "--lockstep", 3 * TIMES),
]


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def cost_of(*command: str | Path) -> Cost:
    """CPU time, which other jobs disturb less than wall time, and the largest process's peak."""
    before = children_seconds()
    done = harness.execute(["time", "--format=%M", *command])
    return Cost(children_seconds() - before, int(done.stderr.split()[-1]) * 1024 / 1e6)


def compile_cost(case: Case, size: int, *compiler: str | Path) -> Cost:
    file = FOLDER / f"{case.source.__name__}-{size}{case.suffix}"
    file.write_text(case.source(size))
    return cost_of(*compiler, *FLAGS, "-c", file, "-o", file.with_suffix(".o"))


def cells(usual: Cost, large: Cost) -> list[str]:
    return [f"{usual.seconds:.2f}", f"{large.seconds:.2f}", f"{large.seconds / usual.seconds:.1f}",
            f"{usual.megabytes:.1f}", f"{large.megabytes:.1f}"]


HEADINGS = ["usual (s)", "tenfold (s)", "growth", "usual (MB)", "tenfold (MB)"]


def compiling() -> None:
    rows = [["", "usual", *HEADINGS, "plain, tenfold (s)", "its growth"]]
    for case in CASES:
        ours, plain = COMPILERS[case.suffix]
        sizes = case.usual, TIMES * case.usual
        usual, large = (compile_cost(case, size, ours, case.option) for size in sizes)
        peer = ["", ""]
        if plain:
            few, many = (compile_cost(case, size, plain).seconds for size in sizes)
            peer = [f"{many:.2f}", f"{many / few:.1f}"]
        claim(large.seconds <= case.most_growth * usual.seconds,
              f"{case.title}: time grows too fast")
        claim(large.megabytes <= TIMES * usual.megabytes, f"{case.title}: memory grows too fast")
        rows.append([case.title, str(case.usual), *cells(usual, large), *peer])
    harness.print_table("Compiling", rows)


def modelling() -> None:
    report = FOLDER / "report.json"
    rows = [["", *HEADINGS, "usual report (kB)", "tenfold report (kB)"]]
    for machine, nodes in ("scima", 1), ("ap1000", 1), ("ap1000", 4):
        program = harness.build("scale/rounds", harness.PAGELANE_CC, "-O2", f"--machine={machine}",
                                Path(__file__).with_name("rounds.dpc"))
        costs, reports = [], []
        for rounds in 300, TIMES * 300:
            costs.append(cost_of(PAGELANE, "run", f"--nodes={nodes}", f"--report={report}", program,
                                 str(rounds)))
            reports.append(f"{report.stat().st_size / 1e3:.0f}")
        usual, large = costs
        title = machine if nodes == 1 else f"{machine}, {nodes} nodes"
        claim(large.seconds <= MOST_GROWTH * usual.seconds, f"{title}: time grows too fast")
        claim(large.megabytes <= MOST_MODEL_MEMORY_GROWTH * usual.megabytes,
              f"{title}: memory grows with the length of the run")
        rows.append([title, *cells(usual, large), *reports])
    harness.print_table("Running on the model", rows)


if __name__ == "__main__":
    FOLDER.mkdir(parents=True, exist_ok=True)
    run_parts(compiling, modelling)
