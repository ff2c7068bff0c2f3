"""Compiles and runs generated programs in random ways, and keeps each batch that fails."""
import argparse
import math
import os
import shutil
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import builds
from families import FAMILIES, Batch, Failure


def check(given: argparse.Namespace, name: str, seed: int) -> Counter:
    family, folder = FAMILIES[name], given.folder.resolve() / f"{name}-{seed}"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    tally = Counter(programs=family.batch)
    try:
        tally["transformed"] = family.check(
            Batch(folder, seed, family.batch, given.machines, given.sanitizer))
    except Failure as failure:
        tally["failed"] = 1
        if not given.planted:
            print(f"{folder}: {failure}", file=sys.stderr, flush=True)
            return tally
    shutil.rmtree(folder)
    return tally


def seeds_of(given: argparse.Namespace, name: str) -> range:
    family = FAMILIES[name]
    return range(given.seed, given.seed + math.ceil(given.share * family.total / family.batch))


def hunt(given: argparse.Namespace) -> int:
    print("| Family | Programs | Transformed | Batches that failed |\n|---|--:|--:|--:|")
    failed = 0
    with ThreadPoolExecutor(given.jobs) as pool:
        for name in given.families:
            tally = sum(pool.map(partial(check, given, name), seeds_of(given, name)), Counter())
            share = tally["transformed"] / tally["programs"]
            print(f"| {name} | {tally['programs']:,} | {share:.0%} | {tally['failed']} |",
                  flush=True)
            failed += tally["failed"]
    return failed


def hunt_planted(given: argparse.Namespace) -> int:
    print("| Function | Made to give | Family | Caught within |\n|---|---|---|--:|")
    copy, missed = builds.copy_sources(given.folder), 0
    for fault in (fault for fault in builds.FAULTS if fault.family in given.families):
        tally, given.machines = Counter(), fault.machines
        with builds.planted(copy, fault):
            for seed in seeds_of(given, fault.family):
                tally += check(given, fault.family, seed)
                if tally["failed"]:
                    break
        missed += not tally["failed"]
        print(f"| `{fault.function}` | {fault.answer or 'nothing'} | {fault.family} | "
              f"{'' if tally['failed'] else 'not '}{tally['programs']} |", flush=True)
    return missed


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/hunt", description=__doc__)
    parser.add_argument("families", nargs="*", default=FAMILIES, metavar="FAMILY",
                        help=f"{', '.join(FAMILIES)}; by default all")
    parser.add_argument("--folder", type=Path, default="build/hunt", help="where batches go")
    parser.add_argument("--seed", type=int, default=1, help="that of each family's first batch")
    parser.add_argument("--share", type=float, default=1, help="of the long run's batches")
    parser.add_argument("--machines", nargs="+", default=[], metavar="KIND",
                        help="prefers these of host, threads, chip, unit, ranks and network")
    other_build = parser.add_mutually_exclusive_group()
    other_build.add_argument("--sanitizer", choices=builds.SANITIZERS)
    other_build.add_argument("--planted", action="store_true",
                             help="plants faults one by one, and fails unless each is caught")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    given = parser.parse_args()
    if not set(given.families) <= set(FAMILIES):
        parser.error(f"FAMILY is one of {', '.join(FAMILIES)}")
    if given.sanitizer:
        builds.SANITIZERS[given.sanitizer](given.folder)
    return (hunt_planted if given.planted else hunt)(given) > 0


if __name__ == "__main__":
    sys.exit(main())
