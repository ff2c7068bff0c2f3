"""Checks that random DPC programs print what their serial twins and --lockstep print."""
import argparse
import itertools
import os
import random
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from random_programs import Selection, generate

INPUTS = Path(__file__).parent
COMMON = ["-w", "-fwrapv", f"-I{INPUTS}", "-lm"]
EXACT = ["-DEXACT", "-ffp-contract=off"]
NETWORKS = {"--machine=ap1000", "--machine=hypercube"}
MODEL_SUMMARY = re.compile(r"pagelane: \w+: \d+ cycles.*\n(  .*\n)*")
TWIN = ["clang", "twin.c", *EXACT]
PAGELANE = ["pagelane-cc", "program.dpc", "-fverify-intermediate-code",
            str(INPUTS / "count_teams.c"), "-Wl,--wrap=__dpc_join"]


@dataclass(frozen=True)
class Check:
    reference: list[str]
    build: list[str]


class Failure(Exception):
    def __init__(self, text: str, block: int | None = None):
        super().__init__(text)
        self.block = block


def checks(seed: int) -> list[Check]:
    rng = random.Random(seed)
    cache: list[str] = rng.choice([[], ["--set=cache.size=65536"]])  # for many tiles

    def optimized(marches: list[str]) -> list[str]:
        lanes = rng.choice([0, 0, 2, 4, 16, 32])
        width = [f"--set=vector.length={lanes}"] if lanes else []
        return [*PAGELANE, *cache, rng.choice(["-O1", "-O2", "-O2", "-O3"]),
                f"-march={rng.choice(marches)}", *width]

    fusing = ["x86-64-v3", "native"]
    return [Check(TWIN, [*PAGELANE, *cache, "-O0", *EXACT]),
            Check(TWIN, [*PAGELANE, "--lockstep", *EXACT]),
            Check(TWIN, [*optimized(["x86-64", *fusing]), *EXACT]),
            Check([*PAGELANE, "--lockstep", "-march=x86-64-v3"], optimized(fusing)),
            Check(TWIN, [*optimized(fusing), "--mpi", *EXACT])]


class Program:
    def __init__(self, folder: Path, seed: int, blocks: list[int], selection: Selection):
        self.folder = folder
        self.references: dict[str, list[str]] = {}
        self.teams = 0
        self.messages = ""  # of the last build
        program = generate(seed, blocks, selection)
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "program.dpc").write_text("\n".join(program.dpc) + "\n")
        (folder / "twin.c").write_text("\n".join(program.twin) + "\n")

    def build(self, command: list[str]) -> None:
        result = subprocess.run([*command, *COMMON, "-o", "program"], cwd=self.folder,
                                capture_output=True, text=True)
        self.messages = result.stderr
        if result.returncode:
            raise Failure(f"does not compile: {' '.join(command)}\n{result.stderr[:2000]}")

    def run(self, threads: int, nodes: int = 1) -> list[str]:
        environment = {**os.environ, "OMP_NUM_THREADS": str(threads), "OMP_WAIT_POLICY": "passive"}
        command = ["timeout", "300", "pagelane", "run", f"--nodes={nodes}", "./program"]
        result = subprocess.run(command, cwd=self.folder, env=environment, capture_output=True,
                                text=True)
        self.teams += result.stderr.count("team\n")
        errors = MODEL_SUMMARY.sub("", result.stderr.replace("team\n", ""))
        return [*result.stdout.splitlines(), f"status {result.returncode} {errors}"]

    def check(self, check: Check) -> None:
        key = " ".join(check.reference)
        if key not in self.references:
            self.build(check.reference)
            self.references[key] = self.run(1)
        self.build(check.build)
        for threads, nodes in ([(1, 1)] if "--lockstep" in check.build else
                               [(2, 2), (1, 3)] if "--mpi" in check.build else
                               [(1, 4)] if NETWORKS & set(check.build) else
                               [(1, 1)] if "--machine=scima" in check.build else
                               [(1, 1), (2, 1), (5, 1)]):
            block = None
            for wanted, found in itertools.zip_longest(self.references[key],
                                                       self.run(threads, nodes)):
                if wanted != found or (found.startswith("status") and found != "status 0 "):
                    raise Failure(f"block {block} prints '{found}', not '{wanted}', on {nodes} "
                                  f"nodes of {threads} threads: {' '.join(check.build)}", block)
                if wanted.startswith("block "):
                    block = int(wanted.split()[1])


def shrink(folder: Path, seed: int, blocks: list[int], check: Check) -> None:
    """Leaves in `folder` one failing block, without the statements that play no part."""
    def fails(block: int, selection: Selection) -> bool:
        try:
            Program(folder, seed, [block], selection).check(check)
        except Failure:
            return True
        return False

    for block in blocks:
        best = Selection()
        if not fails(block, best):
            continue
        for number in best.kept[:]:
            trial = Selection(best.omitted | {number})
            if number in best.kept and fails(block, trial):
                best = trial
        Program(folder, seed, [block], Selection(best.omitted))
        return


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where programs are written")
    parser.add_argument("first", type=int, help="the first seed")
    parser.add_argument("count", type=int, help="how many seeds")
    parser.add_argument("--blocks", type=int, default=16, help="blocks in each program")
    parser.add_argument("--checks", type=int, nargs="+", default=range(5),
                        help="0: -O0, 1: --lockstep, 2: optimized, 3: optimized with fusing, "
                             "4: on ranks")
    parser.add_argument("--shrink", action="store_true", help="make each failing program small")
    arguments = parser.parse_args()
    blocks, failures, teams = list(range(arguments.blocks)), 0, 0
    for seed in range(arguments.first, arguments.first + arguments.count):
        program = Program(arguments.folder / "current", seed, blocks, Selection())
        for check in (checks(seed)[index] for index in arguments.checks):
            try:
                program.check(check)
            except Failure as failure:
                failures += 1
                print(f"seed {seed}: {failure}", flush=True)
                if arguments.shrink:
                    shrink(arguments.folder / str(seed), seed,
                           blocks if failure.block is None else [failure.block], check)
                break
        teams += program.teams
    print(f"{failures} of {arguments.count} programs failed; {teams} runs of a block took threads")
    return failures > 0


if __name__ == "__main__":
    sys.exit(main())
