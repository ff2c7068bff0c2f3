"""What plain nests gain from the vector unit on the model of ap1000.

Usage: python3 -m bench.uvp.suite [KERNEL...]
"""
import statistics
from concurrent.futures import ThreadPoolExecutor

from bench import harness, modelled

SIZES = {
    "product": 251, "update": 203, "product-rows": 173, "product-structs": 229, "syrk": 251,
    "distances": 251, "min-plus": 173, "cholesky": 397, "lu": 283, "solve": 219, "contract": 15,
    "mode": 53, "layer": 53, "fir": 50021, "blur": 251, "matvec": 503, "vecmat": 503,
    "columns": 503, "prefix": 503, "rod": 10007, "wave": 251, "plate": 251, "diffuse": 53,
    "relax": 251, "align": 503, "transpose": 503, "permute": 61, "axpy": 100003, "triad": 100003,
    "field": 20011, "lookup": 100003, "dot": 100003, "spmv": 2003, "histogram": 100003,
}
WITH_UNIT = modelled.Build("unit", "ap1000")
SCALAR = modelled.Build("scalar", "ap1000", ("--vectorize=off", "--stage=off"))


def measure(kernel: str) -> tuple[float, float]:
    """Gives the MFLOPS, counting the flops of the scalar program, and the gain over that."""
    ours, theirs = (modelled.count(kernel, build, SIZES[kernel]) for build in (WITH_UNIT, SCALAR))
    return theirs.flops / ours.seconds / 1e6, theirs.cycles / ours.cycles


if __name__ == "__main__":
    chosen = modelled.chosen_kernels(SIZES)
    modelled.driver_for("ap1000")
    with ThreadPoolExecutor(2) as pool:
        results = list(pool.map(measure, chosen))
    rows = [[kernel, str(SIZES[kernel]), f"{mflops:.1f}" if mflops >= 0.05 else "", f"{gain:.2f}"]
            for kernel, (mflops, gain) in zip(chosen, results)]
    mean = statistics.geometric_mean(gain for _, gain in results)
    harness.print_table("Plain nests on ap1000, with the same bits as plain clang",
                        [["", "size", "MFLOPS", "over --vectorize=off"], *rows,
                         ["geometric mean", "", "", f"{mean:.2f}"]])
