"""The kinds of generated programs. Each function writes a batch of them to one file, and checks it.

A program is one nest, loop or block with its own data and its own check.
"""
import bisect
import os
import random
import re
import shlex
import subprocess
import sys
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Callable

import csmith_forms
import settings
from settings import chip, host, network, ranks, threads, unit

TESTS = Path(__file__).resolve().parents[2]
sys.path.append(str(TESTS / "dpc" / "Inputs"))
import compare_random  # noqa: E402

REMARKS = ["-Rpass=pagelane", "-w"]
PAGELANE_CC = ["pagelane-cc", "-fverify-intermediate-code", "-fno-caret-diagnostics", *REMARKS]
SMALL_CACHE = "--set=cache.size=1K"  # so that small nests are worth staging
CSMITH = "-I/usr/include/csmith"
MOST_SECONDS = 600


class Failure(Exception):
    pass


@dataclass
class Batch:
    folder: Path
    seed: int
    count: int
    machines: list[str]  # if not empty, only these kinds are drawn
    sanitizer: str | None
    remarks: str = ""

    def __post_init__(self):
        self.rng = random.Random(self.seed)
        self.environment = {**os.environ, "OMP_NUM_THREADS": str(self.rng.choice([2, 3, 5])),
                            "OMP_WAIT_POLICY": "passive"}

    def machine(self, *kinds):
        allowed = [kind for kind in kinds if kind.__name__ in self.machines]
        return self.rng.choice(allowed or kinds)(self.rng)

    def run(self, *command) -> bytes:
        words = ["timeout", str(MOST_SECONDS), *map(str, command)]
        with open(self.folder / "commands", "a") as log:
            print(shlex.join(words[2:]), file=log)
        done = subprocess.run(words, cwd=self.folder, env=self.environment, capture_output=True)
        errors = done.stderr.decode(errors="replace")
        if done.returncode:
            rest = [line for line in errors.splitlines() if "remark:" not in line]
            raise Failure(f"status {done.returncode} from {shlex.join(words[2:])}\n"
                          + "\n".join(rest)[:1500] + done.stdout[-500:].decode(errors="replace"))
        self.remarks += errors
        return done.stdout

    def generate(self, generator: str, *arguments, name="batch.c", seed=None) -> None:
        command = [sys.executable, TESTS / generator, seed or self.seed, self.count, *arguments]
        (self.folder / name).write_bytes(self.run(*command))

    def compare(self) -> None:
        expected = self.run("./plain")
        if not expected or self.run("./ours") != expected:
            raise Failure("./ours and ./plain print different things")

    def transformed(self, start: str, name="batch.c") -> int:
        """How many programs have a remark. Each begins at a line that matches `start`."""
        lines = (self.folder / name).read_text().splitlines()
        starts = [number for number, line in enumerate(lines, 1) if re.match(start, line)]
        remarked = re.findall(rf"{re.escape(name)}:(\d+):\d+: remark", self.remarks)
        return len({bisect.bisect(starts, int(line)) for line in remarked}
                   & set(range(1, self.count + 1)))


def against_clang(batch: Batch, flags: list[str], options: list[str]) -> None:
    batch.run("clang-22", "-w", *flags, "-O0", "batch.c", "-o", "plain")
    batch.run(*PAGELANE_CC, *flags, *options, "batch.c", "-o", "ours")
    batch.compare()


def write_csmith(batch: Batch, options: list[str], form: Callable) -> None:
    """Passes over programs that do not end."""
    for seed in range(batch.seed * 100, batch.seed * 100 + 100):
        program = batch.run("csmith", "--seed", seed, *options).decode()
        (batch.folder / "batch.c").write_text(form(program, batch.rng))
        batch.run("clang-22", "-w", CSMITH, "batch.c", "-o", "plain")
        with suppress(Failure):
            batch.run("bash", "-c", "ulimit -t 1; timeout 0.3 ./plain")
            return


def csmith(batch: Batch) -> int:
    write_csmith(batch, csmith_forms.options_for_tiles(batch.rng), csmith_forms.with_tiles)
    batch.run(*PAGELANE_CC, CSMITH, *settings.clang_flags(batch.rng), "--stage=auto",
              "--set=cache.size=512", *batch.machine(host, threads, chip, unit), "batch.c",
              "-o", "ours")
    batch.compare()
    return batch.transformed("#include")


def csmith_lanes(batch: Batch) -> int:
    write_csmith(batch, csmith_forms.options_for_lanes(batch.rng), csmith_forms.in_lanes)
    batch.run(*PAGELANE_CC, CSMITH, *settings.clang_flags(batch.rng), "-fopenmp-simd",
              *batch.machine(host, host, host, unit), "batch.c", "-o", "ours")
    batch.compare()
    return batch.transformed("#include")


def instrumented_later(batch: Batch, build: list[str]) -> str:
    """A function that ThreadSanitizer is to check is not staged, so it is marked afterwards."""
    code = batch.run(*build, "-fno-sanitize=thread", "-S", "-emit-llvm", "batch.c", "-o", "-")
    (batch.folder / "batch.ll").write_bytes(
        re.sub(rb"(?m)^(attributes #\d+ = \{)", rb"\1 sanitize_thread", code))
    batch.run("clang-22", "-O1", "-fsanitize=thread", "-c", "batch.ll")
    return "batch.o"


def nests(batch: Batch) -> int:
    inputs = TESTS / "tile" / "Inputs"
    batch.generate("tile/Inputs/generate.py")
    flags = [*settings.clang_flags(batch.rng), f"-I{inputs}"]
    batch.run("clang-22", "-w", *flags, "-O0", "-DPROBE", "-c", "batch.c", "-o", "probe.o")
    batch.run("clang-22", "-O1", "-c", inputs / "runner.c")
    build = [*PAGELANE_CC, *flags, "--stage=auto", SMALL_CACHE,
             *batch.machine(host, host, threads, chip, unit)]
    code = instrumented_later(batch, build) if batch.sanitizer == "thread" else "batch.c"
    batch.run(*build, code, "probe.o", "runner.o", "-Wl,--wrap=__pagelane_extents_are_apart", "-lm",
              "-o", "ours")
    # The runner counts the nests whose staged form ran, but does not see those on a vector unit.
    return int(batch.run("./ours").split()[0]) or batch.transformed(r"static void nest\d")


def streams(batch: Batch) -> int:
    batch.generate("stream/Inputs/generate.py")
    against_clang(batch, [*settings.clang_flags(batch.rng, "223"), "-fno-strict-aliasing"],
                  ["--set=cache.size=512", *batch.machine(chip, chip, unit)])
    return batch.transformed(r"unsigned long nest\d")


def directives(batch: Batch) -> int:
    batch.generate("scm/Inputs/generate.py")
    against_clang(batch, settings.clang_flags(batch.rng, "01223s"),
                  batch.rng.choice([[], ["--machine=scima"],
                                    ["--set=onchip.size=48K", "--set=onchip.page=4K"]]))
    return batch.transformed(r".* f\d+\(.*\{$")


def simd_loops(generator: str, flag: str, *arguments: str) -> Callable[[Batch], int]:
    def check(batch: Batch) -> int:
        batch.generate(generator, *arguments)
        common = [flag, "-fopenmp-simd", "-ffp-contract=off", f"-I{TESTS}/simd/Inputs", "batch.c"]
        batch.run("clang-22", "-w", "-DREFERENCE", *common, "-c", "-o", "plain.o")
        batch.run(*PAGELANE_CC, *settings.clang_flags(batch.rng), *batch.machine(host, host, unit),
                  *common, "plain.o", "-lm", "-o", "ours")
        batch.run("./ours")
        return batch.transformed("KERNEL")
    return check


def vp_loops(batch: Batch) -> int:
    refills = batch.rng.random() < 0.2
    batch.generate("vectorize/Inputs/random_bodies.py", *["refill"] * refills,
                   seed=batch.seed * batch.count)
    batch.run(*PAGELANE_CC, *settings.clang_flags(batch.rng), "--vectorize=on", "--stage=off",
              *(["-DLONG_RUNS"] if refills else batch.machine(host, host, host, unit)),
              "-ffp-contract=off", f"-I{TESTS}/vectorize/Inputs", "batch.c", "-o", "ours")
    batch.run("./ours")
    return batch.transformed("KERNEL")


def dpc(batch: Batch) -> int:
    program = compare_random.Program(batch.folder, batch.seed, list(range(batch.count)),
                                     compare_random.Selection())
    build = [*compare_random.PAGELANE, *compare_random.EXACT, *REMARKS,
             *settings.clang_flags(batch.rng, "01223s"),
             *batch.rng.choice([[], ["--set=cache.size=64K"]]),
             *batch.machine(host, host, host, ranks, ranks, network, chip)]
    try:
        program.check(compare_random.Check(compare_random.TWIN, build))
    except compare_random.Failure as failure:
        raise Failure(str(failure)) from None
    batch.remarks = program.messages
    return batch.transformed(r"(static )?void block", "program.dpc")


def fortran(batch: Batch) -> int:
    has_directives = batch.rng.random() < 0.4
    batch.generate("fortran/Inputs/generate.py", *["directives"] * has_directives, name="batch.f90")
    flags = ["-w", "-ffp-contract=off", "-fopenmp-simd", "batch.f90"]
    machine = ["--machine=scima"] if has_directives else batch.machine(host, threads, chip, unit)
    batch.run("flang-22", *flags, "-o", "plain")
    batch.run("pagelane-fc", *REMARKS, *flags, f"-O{batch.rng.choice('223')}", SMALL_CACHE,
              *machine, "-o", "ours")
    batch.compare()
    return batch.transformed(r"\s*subroutine nest", "batch.f90")


@dataclass
class Family:
    check: Callable[[Batch], int]  # gives how many programs were transformed
    batch: int  # programs in a file
    total: int  # programs in the long run


FAMILIES = {
    "csmith": Family(csmith, 1, 2000),
    "csmith-lanes": Family(csmith_lanes, 1, 1000),
    "nests": Family(nests, 20, 3000),
    "streams": Family(streams, 40, 1600),
    "directives": Family(directives, 10, 1000),
    "simd-updates": Family(simd_loops("simd/Inputs/random_updates.py", "-fwrapv"), 20, 1500),
    "simd-aliases": Family(simd_loops("simd/Inputs/random_aliases.py", "-DMAX_COUNT=90", "derived"),
                           20, 700),
    "vp-loops": Family(vp_loops, 10, 600),
    "dpc": Family(dpc, 10, 1300),
    "fortran": Family(fortran, 10, 300),
}
