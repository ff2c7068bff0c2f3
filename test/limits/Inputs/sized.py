"""sized.py STEM KIND SIZE [OPTION...]

Compiles a program of that kind and size, and prints the compiler's remarks and errors. If it
compiles, it must print what its plain C form prints under clang.
"""
import os
import subprocess
import sys
from pathlib import Path

SQUARE = "for (int i = 0; i < n; i++) for (int j = 0; j < n; j++)"
MAIN = """
int printf(const char *, ...);
static unsigned data[2][1 << 20];
int main(void) {
  unsigned hash = 1;
  for (int i = 0; i < 1 << 20; i++)
    data[1][i] = hash = hash * 69069 + 1;
  work(SIDE, (void *)data[0], (void *)data[1]);
  for (int i = 0; i < 1 << 20; i++)
    hash = hash * 31 + data[0][i];
  printf("%u\\n", hash);
}
"""


def repeat(text, count):
    return "\n".join(text.replace("@", str(i)) for i in range(count))


def work(side, shape, body, before=""):
    return (f"enum {{ SIDE = {side} }};\n{before}\nvoid work(int n, unsigned (*restrict a){shape}, "
            f"unsigned (*restrict b){shape}) {{\n{body}\n}}\n")


def loops(count):
    return repeat("for (int i@ = 0; i@ < n; i@++)", count)


def depth(count):
    return work(4, "[n]", f"{loops(count)} a[i0][i{count - 1}] += b[i{count - 1}][i{count - 2}];")


def dimensions(count):
    indices = [f"[i{i}]" for i in range(count)]
    return work(6, "[n]" * (count - 1),
                f"{loops(count)} a{''.join(indices)} = b{''.join(reversed(indices))};")


def statements(count):
    return work(100, "[n][80]", f"{SQUARE} {{ {repeat('a[i][j][@] = b[j][i][0];', count)} }}")


def instructions(count):
    steps = repeat("t = t * t + i;", count // 2)
    return work(100, "[n]", f"{SQUARE} {{ unsigned t = b[j][i]; {steps} a[i][j] = t; }}")


def arrays(count):
    return work(100, "[n]", f"{SQUARE} a[i][j] = 0 {repeat('+ c@[j][i]', count - 1)};",
                repeat("unsigned c@[100][100] = {{1, @}, {@}};", count - 1))


def tangled_stores(count):
    stores = (f"a[{k % 5 + 1} * i + j + {k}][i + {k % 7 + 1} * j] += b[j][i];"
              for k in range(count))
    return work(100, "[n]", f"{SQUARE} {{ {' '.join(stores)} }}")


def nests(count):
    return work(100, "[n]", repeat(f"{SQUARE} a[i][j] += b[j][i] + @;", count))


def streams(count):
    return work(1, "", repeat("for (int i = 0; i < 9000; i++) a[i] += b[b[i + @] >> 12];", count))


def stream_accesses(count):
    return work(9000, "", f"for (int i = 0; i < n; i++) {{ unsigned t = b[i];"
                f"{repeat('t = b[t >> 12];', count - 2)} a[i] = t; }}")


def simd_accesses(count):
    return work(100, "", f"#pragma omp simd\nfor (int i = 0; i < n; i++) a[i] = 0 "
                f"{repeat('+ b[i + @]', count - 1)};")


def vp_instructions(count):
    return parallel("double t = x;" + repeat("t = 7 / t + 1;", count // 2) + "x = t * 1e6;")


def vp_blocks(count):
    return parallel(repeat("if (x & 1u << @ % 9) a[ID + 100] = x = b[x & 63];", count // 2))


def windows(count):
    return work(64, "", repeat("#pragma scm begin(b, 8, 1)\n#pragma scm load(b, @, 8)\n"
                               "a[@] = b[@ + 2];\n#pragma scm end(b)", count))


def window_dimensions(count):
    return work(2, "[2]" * (count - 1), f"#pragma scm begin(b{', 2' * count}{', 0' * count})\n"
                f"#pragma scm load(b{', 0' * count}{', 2' * count})\n"
                f"a{'[0]' * count} = b{'[1]' * count};\n#pragma scm end(b)")


def parallel(body, before=""):
    """Each of 100 VPs changes its `x`, or else plain C does so in a loop."""
    return work(100, "", "EACH_VP { unsigned x = b[ID];\n" + body + "\na[ID] = x; }", f"""
#ifdef __PAGELANE__
#include <dpc.h>
domain vp {{ int unused; }} vps[SIDE];
#define EACH_VP [domain vp].
#define MEMBER vp::
#else
#define EACH_VP for (int ID = 0; ID < SIDE; ID++)
#define MEMBER
#endif
{before}""")


def expression_depth(count):
    return parallel("x = 1" + " + x" * count + ";")


def statement_depth(count):
    return parallel(repeat("if (x > @u << 20)", count) + " x++;")


def doubling_calls(count):
    levels = (f"static unsigned MEMBER f{i + 1}(unsigned x) {{ return f{i}(f{i}(x)); }}"
              for i in range(count))
    first = "static unsigned MEMBER f0(unsigned x) { return x * x + 1; }"
    return parallel(f"x = f{count}(x);", "\n".join([first, *levels]))


def output_of(program):
    return subprocess.check_output([program], stderr=subprocess.DEVNULL,
                                   env={**os.environ, "PAGELANE_REPORT": f"{program}.json"})


def main(stem, kind, size, *options):
    source, driver = Path(f"{stem}.c"), Path(f"{stem}-main.c")
    text = globals()[kind](int(size))
    source.write_text(text)
    driver.write_text(text.splitlines()[0] + "\nvoid work(int, void *, void *);" + MAIN)
    subprocess.run(["clang-22", "-c", driver, "-o", f"{stem}.o"], check=True)
    if subprocess.run(["pagelane-cc", "-O2", "-fopenmp-simd", "-Rpass=pagelane",
                       "-Rpass-missed=pagelane", "-fno-caret-diagnostics", *options, source,
                       f"{stem}.o", "-o", stem], stderr=sys.stdout).returncode:
        return
    subprocess.run(["clang-22", "-w", source, f"{stem}.o", "-o", f"{stem}.plain"], check=True)
    if output_of(stem) != output_of(f"{stem}.plain"):
        sys.exit("the results differ")
    print("same results")


main(*sys.argv[1:])
