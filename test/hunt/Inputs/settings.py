"""Random ways to compile and run a program."""
import random
from pathlib import Path

HAS_AVX512 = "avx512bw" in Path("/proc/cpuinfo").read_text()
UNITS = [["-march=x86-64"], ["-march=x86-64-v2"], ["-march=x86-64-v3"], ["-march=x86-64-v3"],
         *[["-march=x86-64-v4", "-mprefer-vector-width=512"]] * 2 * HAS_AVX512]


def clang_flags(rng: random.Random, levels: str = "12223s") -> list[str]:
    return [f"-O{rng.choice(levels)}", *rng.choice(UNITS), *rng.choice([[], [], [], ["-g"]])]


def host(rng: random.Random) -> list[str]:
    return rng.choice([[], [], [f"--set=vector.length={rng.choice([2, 4, 8, 16, 32])}"]])


def threads(rng: random.Random) -> list[str]:
    return ["--parallel"]


def on_chip(rng: random.Random) -> list[str]:
    size, page = rng.choice([("2K", "256"), ("8K", "512"), ("8K", "1K"), ("48K", "4K")])
    return [f"--set=onchip.size={size}", f"--set=onchip.page={page}"]


def chip(rng: random.Random) -> list[str]:
    return ["--machine=scima", *on_chip(rng)]


def unit(rng: random.Random) -> list[str]:
    return [*rng.choice([["--machine=ap1000"], chip(rng)]),
            f"--set=vector.length={rng.choice([8, 10, 16, 33, 64])}"]


def ranks(rng: random.Random) -> list[str]:
    return ["--mpi", *host(rng)]


def network(rng: random.Random) -> list[str]:
    return [f"--machine={rng.choice(['ap1000', 'hypercube'])}"]
