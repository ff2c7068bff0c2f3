"""measure.py DIRECTORY SIZE: runs each kernel of kernels.c, as built in DIRECTORY, and prints how
streaming compares with --stage=off on scima and on scima-cache. Fails if an output differs from
plain clang's, or if a kernel takes over 2% more cycles. A run of no kernel is subtracted."""
import functools
import json
import os
import re
import subprocess
import sys
from pathlib import Path

directory, size = Path(sys.argv[1]), sys.argv[2]


def run(program, kernel):
    report = directory / "report.json"
    return subprocess.run([directory / program, kernel, size], check=True, stdout=subprocess.PIPE,
                          env={**os.environ, "PAGELANE_REPORT": str(report)}).stdout


@functools.cache
def totals(program, kernel):
    assert run(program, kernel) == run("plain", kernel), f"{program} {kernel} differs"
    report = json.loads((directory / "report.json").read_text())
    return report["cycles"], report["cycles"] - report["cpu_cycles"]


def count(program, kernel):
    return [total - idle for total, idle in zip(totals(program, kernel), totals(program, "none"))]


for kernel in re.findall(r"^KERNEL (\w+)", (Path(__file__).parent / "kernels.c").read_text(), re.M):
    staged, off, cache = (count(program, kernel) for program in ("staged", "off", "cache"))
    print(f"{kernel}: {cache[1] / max(staged[1], 1):.1f} times fewer stalls than scima-cache, "
          f"{staged[0] / off[0]:.2f} of the cycles of --stage=off")
    assert staged[0] <= 1.02 * off[0], (kernel, staged, off)
