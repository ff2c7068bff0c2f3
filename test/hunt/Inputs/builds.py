"""Other builds of Pagelane to hunt with: under a sanitizer, or with a fault planted."""
import os
import re
import shlex
import shutil
import subprocess
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]


def build(source: Path, tree: Path, flags: str, *targets: str) -> None:
    if not (tree / "build.ninja").exists():
        subprocess.run(["cmake", "-S", source, "-B", tree, "-GNinja", "-DPAGELANE_TUPLE=OFF",
                        f"-DCMAKE_C_FLAGS={flags}", f"-DCMAKE_CXX_FLAGS={flags}"],
                       check=True, stdout=subprocess.DEVNULL)
    subprocess.run(["ninja", "-C", tree, *targets], check=True, stdout=subprocess.DEVNULL)


def clang_file(name: str) -> Path:
    printed = subprocess.check_output(["clang-22", f"-print-file-name={name}"], text=True)
    return Path(printed.strip())


def put_first_on_path(folder: Path) -> None:
    os.environ["PATH"] = f"{folder.resolve()}{os.pathsep}{os.environ['PATH']}"


def wrap(folder: Path, command: Path, environment: str, first: str, last: str = "") -> None:
    folder.mkdir(parents=True, exist_ok=True)
    script = folder / command.name
    program = shlex.quote(str(command))
    script.write_text(f'#!/bin/sh\n{environment} exec {program} {first} "$@" {last}\n')
    script.chmod(0o755)
    put_first_on_path(folder)


def use_thread_sanitizer(folder: Path) -> None:
    """For the programs and the runtime."""
    os.environ["TSAN_OPTIONS"] = "ignore_noninstrumented_modules=1 halt_on_error=1"
    os.environ["OMP_TOOL_LIBRARIES"] = str(clang_file("../../libarcher.so"))  # shows libomp's waits
    tree = folder.resolve() / "thread"
    build(ROOT, tree, "-fsanitize=thread -gline-tables-only", "runtime")
    wrap(tree / "wrappers", Path(shutil.which("pagelane-cc")), "", "-fsanitize=thread",
         shlex.quote(str(tree / "lib" / "libpagelane.a")))


def use_address_sanitizer(folder: Path) -> None:
    """With UBSan, for the plugin, the commands and the runtime."""
    library = clang_file("libclang_rt.asan-x86_64.so")
    shared = f"-shared-libasan -Wl,-rpath,{library.parent}"
    # Clang keeps its memory until it exits, and is not instrumented itself.
    # Reports go to files, since SimGrid's stacks draw a warning that is no fault.
    tree = folder.resolve() / "address"
    os.environ["ASAN_OPTIONS"] = ("detect_leaks=0 detect_container_overflow=0 "
                                  "allow_user_poisoning=0 verify_asan_link_order=0 "
                                  f"log_path='{tree}/report'")
    build(ROOT, tree, "-fsanitize=address,undefined -fno-sanitize=vptr -fno-sanitize-recover=all "
          f"-gline-tables-only -Wno-unused-command-line-argument {shared}")
    put_first_on_path(tree / "bin")
    # The programs are only linked with it, since instrumented ones would not be staged.
    for command in "pagelane-cc", "pagelane-fc":
        wrap(tree / "wrappers", tree / "bin" / command, f"LD_PRELOAD={library}",
             f"{library} -Wl,-rpath,{library.parent}")


SANITIZERS = {"address": use_address_sanitizer, "thread": use_thread_sanitizer}


@dataclass
class Fault:
    """The function gives this answer at once."""
    folder: str
    function: str
    answer: str
    family: str
    machines: tuple[str, ...] = ()  # the kinds that use the function, if few do


FAULTS = [
    Fault("passes/tile", "dependence_least", "0", "nests"),
    Fault("passes/tile", "leads_to", "false", "nests"),
    Fault("passes/nest", "can_hold", "true", "nests"),
    Fault("passes/nest", "is_filled_first", "true", "nests"),
    Fault("passes/nest", "is_apart_from_writes", "true", "nests", ("unit",)),
    Fault("runtime/tiles", "__pagelane_extents_are_apart", "true", "nests"),
    Fault("passes/tile", "find_dependences", "", "fortran"),
    Fault("passes/stream", "tracks_may_meet", "false", "streams"),
    Fault("runtime/streams", "store_shown", "", "streams"),
    Fault("passes/tile", "find_dependences", "", "csmith"),
    Fault("passes/stage", "excludes", "true", "directives"),
    Fault("passes/stage", "examine_call", "(Intruder){0}", "directives"),
    Fault("passes/simd", "may_regroup", "true", "simd-updates"),
    Fault("passes/vectorize", "needs_test", "false", "simd-aliases"),
    Fault("passes/vectorize", "fold_identity", "LLVMConstNull(type)", "simd-updates"),
    Fault("passes/vectorize", "needs_a_lane", "false", "vp-loops"),
    Fault("passes/vectorize", "may_wrap", "false", "vp-loops"),
    Fault("passes/vectorize", "is_dense", "true", "vp-loops"),
    Fault("passes/vectorize", "body_is_surely_linear", "true", "csmith-lanes"),
    Fault("frontend/dpc", "accesses_meet", "false", "dpc"),
    Fault("frontend/dpc", "loop_diverges", "false", "dpc"),
    Fault("frontend/dpc", "term_is_safe", "true", "dpc"),
]


def definition_of(root: Path, fault: Fault) -> tuple[Path, int]:
    """The file, and where the function's body starts."""
    for path in sorted((root / fault.folder).glob("*.c")):
        found = re.search(rf"(?m)^\w[^(\n]*\b{fault.function}\([^;{{]*\{{", path.read_text())
        if found:
            return path, found.end()
    raise LookupError(f"{fault.folder} does not define {fault.function}")


def copy_sources(folder: Path) -> Path:
    copy = folder.resolve() / "planted"
    shutil.rmtree(copy, ignore_errors=True)
    shutil.copytree(ROOT, copy, ignore=lambda at, _: {"build", ".git"} if at == str(ROOT) else {})
    put_first_on_path(copy / "build" / "bin")
    return copy


@contextmanager
def planted(copy: Path, fault: Fault):
    path, start = definition_of(copy, fault)
    text = path.read_text()
    path.write_text(f"{text[:start]} return {fault.answer};{text[start:]}")
    build(copy, copy / "build", "-w")
    yield
    path.write_text(text)
