"""The modelled vector unit beside Hockney's formulas. All times are of executed instructions.

The arguments name the parts to run: fit, pipes or products. A part fails if its claim does.
"""
import configparser
import csv
import io
from pathlib import Path
from typing import Callable, Sequence

from bench import harness
from bench.claims import claim, run_parts

PAGELANE = harness.ROOT / "build/bin/pagelane"
EXAMPLES = harness.ROOT / "examples/hockney"
AP1000 = ["--machine=ap1000"]
TWO_PORTS = [f"--machine={EXAMPLES / 'two-ports.ini'}"]
TOLERANCE = 0.02

# The instructions that standard kernels put on their busiest pipe, the one load/store port.
BUSIEST = {"copy": 2, "scale": 2, "add": 3, "triad": 3, "gather": 3}

Row = dict[str, str]


def compare(measured: float, expected: float, what: str) -> list[str]:
    claim(abs(measured / expected - 1) <= TOLERANCE, f"{what} is {measured}, not {expected}")
    return [f"{measured:.2f}", f"{expected:.2f}"]


def ap1000_with(settings: str) -> list[str]:
    return [*AP1000, *(f"--set={setting}" for setting in settings.split())]


def figures(machine: Sequence[str]) -> Callable[[str], int]:
    parser = configparser.ConfigParser()
    parser.read_string(harness.run([PAGELANE, "machines", *machine]))
    return lambda key: parser.getint(*key.split("."))


def time_kernels(machine: Sequence[str], kernels: Sequence[str]) -> list[Row]:
    output = harness.run([PAGELANE, "hockney", *machine, f"--kernel={','.join(kernels)}",
                          "--csv=/dev/stdout"])
    return list(csv.DictReader(io.StringIO(output[output.index("kernel,n,"):])))


def fit() -> None:
    rows = [["", "kernel", "r∞ (M/s)", "expected", "n½", "expected"]]
    for settings in ["", "vector.pipes=2", "vector.startup=20 machine.clock=80MHz",
                     "vector.pipes=4 vector.startup=12 vector.length=512"]:
        machine, name = ap1000_with(settings), settings or "ap1000"
        figure = figures(machine)
        pipes = figure("vector.pipes")
        fits = {row["kernel"]: row for row in time_kernels(machine, [*BUSIEST])}
        for kernel, row in fits.items():
            rate = pipes * figure("machine.clock") / 1e6 / BUSIEST[kernel]
            rows.append([name, kernel,
                         *compare(float(row["r_infinity"]), rate, f"r∞ of {kernel} on {name}"),
                         *compare(float(row["n_half"]), pipes * figure("vector.startup"),
                                  f"n½ of {kernel} on {name}")])
    harness.print_table("Fitted, and expected from the machine's figures", rows)


def compare_pipes(settings: str, kernel: str, lengths: Sequence[int]) -> None:
    times = {m: {int(row["n"]): row for row in
                 time_kernels(ap1000_with(f"{settings} vector.pipes={m}"), [kernel])}
             for m in (1, 2, 4)}
    rows = [["gain", "m = 2", "expected", "m = 4", "expected"]]
    for name in "r_infinity", "n_half":
        rows.append([f"in {name}"])
        for m in 2, 4:
            gain = float(times[m][1][name]) / float(times[1][1][name])
            rows[-1] += compare(gain, m, f"the gain in {name} from {m} pipes")
    for n in lengths:
        x = n / float(times[1][n]["n_half"])
        rows.append([f"at n = {n}, x = {x:g}"])
        for m in 2, 4:
            gain = float(times[1][n]["cycles"]) / float(times[m][n]["cycles"])
            rows[-1] += compare(gain, m * (1 + x) / (m + x), f"the gain of {m} pipes at {n}")
    harness.print_table(f"{kernel} on m pipes of ap1000 {settings}".strip(), rows)


def pipes() -> None:
    compare_pipes("", "triad", [64, 128])
    compare_pipes("vector.startup=32 vector.length=512", "copy", [16, 32, 64, 128, 256, 512])


def time_products(machine: Sequence[str], orders: Sequence[int]) -> dict[int, dict[str, float]]:
    """The cycles for a row of the product, divided by its length."""
    program = harness.build(f"hockney/{Path(machine[0]).stem.split('=')[-1]}", harness.PAGELANE_CC,
                            *machine, "-O2", "-fopenmp-simd", "--vectorize=on", "--stage=off",
                            EXAMPLES / "products.c")
    cycles: dict[int, dict[str, float]] = {n: {} for n in orders}
    for way, n, count in map(str.split, harness.run([program, *map(str, orders)]).splitlines()):
        cycles[int(n)][way] = int(count) / int(n)
    return cycles


def paper_turns(n: int, half: int, sum_half: int) -> dict[str, float]:
    """Shimasaki's times for a row of the product, divided by n."""
    return {"inner": n + 2 * half + sum_half + (n + half) / n,
            "middle": 2 * n + 4 * half + 2 * (n + half) / n,
            "middle_by_2": n + 2.5 * half + 2 * (n + half) / n}


def products_in_registers() -> None:
    figure = figures(TWO_PORTS)
    rows = [["n", "inner", "paper", "middle", "paper", "by 2", "paper", "gain", "paper"]]
    gains = []
    for n, ours in time_products(TWO_PORTS, [16, 64, 256, 512, 1024]).items():
        paper = paper_turns(n, figure("vector.startup"), figure("vector.sum_startup"))
        gains.append(ours["middle"] / ours["middle_by_2"])
        rows.append([str(n), *(f"{side[way]:.0f}" for way in paper for side in (ours, paper)),
                     f"{gains[-1]:.2f}", f"{paper['middle'] / paper['middle_by_2']:.2f}"])
        claim(min(paper, key=ours.__getitem__) == "middle_by_2", f"unrolling is not best at {n}")
        claim(ours["middle_left_open"] < 1.1 * ours["middle_by_2"] or n < 64,
              f"the compiler does not unroll the product of order {n}")
        claim(sorted(paper, key=ours.__getitem__) == sorted(paper, key=paper.__getitem__),
              f"the products of order {n} do not rank as in the paper")
    claim(gains[1:] == sorted(gains[1:]) and 1.8 < gains[-1] < 2, f"the gains are {gains}")
    harness.print_table("Cycles for n multiply-adds on two-ports.ini", rows)


def products_in_memory() -> None:
    """One port sets the pace: a pass over 1, 2 or 4 rows makes 3, 4 or 6 accesses."""
    ways = ["inner", "stored", "stored_by_2", "stored_by_4", "middle"]
    rows = [["n", *ways, "gain by 2", "gain by 4"]]
    times = time_products(AP1000, [16, 32, 64, 128])
    for n, ours in times.items():
        rows.append([str(n), *(f"{ours[way]:.0f}" for way in ways),
                     *(f"{ours['stored'] / ours[way]:.2f}" for way in ways[2:4])])
        claim(ours["middle"] < ours["stored_by_4"] < ours["stored_by_2"] <
              min(ours["stored"], ours["inner"]), f"the products of order {n} rank otherwise")
    for way, gain in ("stored_by_2", 1.5), ("stored_by_4", 2):
        compare(times[128]["stored"] / times[128][way], gain, f"the gain of {way}")
    harness.print_table("Cycles for n multiply-adds on ap1000", rows)


def products() -> None:
    products_in_registers()
    products_in_memory()


if __name__ == "__main__":
    run_parts(fit, pipes, products)
