"""TUPLE on one core: the fluid solver beside ECL, SBCL and DPC, the search tree, and the REPL."""
import subprocess
import time
from pathlib import Path

from bench import chart, harness
from bench.nests.suite import FLAGS, print_markdown

HERE = Path(__file__).parent
EXAMPLES = harness.ROOT / "examples" / "tuple"
OUTPUT = harness.OUTPUT / "tuple"
TUPLE = harness.ROOT / "build" / "bin" / "tuple"
CHART = harness.ROOT / "docs" / "images" / "search-tree.svg"
ONE_CORE = {"OMP_NUM_THREADS": "1"}
LISPS = {"ECL": ["ecl", "--norc", "--shell"], "SBCL": ["sbcl", "--script"]}
STEPS_BY_SIDE = {32: 20000, 64: 5000, 128: 1250, 256: 320}
UNDECLARED_SHARE = 50  # so slow that it runs only this share of the steps
TREE_NUMBERS = 16384
FORMS = ("(ppe (* penumber penumber))",
         "(defpefun fib (n) (if (< n 2) n (+ (fib (- n 1)) (fib (- n 2)))))",
         "(reduce-+ (fib (mod penumber 16)))",
         "(ppe (loop for i below 100 collect (* i penumber)))",
         "(ppe (progn (pe-gc) t))")


def quoted(path: Path) -> str:
    return '"' + str(path).replace("\\", "\\\\").replace('"', '\\"') + '"'


def script(name: str, *forms: str) -> Path:
    path = OUTPUT / f"{name}.lisp"
    path.write_text("\n".join(["(setf *load-verbose* nil)",
                               f"(load {quoted(HERE / 'timing.lisp')})", *forms]))
    return path


def quietly(form: str) -> str:
    return f"(let ((*standard-output* (make-broadcast-stream))) {form})"


def sequential(lisp: str, is_declared: bool, side: int, steps: int) -> harness.Variant:
    name = f"{lisp}{', declared' * is_declared}"
    output = quoted(OUTPUT / f"{lisp}-{is_declared}.fas")
    path = script(f"{lisp}-{is_declared}", f"(defconstant side {side})",
                  "(push :declared *features*)" * is_declared,
                  quietly("(let ((*error-output* *standard-output*)) (load (compile-file "
                          f"{quoted(HERE / 'fluid.lisp')} :output-file {output})))"),
                  f"(print-check (timed (solve {steps})))")
    return harness.Variant(name, [*LISPS[lisp], path])


def parallel(side: int, steps: int) -> harness.Variant:
    path = script("fluid", "(defvar *steps* 0)",
                  quietly(f"(load {quoted(EXAMPLES / 'fluid.lisp')})"),
                  f"(timed (on-pes (advance {steps})))", "(print-check (pe-values psi))")
    return harness.Variant("TUPLE", [TUPLE, f"--pes={side * side}", path], ONE_CORE)


def microseconds_per_step(side: int, steps: int) -> dict[str, float]:
    twin = harness.build("tuple/fluid", harness.PAGELANE_CC, *FLAGS, "-ffp-contract=off",
                         f"-DSIDE={side}", HERE / "fluid.dpc")
    times = {}
    for is_declared, count in ((False, steps // UNDECLARED_SHARE), (True, steps)):
        variants = [*(sequential(lisp, is_declared, side, count) for lisp in LISPS),
                    parallel(side, count), harness.Variant("DPC", [twin, str(count)], ONE_CORE)]
        for name, seconds in harness.measure(variants, 3, self_timed=True).items():
            times[name] = seconds / count * 1e6
    return times


def show_solver() -> None:
    rows = [["Microseconds a step, and over TUPLE's"]]
    for side, steps in STEPS_BY_SIDE.items():
        times = microseconds_per_step(side, steps)
        rows += [[name] for name in times if len(rows) == 1]
        rows[0].append(f"{side * side:,} PEs")
        for row in rows[1:]:
            row.append(f"{times[row[0]]:,.1f} ({times[row[0]] / times['TUPLE']:.2f})")
    print_markdown("The fluid solver", rows)


def show_tree() -> None:
    path = script("tree", "(defvar *count* 1)",
                  quietly(f"(load {quoted(EXAMPLES / 'search-tree.lisp')})"),
                  f"(timed (add-numbers {TREE_NUMBERS}))", "(print (reduce-+ (size (car root))))")
    variants = [harness.Variant(str(1 << power), [TUPLE, f"--pes={1 << power}", path], ONE_CORE)
                for power in range(13)]
    times = {int(pes): seconds * 1e3
             for pes, seconds in harness.measure(variants, 3, self_timed=True).items()}
    title = f"Adding {TREE_NUMBERS:,} numbers to the search tree"
    print_markdown(title, [["PEs", *map(str, times)],
                           ["ms", *(f"{time:.0f}" for time in times.values())]])
    CHART.write_text(chart.curve(title, "PEs", times))


def show_repl() -> None:
    rows = [["Form", "ms"]]
    start = time.perf_counter()
    with subprocess.Popen([TUPLE], stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                          text=True) as repl:
        assert repl.stdin and repl.stdout
        for form in ("'started", *FORMS):
            print(form, file=repl.stdin, flush=True)
            repl.stdout.readline()
            rows.append([f"`{form}`", f"{(time.perf_counter() - start) * 1e3:.1f}"])
            start = time.perf_counter()
    print_markdown("From a form to its answer; the first includes the start", rows)


def main() -> None:
    harness.run([harness.ROOT / "scripts" / "install-packages", "sbcl"])
    OUTPUT.mkdir(parents=True, exist_ok=True)
    show_solver()
    show_tree()
    show_repl()


if __name__ == "__main__":
    main()
