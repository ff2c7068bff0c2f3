"""Modelled networks beside the papers' figures. All times are the model's, and so exact.

The arguments name the parts to run: messages, overlap, fft or cells. A part fails if its claim
does. The plots go to build/bench/network/.
"""
import json
import subprocess
import time
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Mapping

from bench import harness
from bench.claims import claim, run_parts

PAGELANE = harness.ROOT / "build/bin/pagelane"
MULTIPORT, HANDSHAKE = "hypercube", "hypercube-handshake"

# Inoguchi and Horiguchi's equations 4 and 5: milliseconds for a message, and for each KB of it.
EQUATIONS = {MULTIPORT: (19.0, 1.52), HANDSHAKE: (20.4, 9.32)}
SPEED_UPS = {MULTIPORT: 3.97, HANDSHAKE: 3.92}  # on four nodes, at 2^12 points
ORDER = 512  # of matmul.dpc

Series = Mapping[int, float]


@cache
def program_for(source: str, machine: str, *flags: str) -> Path:
    return harness.build(f"network/{Path(source).stem}-{machine}{''.join(flags)}",
                         harness.PAGELANE_CC, "-O2", f"--machine={machine}", *flags,
                         harness.ROOT / source)


def run(program: Path, nodes: int, *arguments: int) -> subprocess.CompletedProcess[str]:
    return harness.execute([PAGELANE, "run", f"--nodes={nodes}", f"--report={program}.json",
                            program, *map(str, arguments)])


def plot(title: str, subtitle: str, across: str, up: str, scale: str,
         lines: Mapping[str, Series]) -> list[str]:
    """Gives the input of draw.c. A series whose name starts with "its" is part of the last."""
    rows = [f"plot\t{title}\t{subtitle}\t{across}\t{up}\t{scale}"]
    for name, series in lines.items():
        rows.append(f"series\t{name}\t{'dashes' if name.startswith('its') else 'line'}")
        rows += [f"point\t{x}\t{y}" for x, y in series.items()]
    return rows


def draw(name: str, rows: list[str]) -> None:
    tools = harness.ROOT / "tools/pagelane"
    program = harness.build(f"network/draw-{name}", harness.CLANG, "-D_GNU_SOURCE",
                            f"-I{harness.ROOT}", harness.ROOT / "bench/network/draw.c",
                            *(tools / f"{part}.c" for part in ("plot", "ticks", "markup")), "-lm")
    with program.with_name(f"{name}.svg").open("w") as picture:
        subprocess.run([program], input="\n".join(rows), text=True, stdout=picture, check=True)


def time_message(machine: str, kilobytes: int, *work: int) -> list[float]:
    """The milliseconds at the sender, at the receiver, and of the work that each does meanwhile."""
    done = run(program_for("bench/network/messages.dpc", machine), 2, 1024 * kilobytes, *work)
    return [1000 * float(word) for word in done.stdout.split()]


def messages() -> None:
    rows = [["KB", "multiport", "received", "paper", "handshake", "received", "paper"]]
    for kilobytes in (2**power for power in range(9)):
        rows.append([str(kilobytes)])
        for machine, (start, each) in EQUATIONS.items():
            ends, expected = time_message(machine, kilobytes)[:2], start + each * kilobytes
            claim(all(abs(time / expected - 1) < 0.05 for time in ends),
                  f"{kilobytes} KB take {ends} ms on {machine}, not {expected}")
            rows[-1] += [f"{time:.2f}" for time in (*ends, expected)]
    harness.print_table("Milliseconds for a message", rows)


def overlap() -> None:
    rows = [["", "message", "work", "both", "at the receiver"]]
    for machine in EQUATIONS:
        alone = time_message(machine, 64)[0]
        sender, receiver, work = time_message(machine, 64, 16000)
        expected = max(alone, work) if machine == MULTIPORT else alone + work
        claim(all(abs(time / expected - 1) < 0.01 for time in (sender, receiver)),
              f"a message and work take {sender} and {receiver} ms on {machine}, not {expected}")
        rows.append([machine, *(f"{time:.1f}" for time in (alone, work, sender, receiver))])
    harness.print_table("Milliseconds for 64 KB and for work before the wait", rows)


def time_transform(machine: str, nodes: int, bits: int) -> float:
    done = run(program_for("examples/nodes/fft.dpc", machine), nodes, bits)
    claim("points match" in done.stdout, f"{machine}, {nodes} nodes: {done.stdout}")
    return float(done.stderr.split()[0])


def fft() -> None:
    gains = {machine: {2**bits: time_transform(machine, 1, bits) / time_transform(machine, 4, bits)
                       for bits in range(4, 13)} for machine in EQUATIONS}
    leads = [gains[MULTIPORT][points] / gain for points, gain in gains[HANDSHAKE].items()]
    claim(leads == sorted(leads, reverse=True) and leads[-1] > 1, f"multiport leads by {leads}")
    for machine, paper in SPEED_UPS.items():
        claim(abs(gains[machine][4096] - paper) < 0.02, f"{machine} gains {gains[machine][4096]}")
    harness.print_table("Speed-up of an FFT on four nodes", [
        ["points", "multiport", "handshake"],
        *([str(points), *(f"{gains[machine][points]:.2f}" for machine in gains)]
          for points in gains[MULTIPORT]),
        ["paper, 4096", *map(str, SPEED_UPS.values())]])
    draw("fft", plot("An FFT on four nodes of a hypercube", "Against one node; higher is better",
                     "points", "speed-up", "linear",
                     {"multiport memory": gains[MULTIPORT], "handshake": gains[HANDSHAKE]}))


@dataclass
class Product:
    """The matrix product's own nest, and what the whole run printed and really took."""

    seconds: float
    communication: float
    mflops: float
    length: float
    output: str
    wall_seconds: float


def time_product(cells: int, *flags: str) -> Product:
    program = program_for("examples/dpc/matmul.dpc", "ap1000", *flags)
    start = time.perf_counter()
    output = run(program, cells, 1).stdout
    wall_seconds = time.perf_counter() - start
    nests = json.loads(Path(f"{program}.json").read_text(encoding="utf-8"))["nests"]
    nest = next(nest for nest in nests if nest["flops"] == 2 * ORDER**3)
    return Product(nest["seconds"], nest["comm_seconds"], 2 * ORDER**3 / nest["seconds"] / 1e6,
                   nest["mean_vector_length"], output, wall_seconds)


def draw_products(vector: Mapping[int, Product], scalar: Mapping[int, Product]) -> None:
    times: dict[str, Series] = {}
    rates: dict[str, Series] = {}
    for name, runs in ("with the µVP", vector), ("without", scalar):
        times[name] = {cells: product.seconds for cells, product in runs.items()}
        times[f"its communication, {name}"] = {
            cells: product.communication for cells, product in runs.items()}
        rates[name] = {cells: product.mflops for cells, product in runs.items()}
        rates[f"its rate a cell, {name}"] = {
            cells: product.mflops / cells for cells, product in runs.items()}
    subtitle = f"matmul.dpc of order {ORDER} on ap1000"
    draw("cells", plot("The time of a matrix product", subtitle, "cells", "seconds", "log", times) +
         plot("Its speed", subtitle, "cells", "MFLOPS", "log", rates))


def cells() -> None:
    counts = [2**power for power in range(11)]
    vector = {count: time_product(count) for count in counts}
    scalar = {count: time_product(count, "--vectorize=off") for count in counts}
    claim(len({product.output for product in (*vector.values(), *scalar.values())}) == 1,
          "the product differs between runs")
    claim(vector[1024].wall_seconds < 120, "1,024 cells take more than two minutes")
    harness.print_table(f"A product of order {ORDER} on ap1000, with the µVP and then without", [
        ["cells", "seconds", "communication", "MFLOPS", "a cell", "length", "seconds",
         "communication", "gain", "real seconds"],
        *([str(count), f"{ours.seconds:.3f}", f"{ours.communication:.3f}", f"{ours.mflops:.0f}",
           f"{ours.mflops / count:.1f}", f"{ours.length:.1f}", f"{scalar[count].seconds:.3f}",
           f"{scalar[count].communication:.3f}", f"{scalar[count].seconds / ours.seconds:.1f}",
           f"{ours.wall_seconds:.0f}"] for count, ours in vector.items())])
    draw_products(vector, scalar)


if __name__ == "__main__":
    run_parts(messages, overlap, fft, cells)
