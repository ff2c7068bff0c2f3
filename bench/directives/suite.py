"""What directives gain on the model of scima, and what they cost natively."""
import json
from pathlib import Path

from bench import harness
from bench.harness import Variant

SOURCE = Path(__file__).with_name("kernels.c")
# Rounds on the model and natively.
ROUNDS = {"dot": (20, 2000), "axpy": (20, 4000), "product": (1, 30), "lookup": (20, 2000)}


def compare_on_model() -> None:
    variants = {"scima": "--stage=directives", "scima-cache": "--stage=off"}
    programs = {machine: harness.build(f"directives/{machine}", harness.PAGELANE_CC, "-O2",
                                       f"--machine={machine}", stage, SOURCE)
                for machine, stage in variants.items()}
    reports = {machine: program.with_suffix(".json") for machine, program in programs.items()}
    rows = [["", *programs, "scima-cache / scima"]]
    for kernel, (rounds, _) in ROUNDS.items():
        harness.measure([Variant(machine, [program, kernel, str(rounds)],
                                 {"PAGELANE_REPORT": str(reports[machine])})
                         for machine, program in programs.items()], repeats=1)
        ours, theirs = (json.loads(report.read_text())["cycles"] for report in reports.values())
        rows.append([kernel, str(ours), str(theirs), f"{theirs / ours:.2f}"])
    harness.print_table("Cycles with directives on scima, and without on scima-cache", rows)


def compare_natively() -> None:
    flags = ["-O2", "-march=native"]
    programs = {
        "directives": harness.build("directives/host", harness.PAGELANE_CC, *flags,
                                    "--stage=directives", SOURCE),
        "clang": harness.build("directives/clang", harness.CLANG, *flags, SOURCE),
    }
    times = {kernel: harness.measure([Variant(name, [program, kernel, str(rounds)])
                                      for name, program in programs.items()], repeats=3)
             for kernel, (_, rounds) in ROUNDS.items()}
    harness.print_ratios("Directives on host, beside ignoring them", times, "directives")


if __name__ == "__main__":
    compare_on_model()
    compare_natively()
