"""Runs the kernels of bench/kernels on a modelled machine, and checks their bits."""
import json
import sys
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Collection

from bench import harness

KERNELS = harness.ROOT / "bench" / "kernels"
DRIVER = KERNELS / "driver.c"


@dataclass(frozen=True)
class Build:
    name: str
    machine: str
    options: tuple[str, ...] = ()
    folder: Path = KERNELS

    @property
    def flags(self) -> list[str]:
        return ["-O2", f"--machine={self.machine}", *self.options]


@dataclass
class Counts:
    cycles: int
    stalls: int
    offchip_bytes: int
    flops: int
    seconds: float


@cache
def driver_for(machine: str) -> Path:
    return harness.build(f"modelled/driver-{machine}.o", harness.PAGELANE_CC, "-O2", "-c",
                         f"--machine={machine}", "--stage=off", DRIVER)


@cache
def program_for(kernel: str, build: Build | None) -> Path:
    """Plain clang's, without a `build`."""
    if not build:
        return harness.build(f"modelled/{kernel}-clang", harness.CLANG, "-O2",
                             KERNELS / f"{kernel}.c", DRIVER, "-lm")
    return harness.build(f"modelled/{kernel}-{build.name}", harness.PAGELANE_CC, *build.flags,
                         build.folder / f"{kernel}.c", driver_for(build.machine), "-lm")


@cache
def expected_output(kernel: str, size: int) -> str:
    return harness.run([program_for(kernel, None), str(size)])


@cache
def count(kernel: str, build: Build, size: int) -> Counts:
    """Counts all but the driver's loops."""
    program = program_for(kernel, build)
    file = program.with_suffix(".json")
    output = harness.run([program, str(size)], {"PAGELANE_REPORT": str(file)})
    if output != expected_output(kernel, size):
        sys.exit(f"{program} {size} does not give the bits that plain clang gives")
    report = json.loads(file.read_text())
    drivers = [nest for nest in report["nests"] if Path(nest["file"]).name == DRIVER.name]
    cycles, work, traffic, flops = (report[field] - sum(nest[field] for nest in drivers)
                                    for field in ("cycles", "cpu_cycles", "offchip_bytes", "flops"))
    return Counts(cycles, max(cycles - work, 1), traffic, flops,
                  report["seconds"] * cycles / report["cycles"])


def chosen_kernels(known: Collection[str]) -> list[str]:
    """Those that the command line names, or else all."""
    chosen = sys.argv[1:] or list(known)
    if unknown := [kernel for kernel in chosen if kernel not in known]:
        sys.exit(f"unknown kernel '{unknown[0]}'; the kernels are: {' '.join(known)}")
    return chosen
