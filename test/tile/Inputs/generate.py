"""Prints random loop nests for runner.c. Usage: generate.py SEED COUNT [ONLY]"""
import random
import sys
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import Iterator, Sequence, TypeVar

T = TypeVar("T")
TYPES = ["double", "float", "unsigned", "size_t", "unsigned char", "short"]
REALS = ("double", "float")
INDEX_TYPES = ["int"] * 8 + ["long"] * 3 + ["size_t", "unsigned"] * 2
NARROW_TYPES = ["short", "unsigned short", "signed char", "unsigned char", "long long"]
SIZES = {1: 2500, 2: 75, 3: 27, 4: 12, 5: 8, 6: 6}  # by depth


@dataclass
class Index:
    """A counter or subscript, from `low` to about `scale` times the size."""

    text: str
    low: int = 0
    scale: int = 1


@dataclass
class Array:
    name: str
    type: str
    rank: int
    style: str
    scale: int = 1


class Writer:
    """Writes one nest."""

    def __init__(self, seed: str) -> None:
        self.random = random.Random(seed)
        self.suffix = seed.split()[-1]
        self.lines: list[str] = []
        self.declarations: list[str] = []
        self.helpers: list[str] = []
        self.arrays: list[Array] = []
        self.outputs: list[Array] = []
        self.counters: list[Index] = []
        self.scalars: list[str] = []
        self.results: list[str] = []
        self.names = self.depth = self.indent = 0
        self.type = self.pick(["double"] * 5 + ["float"] * 2 + TYPES)
        self.index_type = self.pick(INDEX_TYPES)
        # How often it strays from the plainest choice, bounds a loop by a counter, and reads
        # what it writes elsewhere.
        self.oddness = self.pick([0.03, 0.1, 0.1, 0.25])
        self.slant = 2 * self.oddness
        self.tangle = self.pick([0, 0, 0.1, 0.4])
        # Most assignments of some nests keep the least or the greatest value.
        self.extreme = self.pick(["", "", "MIN", "MAX"]) if self.type not in REALS else ""
        self.sizes = self.pick([["n"], ["n", "m"], ["n", "m", "p"], ["in->n", "in->m", "in->p"],
                                ["N", "M"]])

    def pick(self, choices: Sequence[T]) -> T:
        return self.random.choice(choices)

    def chance(self, share: float) -> bool:
        return self.random.random() < share

    def odd(self) -> bool:
        return self.chance(self.oddness)

    def name(self, stem: str) -> str:
        self.names += 1
        return f"{stem}{self.names}"

    def line(self, text: str) -> None:
        self.lines.append("  " * (self.indent + 1) + text)

    @contextmanager
    def block(self, head: str) -> Iterator[None]:
        self.line(head + " {")
        self.indent += 1
        scalars = list(self.scalars)
        yield
        self.scalars = scalars
        self.indent -= 1
        self.line("}")

    def array(self, rank: int, is_output: bool = False) -> Array:
        styles = ["flat"] if rank == 1 else ["flat", "flat", "vla", "vla", "fixed", "tight"]
        styles += ["rows"] * 2 * (rank == 2) + [self.pick(["flat", "struct", "records"])]
        style = self.pick(styles)
        kind = self.pick(TYPES) if self.odd() and not is_output else self.type
        # A real number out of an integer's range has no defined conversion.
        kind = self.type if kind in REALS and self.type not in REALS else kind
        array = Array("abcdef"[len(self.arrays)], kind, rank, style)
        self.arrays.append(array)
        self.outputs += [array] * is_output
        return array

    def declare(self, array: Array, size: int) -> str:
        name, operand = array.name, f"in->{array.name}"
        dimensions = [f"{name}h", f"{name}w"][3 - array.rank:]
        if array.style == "fixed":
            dimensions = [f"{array.scale * size} + MARGIN"] * len(dimensions)
        shaped = f"(*{name})" + "".join(f"[{dimension}]" for dimension in dimensions)
        declarator = {"vla": shaped, "fixed": shaped, "rows": f"**{name}"}.get(array.style)
        kind = f"struct {{ {array.type} x, y, z; }}" if array.style == "records" else array.type
        return (f"{self.index_type} {name}h = {operand}.height, {name}w = {operand}.width; "
                f"{kind} {declarator or '*' + name} = "
                f"{operand}.{'rows' if array.style == 'rows' else 'data'};")

    def element(self, array: Array, subscripts: Sequence[Index]) -> str:
        array.scale = max(array.scale, *(subscript.scale for subscript in subscripts))
        name, texts = array.name, [subscript.text for subscript in subscripts]
        texts[0] = f"ROW({texts[0]})" if array.style == "rows" else texts[0]
        if array.style in ("vla", "fixed", "rows"):
            return name + "".join(f"[{text}]" for text in texts)
        pitches = {"tight": [self.sizes[0]] * 2,
                   "struct": [f"in->{name}.height", f"in->{name}.width"]
                   }.get(array.style, [f"{name}h", f"{name}w"])
        flat = texts[0]
        for pitch, text in zip(pitches[3 - array.rank:], texts[1:]):
            flat = f"({flat}) * {pitch} + {text}"
        if self.chance(self.oddness / 3):
            flat = f"({self.pick(INDEX_TYPES + NARROW_TYPES)})({flat})"
        base = f"(({array.type} *)in->{name}.data)" if array.style == "struct" else name
        return f"{base}[{flat}]" + f".{self.pick('xxyz')}" * (array.style == "records")

    def near(self, index: Index, reach: int = 2) -> Index:
        offset = self.random.randint(-min(index.low, reach), reach)
        text = f"{index.text} {'+-'[offset < 0]} {abs(offset)}" if offset else index.text
        return Index(text, index.low + offset, index.scale)

    def subscript(self, counter: Index) -> Index:
        if not self.odd():
            return counter
        other, step = self.pick(self.counters or [counter]), self.pick([2, 2, 3])
        return self.pick([
            self.near(counter), self.near(counter), Index(str(self.random.randrange(3)), 0, 0),
            Index(f"{counter.text} + {other.text}", 0, counter.scale + other.scale), other,
            Index(f"{step} * ({counter.text}) + {self.random.randrange(2)}", 0,
                  step * counter.scale),
            Index(f"{self.pick(self.sizes)} - 1 - ({counter.text})"),
            Index(f"{self.pick(self.sizes)} + {counter.text} - ({other.text})", 0,
                  counter.scale + 1)])

    def somewhere(self, array: Array) -> str:
        count = min(array.rank, len(self.counters))
        chosen = self.random.sample(self.counters, count)
        if self.chance(0.6):
            chosen.sort(key=self.counters.index)
        chosen += [Index(str(self.random.randrange(3)), 0, 0)] * (array.rank - count)
        return self.element(array, [self.subscript(counter) for counter in chosen])

    def operand(self) -> str:
        if self.scalars and self.chance(0.35):
            return self.pick(self.scalars)
        if self.counters and self.chance(self.oddness / 2):
            return f"({self.type})({self.pick(self.counters).text} % 3)"
        inputs = [array for array in self.arrays if array not in self.outputs]
        pool = self.outputs if self.chance(self.tangle) or not inputs else inputs
        return f"R({self.somewhere(self.pick(pool))})"

    def blend(self, operands: Sequence[str]) -> str:
        """A sum that stays small, and tells its operands apart."""
        if self.type not in REALS:
            return " + ".join(f"{2 * i + 3}u * {text}" for i, text in enumerate(operands))
        suffix = "f" * (self.type == "float")
        return " + ".join(f"{self.random.uniform(0.5, 1) / len(operands):.2f}{suffix} * {text}"
                          for text in operands)

    def complex_number(self) -> str:
        return f"__builtin_complex(({self.type}){self.operand()}, ({self.type}){self.operand()})"

    def pair_helper(self, first: str, second: str) -> str:
        """Calls a function that takes a struct, and may return early."""
        name = self.name(f"mix{self.suffix}_")
        early = self.pick(["", "if (p.x > p.y) return p.y; "])
        self.helpers.append(f"struct {name} {{ {self.type} x, y; }}; static {self.type} {name}("
                            f"struct {name} p) {{ {early}return {self.blend(['p.x', 'p.y'])}; }}")
        return f"{name}((struct {name}){{{first}, {second}}})"

    def value(self) -> str:
        first, second = self.operand(), self.operand()
        if self.odd():
            rare = [f"({self.condition()} ? {first} : {second})", f"MAX({first}, {second})"]
            if self.type in REALS:
                rare.append(f"{self.pick(['__real__', '__imag__'])}({self.complex_number()} * "
                            f"{self.complex_number()})")
                return self.pick([*rare, f"{first} / (2 + fabs({second}))", f"sqrt(fabs({first}))"])
            divisor = self.operand()
            return self.pick([*rare, f"({divisor} & 3 ? 1u * {first} / ({divisor} & 3) : 1)"])
        if self.chance(0.05):
            return self.pair_helper(first, second)
        one = "" if self.type in REALS else "1u * "
        return self.pick([first, f"{one}{first} * {second}", self.blend([first, second]),
                          f"{self.blend([first])} * {second}"])

    def condition(self) -> str:
        if self.chance(0.5) or not self.counters:
            operand = self.operand()
            limit = self.pick(["-0.5", "0", "0.99"])
            return self.pick([f"{operand} > {limit}" if self.type in REALS else f"{operand} & 4"]
                             * 4 + ["in->flag"])
        left, right = self.pick(self.counters).text, self.near(self.pick(self.counters)).text
        size, relation = self.pick(self.sizes), self.pick(["<", "<=", "==", "!=", ">", ">="])
        return self.pick([f"{left} {relation} {right}", f"{left} + {right} {relation} {size}",
                          f"{left} {relation} {self.random.randrange(6)}", f"{left} % 2",
                          f"{left} > 1 && {right} < {size} - 2", f"{left} == 0 || {right} > 4",
                          f"(unsigned)({left} - 2) < {size} - 3"])

    def bounds(self, margin: int) -> tuple[Index, Index]:
        size = self.pick(self.sizes)
        low = margin or self.pick([0, 0, 0, 1, 2])
        first, end = Index(str(low), low, 0), Index(f"{size} - {low}" if low else size)
        if self.odd():
            end = Index(str(self.pick([0, 1, 3, 4, 5, 7])))
        if not self.counters or not self.chance(self.slant):
            return first, end
        outer = self.near(self.pick(self.counters), 1)
        return self.pick([
            (outer, end), (first, outer), (outer, end), (first, outer),
            (outer, Index(f"{outer.text} + {size}", 0, outer.scale + 1)),
            (outer, Index(f"{outer.text} + 3", 0, outer.scale)),
            (first, Index(f"{size} - ({outer.text})")),
            (first, Index(f"MIN({size}, {outer.text} + 4)")),
            (Index(f"MAX(0, {outer.text} - 3)"), Index(f"MIN({size}, {outer.text} + 4)"))])

    @contextmanager
    def loop(self, bounds: tuple[Index, Index] | None = None, margin: int = 0,
             is_plain: bool = False) -> Iterator[Index]:
        first, end = bounds or self.bounds(margin)
        name = self.name("i")
        kind = self.pick(INDEX_TYPES + NARROW_TYPES) if self.odd() else self.index_type
        start = f"{kind} {name}"
        if self.odd() and len(self.results) < 4:
            self.declarations.append(f"{start} = 0;")
            self.results.append(name)
            start = name
        head = f"{start} = {first.text}; {name} < {end.text}; {name}++"
        if self.odd() and not is_plain:
            down = f"{start} = {end.text}; {name}-- > {first.text};"
            signed_down = f"{start} = {end.text} - 1; {name} >= {first.text}; {name}"
            is_signed = "unsigned" not in kind and kind != "size_t"
            head = self.pick([head.replace("++", f" += {self.pick([2, 3])}"), down,
                              head.replace(" < ", " <= "), head.replace(" < ", " != "),
                              *[signed_down + "--", signed_down + " -= 2"] * is_signed])
        opening, closing = f"FOR ({head})", ""
        if self.chance(self.oddness / 3):
            self.line(f"{start} = {first.text};")
            opening = self.pick(["do", f"if ({name} < {end.text}) do"])
            closing = f" WHILE (++{name} < {end.text});"
        self.counters.append(Index(name, first.low, max(end.scale, 1)))
        self.depth = max(self.depth, len(self.counters))
        with self.block(opening):
            if self.chance(self.oddness / 2) and not is_plain:
                self.line(f"if ({self.condition()}) {self.pick(['continue'] * 4 + ['break'])};")
            yield self.counters[-1]
        self.lines[-1] += closing
        self.counters.pop()

    def assign(self, target: str, value: str, operators: Sequence[str] = ("=", "+=", "-=")) -> None:
        guard = f"if ({self.condition()}) " if self.chance(self.oddness) else ""
        if self.extreme and target.startswith("W(") and "++" not in target and "+=" not in target:
            extreme = self.pick(["MIN", "MAX"]) if self.odd() else self.extreme
            value, operators = f"{extreme}(R{target[1:]}, ({self.type})({value}))", ["="]
        self.line(f"{guard}{target} {self.pick(operators)} {value};")

    def scalar(self, value: str) -> str:
        name = self.name("s")
        if self.chance(0.3) and len(self.results) < 4:
            self.declarations.append(f"{self.type} {name} = 1;")
            self.results.append(name)
            self.line(f"{name} = {value};")
        else:
            self.line(f"{self.type} {name} = {value};")
        return name

    def statement(self) -> None:
        if self.scalars and self.chance(0.3):
            self.assign(self.pick(self.scalars), self.value())
        elif self.chance(0.15):
            self.scalars.append(self.scalar(self.value()))
        else:
            self.assign(f"W({self.somewhere(self.pick(self.outputs))})", self.value())

    def accumulate(self, target: str, loops: int) -> None:
        """A sum over further loops, in a scalar or in its element."""
        total = f"W({target})"
        if self.chance(0.6):
            total = self.scalar(self.pick(["0", f"R({target})"]))
        elif self.chance(0.5):
            self.line(f"{total} = {self.pick(['0', self.blend([f'R({target})'])])};")
        with self.loops(loops):
            self.assign(total, self.value(), ["+=", "-="])
        if total != f"W({target})":
            self.assign(f"W({target})", self.pick([total, self.blend([total, self.operand()])]))

    @contextmanager
    def loops(self, count: int, margin: int = 0) -> Iterator[list[Index]]:
        if count and not margin and self.chance(0.08):
            with self.blocked_loops(count) as counters:
                yield counters
        elif count:
            with self.loop(margin=margin) as outer, self.loops(count - 1, margin) as inner:
                yield [outer, *inner]
        else:
            yield []

    @contextmanager
    def blocked_loops(self, count: int) -> Iterator[list[Index]]:
        with ExitStack() as stack:
            blocks = []
            for _ in range(count):
                (first, end), name, step = self.bounds(0), self.name("i"), self.pick([2, 4, 5, 16])
                stack.enter_context(self.block(f"FOR ({self.index_type} {name} = {first.text}; "
                                               f"{name} < {end.text}; {name} += {step})"))
                limit = self.pick([f"MIN({name} + {step}, {end.text})"] * 3 + [f"{name} + 4"])
                blocks.append((Index(name, first.low), Index(limit, 0, end.scale + 1)))
            self.random.shuffle(blocks)
            yield [stack.enter_context(self.loop(bounds)) for bounds in blocks]

    def private_array(self) -> None:
        """A few sums side by side, in an array of the loop's own."""
        name, few = self.name("t"), (Index("0"), Index(self.pick("234")))
        self.line(f"{self.type} {name}[4]{self.pick(['', ' = {0}'])};")
        with self.loop(few, is_plain=True) as i:
            self.line(f"{name}[{i.text}] = {self.value()};")
        with self.loops(self.pick([0, 1])), self.loop(few, is_plain=True) as i:
            self.assign(f"{name}[{i.text}]", self.value())
        with self.loop(few, is_plain=True) as i:
            self.assign(f"W({self.somewhere(self.pick(self.outputs))})",
                        self.blend([f"{name}[{i.text}]", f"{name}[{self.pick('01')}]"]))

    def body(self, room: int) -> None:
        count = self.pick([1, 1, 2, 2, 3])
        deepest = self.random.randrange(count)
        for item in range(count):
            if room and (item == deepest or self.chance(0.3)):
                with self.loop():
                    self.body(room - 1 if item == deepest else 0)
            elif self.odd() or self.chance(self.tangle / 2):
                with self.block(f"if ({self.condition()})"):
                    self.body(min(room, 1))
                with self.block("else"):
                    self.statement()
            elif self.chance(0.05):
                self.private_array()
            elif room and self.chance(0.4):
                self.accumulate(self.somewhere(self.pick(self.outputs)), 1)
            else:
                self.statement()

    def any_tree(self) -> None:
        depth = self.pick([1, 2, 2, 2, 3, 3, 3, 4])
        for number in range(self.random.randint(2, 5)):
            self.array(self.random.randint(1, min(depth, 3)), number == 0 or self.chance(0.3))
        if self.chance(0.25):
            self.results.append("carried")
            self.scalars.append("carried")
            self.declarations.append(f"{self.type} carried = 1;")
        with self.loop():
            self.body(depth - 1)

    def contraction(self) -> None:
        rank, summed = self.pick([1, 2, 2, 2, 3]), self.pick([1, 1, 1, 2, 3])
        output = self.array(rank, True)
        for _ in range(2):
            self.array(self.random.randint(1, min(rank + summed, 3)))
        with self.loops(rank) as counters:
            self.random.shuffle(counters)
            self.accumulate(self.element(output, [self.subscript(i) for i in counters]), summed)

    def stencil(self) -> None:
        rank, reach = self.pick([1, 2, 2, 3]), self.pick([1, 1, 2])
        fields = [self.array(rank, True) for _ in range(self.pick([1, 2, 2, 3]))]
        self.array(rank)
        steps = self.pick(["1", "5", f"MIN({self.sizes[-1]}, 9)", self.sizes[-1]])
        with self.loop((Index("0"), Index(steps))):
            for number, target in enumerate(fields):
                with self.loops(rank, reach) as point:
                    sources = [fields[number - 1]] * 3 + self.arrays
                    taps = [self.element(self.pick(sources), [self.near(i, reach) for i in point])
                            for _ in range(self.random.randint(1, 4))]
                    self.assign(f"W({self.element(target, point)})",
                                self.blend([f"R({tap})" for tap in taps]), ["="])
                if self.odd():
                    self.statement()

    def swapping_stencil(self) -> None:
        """A time loop whose arrays change places."""
        rank, reach = self.pick([1, 2, 2]), self.pick([1, 1, 2])
        fields = [self.array(rank, True) for _ in range(self.pick([2, 2, 3]))]
        style = self.pick(["tight", "fixed", "rows"]) if rank > 1 else "flat"
        for field in fields:
            field.style = style
        names = [field.name for field in fields]
        with self.loop((Index("0"), Index(self.pick(["5", "6", f"{self.sizes[-1]} / 4"])))):
            with self.loops(rank, reach) as point:
                taps = [self.element(self.pick(fields[1:]), [self.near(i, reach) for i in point])
                        for _ in range(self.random.randint(1, 4))]
                self.assign(f"W({self.element(fields[0], point)})",
                            self.blend([f"R({tap})" for tap in taps]), ["=", "=", "+="])
            moves = "".join(f"{to} = (void *){source}; "
                            for to, source in zip(names, [*names[1:], "held"]))
            self.line(f"void *held = a; {moves}")
            if self.odd():
                self.statement()
        self.line(f"W({self.element(fields[0], [Index('1', 1, 0)] * rank)}) += 1;")

    def row_helper(self, target: Array, source: Array, row: Index, factor: str) -> None:
        """Calls a function that has the loop over a row."""
        name = self.name(f"add{self.suffix}_")
        self.helpers.append(
            f"static void {name}({self.index_type} n, {self.type} *y, const {source.type} *x, "
            f"{self.type} s) {{ FOR ({self.index_type} i = 0; i < n; i++) "
            f"W(y[i]) += {self.blend(['s', 'R(x[i])'])}; }}")
        starts = [self.element(array, [row, Index("0", 0, 1)][-array.rank:])
                  for array in (target, source)]
        self.line(f"{name}({self.sizes[-1]}, &{starts[0]}, &{starts[1]}, {factor});")

    def row_passes(self) -> None:
        """Passes over a row, each of which needs a result of the one before."""
        matrix, vector, source = self.array(2, True), self.array(1, True), self.array(2)
        for array in self.arrays:
            array.style = array.style.replace("records", "flat")
        with self.loop() as row:
            total = self.scalar(self.operand())
            for _ in range(self.random.randint(2, 4)):
                kind = self.pick(["sum", "sum", "row", "row", "column", "helper"])
                if kind == "helper":
                    self.row_helper(self.pick([matrix, vector]), source, row, total)
                    continue
                before, total = total, self.scalar("0") if kind == "sum" else total
                with self.loop() as column:
                    at = [row, self.subscript(column)]
                    read = self.pick([source, source, matrix, vector])
                    target = {"sum": total, "row": f"W({self.element(matrix, at)})",
                              "column": f"W({self.element(vector, [column])})"}[kind]
                    self.assign(target, self.blend([
                        f"R({self.element(read, at[-read.rank:])})", before]), ["+=", "+=", "="])
                if self.chance(0.3):
                    self.line(f"{total} = {self.blend([total, self.operand()])};")

    def work_array(self) -> None:
        """Each iteration fills a vector afresh, updates it, and reads it out."""
        output, work = self.array(self.pick([2, 3]), True), self.array(1, True)
        self.tangle = self.pick([0, 0, 0.3])
        self.array(2)
        whole = (Index("0"), Index(self.sizes[0]))
        with self.loops(output.rank - 1) as outer:
            with self.loop(whole) as i:
                self.line(f"W({self.element(work, [i])}) = {self.pick(['0', self.operand()])};")
                if self.chance(0.4):
                    self.accumulate(self.element(work, [i]), 1)
            for _ in range(self.pick([0, 1, 1, 2])):
                with self.loops(self.pick([0, 1, 1])), self.loop(self.pick([whole, None])) as i:
                    self.assign(f"W({self.element(work, [self.subscript(i)])})", self.value())
            with self.loop(self.pick([whole, whole, None])) as i:
                self.assign(f"W({self.element(output, [*outer, i])})",
                            f"R({self.element(work, [self.subscript(i)])})")

    def recurrence(self) -> None:
        """Sweeps along rows or columns, each element made from those just before it."""
        fields = [self.array(2, True) for _ in range(self.pick([1, 2]))]
        self.array(2)
        with self.loops(self.pick([0, 0, 1])), self.loop(margin=2) as row:
            for _ in range(self.pick([1, 2])):
                with self.loop(margin=2) as column:
                    order = self.pick([1, 1, -1])
                    for target in self.random.sample(fields, self.random.randint(1, len(fields))):
                        taps = [self.element(self.pick([target, *self.arrays]), [
                            self.near(row, self.chance(self.tangle)), self.near(column)][::order])
                            for _ in range(self.random.randint(1, 3))]
                        self.assign(f"W({self.element(target, [row, column][::order])})",
                                    self.blend([f"R({tap})" for tap in taps]))

    def at_edge(self, index: Index) -> Index:
        """Clamped, mirrored or wrapped around."""
        text, size = index.text, self.pick(self.sizes)
        return Index(self.pick([
            text, f"MAX({text}, 0)", f"MIN({text}, {size} - 1)",
            f"MIN(MAX({text}, 0), {size} - 1)", f"({text} < 0 ? -({text}) : {text})",
            f"({text} < 0 ? {size} - 1 : {text} >= {size} ? 0 : {text})",
            f"(({text} + {size}) % ({size} > 0 ? {size} : 1))", f"(({text} + 8) % 7)",
            f"({text} == 3 ? 1 : 2 * ({text}) + 6)"]), 0, 2)

    def filter(self) -> None:
        """A window on an array, which sticks out at its edges."""
        rank = self.pick([1, 2, 2])
        output, source = self.array(rank, True), self.array(rank)
        self.array(2)
        window = (Index("0"), Index(self.pick(["3", "5", "11", self.sizes[-1]])))
        with self.loops(2) as point, ExitStack() as stack:
            target = f"W({self.element(output, point[-rank:])})"
            offsets = [self.pick(["0", "1", "2"]) if self.chance(0.6)
                       else stack.enter_context(self.loop(window)).text for _ in range(rank)]
            taps = [self.element(source, [
                self.at_edge(Index(f"{i.text} + {offset} - {self.pick('012')}"))
                for i, offset in zip(point[::self.pick([1, 1, 1, -1])], offsets)])
                for _ in range(self.random.randint(1, 3))]
            self.assign(target, self.blend([*(f"R({tap})" for tap in taps), self.operand()]))

    def factorization(self) -> None:
        matrix, zero, end = self.array(2, True), Index("0"), Index(self.sizes[0])
        other = self.pick([matrix, matrix, self.array(2)])

        def beside(counter: Index, is_after: bool) -> tuple[Index, Index]:
            edge = Index(counter.text + self.pick(["", " + 1"]))
            return (edge, end) if is_after else (zero, edge)

        def update(i: Index, j: Index, k: Index) -> None:
            left = self.element(other, [i, k])
            right = self.element(matrix, self.pick([[k, j], [k, j], [j, k]]))
            product = f"1u * R({left}) * R({right})"
            self.assign(f"W({self.element(matrix, [i, j])})", f"{product} / 16", ["-="])

        with self.loop((zero, end)) as outer:
            for _ in range(self.pick([1, 1, 2])):
                with self.loop(self.pick([beside(outer, True), beside(outer, False),
                                          (zero, end)])) as middle:
                    pair = self.pick([[outer, middle], [middle, outer]])
                    scale = (f"W({self.element(matrix, pair)})", self.blend(
                        [f"R({self.element(matrix, at)})" for at in (pair, [outer, outer])]), ["="])
                    if self.chance(0.3):
                        self.assign(*scale)
                    is_after = self.chance(0.5)
                    with self.loop(beside(self.pick([outer, middle]), is_after)) as inner:
                        update(*([middle, inner, outer] if is_after else [*pair, inner]))
                    if self.chance(0.3):
                        self.assign(*scale)

    def one_matrix(self) -> None:
        """Parts of one array that meet in triangles, with tiles that cut across them."""
        self.oddness, self.slant, self.sizes = 0.03, 0.7, self.sizes[:1]
        matrix = self.array(2, True)

        def update() -> None:
            target, *sources = (
                self.element(matrix, [self.near(self.pick(self.counters), self.chance(0.2))
                                      for _ in range(2)]) for _ in range(self.pick([2, 3])))
            self.assign(f"W({target})", self.blend([f"R({source})" for source in sources]))

        with self.loop():
            for _ in range(self.pick([1, 1, 2])):
                with self.loop():
                    for is_deeper in self.pick([[False], [True], [False, True], [True, False]]):
                        with self.loops(is_deeper):
                            update()

    def walk(self) -> None:
        """Pointers and indices that advance by themselves, within a row or through the nest."""
        output, source = self.array(1, True), self.array(1)
        output.style = source.style = "flat"
        self.array(2)
        self.declarations.append(f"{output.type} *to = a; {source.type} *from = b; "
                                 f"{self.index_type} at = 0;")
        self.results += ["at", "to - a"]
        with self.loops(self.pick([0, 1, 1, 2])):
            if self.chance(0.5):
                self.line(f"from = &{self.somewhere(source)};")
            with self.loop():
                target = self.pick(["*to++", "a[at++]", "*(to += 2)"])
                value = self.blend([self.pick(["R(*from++)", "R(*from--)"]), self.operand()])
                self.line(f"W({target}) {self.pick(['=', '+='])} {value};")
            if self.counters and self.chance(0.4):
                self.line(self.pick(["to += 3;", f"at += {self.sizes[0]};", "to--;"]))

    def shuffle(self, places: Sequence[str], room: int) -> None:
        """Moves values among a few scalars and elements, under branches on those same values."""
        for _ in range(self.random.randint(1, 3) + 2 * (room > 1)):
            reads = [f"R({place})" for place in places] + self.scalars * 2
            writes = [f"W({place})" for place in places] + self.scalars * 2
            first, second = self.pick(reads), self.pick(reads)
            test = self.pick([f"{first} > {second}", self.condition(),
                              f"{first} {'> 0' if self.type in REALS else '& 2'}"])
            kind = self.random.randrange(10 if room else 6)
            if kind < 4:
                self.assign(self.pick(writes), self.pick([
                    first, first, self.blend([first, self.operand()]),
                    f"{test} ? {first} : {self.blend([second])}"]), ["=", "=", "-="])
            elif kind < 6:
                self.scalars.append(self.scalar(self.pick([first, self.blend([first, second])])))
            elif kind < 9:
                with self.block(f"if ({test})"):
                    self.shuffle(places, room - 1)
                    if self.chance(0.1):
                        self.line("continue;")
                with self.block("else"):
                    if self.chance(0.7):
                        self.shuffle(places, room - 1)
            else:
                with self.loop():
                    self.shuffle([*places, self.somewhere(self.arrays[-1])][-3:], room - 1)

    def tangled_body(self) -> None:
        rank = self.pick([1, 2, 2])
        outputs = [self.array(rank, True) for _ in range(self.pick([1, 2]))]
        self.array(2)
        with self.loop() as outer:
            for _ in range(self.pick([0, 1, 2])):
                self.scalars.append(self.scalar(self.operand()))
            with self.loops(rank - 1) as inner:
                point = [*inner, outer]
                self.shuffle([self.element(array, point) for array in outputs]
                             + [self.element(outputs[0], [self.near(i, 1) for i in point])
                                for _ in range(self.chance(0.3))], 2)
            for name in self.scalars:
                self.assign(f"W({self.element(outputs[-1], [outer] * rank)})", name, ["+="])

    def lookups(self) -> None:
        """Reads at subscripts that depend on data, perhaps from what the nest writes."""
        rank = self.pick([1, 1, 2])
        output, keys = self.array(rank, True), self.array(rank)
        keys.type = self.pick(["unsigned", "unsigned char", "short", "size_t"])
        table = output if self.chance(0.3) else self.array(self.pick([1, 1, 2]))
        with self.loops(rank) as point:
            key = Index(f"(R({self.element(keys, point)}) & {self.pick([3, 15])})", 0, 0)
            if self.chance(0.3):
                key = Index(f"{key.text} + {point[-1].text}")
            found = self.element(table, [*point[:table.rank - 1], key])
            self.assign(f"W({self.element(output, point)})",
                        self.blend([f"R({found})", self.operand()]))

    def function(self, name: str) -> tuple[str, str]:
        """Gives the definition, and its entry in the table of nests."""
        self.pick([self.any_tree, self.tangled_body, self.one_matrix] * 4 + [self.walk]
                  + [self.contraction, self.stencil, self.factorization, self.row_passes] * 2
                  + [self.swapping_stencil, self.work_array, self.recurrence, self.filter,
                     self.lookups])()
        size = SIZES[min(self.depth, 6)]
        tile = ", ".join(str(self.pick([1, 2, 3, 5, 7, 9])) for _ in range(self.pick([1, 2, 3])))
        text = [*self.helpers, f"static void {name}(Arguments *in) {{",
                f"  enum {{ N = {size}, M = {size * 3 // 4} }};",
                f"  {self.index_type} n = in->n, m = in->m, p = in->p;",
                *(f"  {self.declare(array, size)}" for array in self.arrays),
                *(f"  {declaration}" for declaration in self.declarations),
                *[f"#pragma scm tile({tile})"] * self.chance(0.75), *self.lines,
                *(f"  in->results[{i}] = {value};" for i, value in enumerate(self.results)), "}"]
        layouts = ", ".join(f"{{sizeof({a.type}), {a.rank}, {a.scale}, {a.type in REALS:d}, "
                            f"{a.style == 'records':d}}}" for a in self.arrays)
        return "\n".join(text), f"{{{name}, {size}, {{{layouts}}}}}"


def program(seed: int, count: int, only: int | None = None) -> str:
    """With `only`, the nests before that one are empty, so that it keeps its number and cases."""
    nests = [Writer(f"{seed} {number}").function(f"nest{number}") for number in range(count)]
    if only is not None:
        nests = [("", "{skip, 1}")] * only + [nests[only]]
    return "\n".join(['#include "nests.h"', "static void skip(Arguments *in) {}",
                      *(text for text, _ in nests if text), "const Nest NESTS[] = {",
                      *(f"  {entry}," for _, entry in nests), "  {0}};"])


if __name__ == "__main__":
    print(program(*map(int, sys.argv[1:])))
