"""For suites whose parts each check a claim. All parts run, even after one has failed."""
import sys
from typing import Callable

faults: list[str] = []


def claim(holds: bool, what: str) -> None:
    if not holds:
        faults.append(what)


def run_parts(*known: Callable[[], None]) -> None:
    """Those that the command line names, or else all."""
    parts = {part.__name__: part for part in known}
    for name in sys.argv[1:] or parts:
        parts[name]()
    if faults:
        sys.exit("\n".join(faults))
