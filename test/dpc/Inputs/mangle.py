"""mangle.py FOLDER SEED COUNT FILE...: checks that damaged programs never crash the compiler."""
import random
import re
import subprocess
import sys
from pathlib import Path

TOKEN = re.compile(r'^#.*\n|//.*\n|"[^"\n]*"|\w+|[<>]\?=?|->|::|[-+*&|^]=|\S', re.MULTILINE)
STRAYS = ("domain mono poly this ID [ ] ( ) { } . ; , : :: <? >?= += & * sizeof successor() "
          "dpc_scan dpc_neighbor dpc_index _Generic static const struct void return 0").split()


def mangled(text: str, rng: random.Random) -> str:
    tokens = TOKEN.findall(text)
    for _ in range(rng.randint(1, 2)):
        at = rng.randrange(len(tokens))
        alike = [each for each in tokens if each.isidentifier() == tokens[at].isidentifier()]
        tokens[at:at + rng.randint(0, 1)] = rng.choice(
            [[], [rng.choice(STRAYS)], [rng.choice(alike)], [rng.choice(tokens[at:at + 20])]])
    if rng.random() < .05:
        del tokens[rng.randrange(len(tokens)):]
    return " ".join("\n" + each if each[0] == "#" else each for each in tokens)


def main() -> int:
    folder, first, count = Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3])
    folder.mkdir(parents=True, exist_ok=True)
    refused = crashed = 0
    for seed in range(first, first + count):
        rng = random.Random(seed)
        path = folder / f"{seed}.dpc"
        path.write_text(mangled(Path(rng.choice(sys.argv[4:])).read_text(), rng))
        result = subprocess.run(["timeout", "20", "pagelane-cc", "-fsyntax-only", "-w", str(path),
                                 "-fno-crash-diagnostics", f"-I{Path(__file__).parent}",
                                 rng.choice(["-O0", "--lockstep"])],
                                capture_output=True, text=True, errors="replace")
        refused += result.returncode == 1
        # An error in generated text is the compiler's fault.
        if result.returncode not in (0, 1) or re.search("Stack dump|<pagelane>", result.stderr):
            crashed += 1
            print(path, *re.findall("error: .*", result.stderr)[:1], flush=True)
        else:
            path.unlink()
    print(f"{refused} refused, {crashed} crashed")
    return crashed > 0


if __name__ == "__main__":
    sys.exit(main())
