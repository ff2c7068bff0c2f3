"""Csmith's programs, in forms that reach our passes. As they come, their loops are too short."""
import random
import re

OPTIONS = ["--no-volatiles", "--no-argc", "--no-hash-value-printf"]
LANES = 37


def options_for_tiles(rng: random.Random) -> list[str]:
    return [*OPTIONS, "--max-funcs", "3", "--max-block-depth", "4", "--max-array-len-per-dim",
            rng.choice(["10", "20", "40"]), *rng.choice([[], ["--no-force-non-uniform-arrays"]])]


def with_tiles(program: str, rng: random.Random) -> str:
    """The directive stages a nest whatever its size."""
    return re.sub(r"(?m)^(?= *for \()", lambda _: "#pragma scm tile(2, 3)\n" * (rng.random() < 0.8),
                  program)


def options_for_lanes(rng: random.Random) -> list[str]:
    return [*OPTIONS, "--max-funcs", "1", "--max-block-depth", rng.choice("234"),
            "--max-array-len-per-dim", "5", "--max-expr-complexity", rng.choice("348"),
            *rng.choice([[], ["--no-pointers"]])]


def in_lanes(program: str, rng: random.Random) -> str:
    """Each iteration of a simd loop runs the whole program, on globals of its own with values of
    its own. Csmith's arithmetic is defined for all values."""
    types, variables, body, checksum = re.search(
        r"(?s)(.*)/\* --- GLOBAL VARIABLES --- \*/(.*)/\* --- FORWARD.*?func_1\(void\)\n(.*)"
        r"int main.*func_1\(\);(.*)platform_main_end", program).groups()
    variables = re.sub(r"(?m)^static ", "", variables)
    variables = re.sub(r"\b(0x[0-9A-F]+|\d+)U?L+\b",
                       lambda number: f"({number[0]} * (lane >> {rng.randrange(4)} & 3ULL))",
                       variables)
    body = re.sub(r"return [^;]*;", "goto done;", body)
    return f"""{types}
#define transparent_crc(value, name, flag) sum = sum * 31 + (uint64_t)(value)
__attribute__((noinline)) void run(uint64_t *sums, int lanes) {{
#pragma omp simd
for (int lane = 0; lane < lanes; lane++) {{
  uint64_t sum = 0;
  {variables}{body}
done: {{ int i, j, k; {checksum} }}
  sums[lane] = sum;
}}
}}
int main(void) {{
  uint64_t sums[{LANES}];
  run(sums, {LANES});
  fwrite(sums, sizeof sums, 1, stdout);
}}
"""
