"""What the DPC examples gain from the vector unit on one modelled cell of ap1000."""
import json
import sys
from concurrent.futures import ThreadPoolExecutor

from bench import harness

ARGUMENTS = {
    "matmul": "1", "daxpy": "100003 100", "heat": "203 100", "water": "203 50", "gauss": "401",
    "nbody": "403 3", "mandelbrot": "203 100", "montecarlo": "10007 12", "spmv": "20011 50",
    "ranking": "50021", "sieve": "100000",
}


def count(example: str, *flags: str) -> tuple[str, dict[str, float]]:
    """Gives what the program prints, and its report."""
    program = harness.build(f"cell/{example}{len(flags)}", harness.PAGELANE_CC, "-O2",
                            "--machine=ap1000", *flags,
                            harness.ROOT / f"examples/dpc/{example}.dpc", "-lm")
    report = program.with_suffix(".json")
    output = harness.run([harness.ROOT / "build/bin/pagelane", "run", f"--report={report}",
                          program, *ARGUMENTS[example].split()])
    return output, json.loads(report.read_text(encoding="utf-8"))


def measure(example: str) -> list[str]:
    (output, ours), (expected, scalar) = count(example), count(example, "--vectorize=off")
    if output != expected:
        sys.exit(f"{example} prints other results on the vector unit")
    mflops = scalar["flops"] / ours["seconds"] / 1e6
    return [example, ARGUMENTS[example], f"{mflops:.1f}" if mflops >= 0.05 else "",
            f"{scalar['cycles'] / ours['cycles']:.1f}", f"{ours['overall_gain']:.1f}",
            f"{ours['vector_share']:.2f}"]


if __name__ == "__main__":
    with ThreadPoolExecutor(2) as pool:
        rows = list(pool.map(measure, sys.argv[1:] or ARGUMENTS))
    harness.print_table("DPC on one cell of ap1000, counting the scalar program's flops",
                        [["", "arguments", "MFLOPS", "gain", "estimated", "unit busy"], *rows])
