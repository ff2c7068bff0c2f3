"""The model beside Valgrind's cachegrind: cache misses and running time, on the same cache."""
import configparser
import json
import sys
from pathlib import Path

from bench import harness
from bench.harness import Variant

MACHINE = "scima"
KERNELS = ["product", "stencil", "transpose", "sparse", "sort", "histogram"]
SOURCE = Path(__file__).with_name("kernels.c")
# The modelled machine is scalar, so its peer gets scalar code too.
FLAGS = ["-O2", "-fno-vectorize", "-fno-slp-vectorize"]
TOLERANCE = 0.02


def cache_geometry() -> str:
    machine = configparser.ConfigParser()
    machine.read_string(harness.run([harness.ROOT / "build/bin/pagelane", "machines", MACHINE]))
    return ",".join(machine["cache"][key] for key in ("size", "ways", "line"))


def cachegrind_misses(profile: Path) -> int:
    fields = dict(line.split(":", 1) for line in profile.read_text().splitlines() if ":" in line)
    totals = dict(zip(fields["events"].split(), map(int, fields["summary"].split())))
    return totals["D1mr"] + totals["D1mw"]


def main() -> None:
    plain = harness.build("model/plain", harness.CLANG, *FLAGS, SOURCE)
    modelled = harness.build("model/modelled", harness.PAGELANE_CC, f"--machine={MACHINE}",
                             "--stage=off", *FLAGS, SOURCE)
    report, profile = plain.with_name("report.json"), plain.with_name("cachegrind.out")
    cachegrind = ["valgrind", "--tool=cachegrind", "--cache-sim=yes", f"--D1={cache_geometry()}",
                  f"--cachegrind-out-file={profile}"]
    times = {}
    rows = [["", "model", "cachegrind", "difference"]]
    worst = 0.0
    for kernel in KERNELS:
        times[kernel] = harness.measure(
            [Variant("model", [modelled, kernel], {"PAGELANE_REPORT": str(report)}),
             Variant("cachegrind", [*cachegrind, plain, kernel])], repeats=3)
        ours, theirs = json.loads(report.read_text())["cache_misses"], cachegrind_misses(profile)
        worst = max(worst, abs(ours / theirs - 1))
        rows.append([kernel, str(ours), str(theirs), f"{ours / theirs - 1:+.2%}"])
    harness.print_table(f"Cache misses on {MACHINE}", rows)
    harness.print_ratios("Time to simulate", times, "model")
    if worst > TOLERANCE:
        sys.exit(f"The misses differ by more than {TOLERANCE:.0%}")


if __name__ == "__main__":
    main()
