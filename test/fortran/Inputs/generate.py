"""generate.py SEED COUNT [directives]: prints a Fortran program of random nests.

Each nest has its own kinds of arrays, lower bounds and counters. The program prints a checksum of
every array and of the variables that outlive the nest.
"""
import random
import sys

MARGIN = 3  # elements beyond 1..n at either end
KINDS = ["explicit", "size", "shape", "shape", "strided", "reversed", "module", "pointer",
         "component", "optional"]


class Array:
    def __init__(self, rng, number, name):
        self.kind = rng.choice(KINDS)
        self.rank = rng.choice([1, 2, 2, 2])
        self.lowers = [rng.choice([1, 1, 0, -5, 7]) for _ in range(self.rank)]
        self.variable = f"{name}{number}"
        self.name = f"box%{name}" if self.kind == "component" else self.variable
        self.field = name

    def bounds(self, last=None):
        ends = [f"{lower}:n + {lower + 2 * MARGIN - 1}" for lower in self.lowers]
        return ", ".join([*ends[:-1], f"{self.lowers[-1]}:{last}"] if last else ends)

    def deferred(self):
        return ", ".join(":" * self.rank)

    def at(self, subscripts):
        shifted = (f"{at} + ({lower + MARGIN - 1})" for at, lower in zip(subscripts, self.lowers))
        return f"{self.name}({', '.join(shifted)})"

    def is_argument(self):
        return self.kind not in ("module", "component")

    def declaration(self):
        open_ended = ", ".join(f"{lower}:" for lower in self.lowers)
        return {"explicit": f"real(8) :: {self.name}({self.bounds()})",
                "size": f"real(8) :: {self.name}({self.bounds('*')})",
                "pointer": f"real(8), pointer :: {self.name}({self.deferred()})",
                "optional": f"real(8), optional :: {self.name}({open_ended})",
                }.get(self.kind, f"real(8) :: {self.name}({open_ended})")

    def allocation(self):
        if self.kind == "strided":
            rest = ", m" * (self.rank - 1)
            return f"allocate({self.name}(2 * m{rest}))"
        return f"allocate({self.name}({self.bounds()}))"

    def actual(self):
        rest = ", :" * (self.rank - 1)
        section = {"strided": f"(::2{rest})",
                   "reversed": f"({':, ' * (self.rank - 1)}n + {self.lowers[-1] + 2 * MARGIN - 1}"
                               f":{self.lowers[-1]}:-1)"}
        return self.name + section.get(self.kind, "")


class Nest:
    def __init__(self, rng, number, has_directives):
        self.rng, self.number, self.has_directives = rng, number, has_directives
        self.arrays = [Array(rng, number, name) for name in "abc"]
        self.windows = rng.sample(self.arrays, rng.randint(1, 2)) if has_directives else []
        self.labels = 0
        self.is_parallel = not has_directives and rng.random() < 0.3

    def subscript(self, counters):
        return f"{self.rng.choice(counters)} + ({self.rng.choice([0, 0, 0, 1, -1, 2])})"

    def element(self, array, counters):
        chosen = self.rng.sample(counters, array.rank) if len(counters) >= array.rank else None
        return array.at([self.subscript([chosen[i]] if chosen else counters)
                         for i in range(array.rank)])

    def value(self, arrays, counters):
        first, second = (self.element(self.rng.choice(arrays), counters) for _ in range(2))
        return self.rng.choice([
            f"0.3d0 * {first} + 0.4d0 * {second}", f"{first} * 0.5d0 - {counters[-1]} / 64d0",
            f"min({first}, {second})", f"0.1d0 * {first} * sin({second})",
            f"sqrt(abs({first}))", f"halved({first})"])

    def statement(self, counters):
        target, value = self.element(self.rng.choice(self.arrays), counters), self.value(
            self.arrays, counters)
        self.labels += 1
        return self.rng.choice([
            [f"{target} = {value}"], [f"{target} = 0.5d0 * {target} + {value}"],
            [f"{target} = 0.5d0 * {target} + {value}"], [f"s = 0.5d0 * s + {value}"],
            [f"t = {value}", f"{target} = t"], [f"if ({value} > 0.2d0) {target} = 0.25d0"],
            [f"if ({counters[-1]} == {counters[0]} + 1) goto {self.labels}", f"{target} = {value}",
             f"{self.labels} continue"]])

    def head(self, counter, outer):
        first = self.rng.choice(["1", "1", "2", *(f"{c}" for c in outer[-1:])])
        last = self.rng.choice(["n", "n", "n - 1", *(f"min({c} + 9, n)" for c in outer[-1:])])
        return self.rng.choice([f"do {counter} = {first}, {last}"] * 4 + [
            f"do {counter} = {last}, {first}, -1", f"do {counter} = {first}, {last}, 2"])

    def transfers(self, counters):
        lines = []
        for array in self.windows:
            start = array.at([self.rng.choice([*counters, "1"]) for _ in range(array.rank)])
            start = start[len(array.name) + 1:-1]
            # Only an assumed size cannot be clipped.
            sizes = [str(self.rng.choice([1, 8, 16])) for _ in range(array.rank)]
            sizes[-1] = self.rng.choice("123") if array.kind == "size" else sizes[-1]
            word = self.rng.choice(["load", "load", "load", "prefetch", "store", None])
            operands = "" if word == "store" else f", {start}, {', '.join(sizes)}"
            lines += [f"!$scm {word} ({array.name}{operands})"] if word else []
        return lines

    def loop(self, outer, depth):
        counter = "ijk"[len(outer)]
        counters = [*outer, counter]
        body = []
        if depth > 1:
            body += self.transfers(counters)
            body += self.statement(counters) if self.rng.random() < 0.2 else []
            body += self.loop(counters, depth - 1)
        for _ in range(self.rng.randint(1, 2) if depth == 1 else self.rng.random() < 0.2):
            body += self.statement(counters)
        return [self.head(counter, outer), *body, "end do"]

    def parallel_loop(self):
        """Each iteration writes its own element of the first array, and reads the others."""
        target, *sources = self.arrays
        counters = ["i", "j"][:target.rank]
        own = target.at(counters)
        body = [f"t = {self.value(sources, counters)}", *self.rng.choice([
            [], ["do while (abs(t) < 40)", "t = 2 * abs(t) + 0.125d0", "end do"],
            ["do k = 1, n", f"t = 0.5d0 * t + {self.value(sources, [*counters, 'k'])}",
             *self.rng.choice([[], ["if (t > 0.9d0) exit"]]), "end do"]]),
            self.rng.choice([f"{own} = t", f"if (t > 0.3d0) {own} = {own} + t"])]
        if self.rng.random() < 0.5:
            ranges = [f"{c} = {self.rng.choice(['1:n', 'n:1:-1', '2:n:2'])}" for c in counters]
            self.rng.shuffle(ranges)
            return [f"do concurrent ({', '.join(ranges)})", *body, "end do", "t = 0; k = 0"]
        heads = [f"do {counter} = 1, n" for counter in reversed(counters)]
        clause = "!$omp simd private(t, k)"
        heads = ([f"{clause} collapse({len(heads)})", *heads] if self.rng.random() < 0.5
                 else [*heads[:-1], clause, heads[-1]])
        return [*heads, *body, *["end do"] * len(counters), "i = 0; j = 0"]

    def procedure(self):
        rng, dummies = self.rng, [array for array in self.arrays if array.is_argument()]
        counters = rng.choice(["integer :: i, j, k", "integer :: i, j, k", "integer(8) :: i, j, k",
                               "integer, save :: i, j, k"][:2 if self.is_parallel else 4])
        peeks = "; ".join(f"call peek{8 if '(8)' in counters else 4}({c})" for c in "ijk")
        begins = [f"!$scm begin ({a.name}, {'16, ' * a.rank}{', '.join('0' * a.rank)})"
                  + rng.choice(["", " buffers(2)"]) for a in self.windows]
        nest = (self.parallel_loop() if self.is_parallel
                else self.loop([], rng.choice([1, 2, 2, 3, 3])))
        after = rng.choice([[], ["call note(s)"], ["call note(t)", "print *, i, j, k"],
                            [peeks]])
        names = ", ".join(["n", "box", *(a.name for a in dummies)])
        return [f"subroutine nest{self.number}({names})",
                "integer :: n", f"type(box{self.number}) :: box", counters, "real(8) :: s, t",
                *(array.declaration() for array in dummies), "i = 0; j = 0; k = 0; s = 0; t = 0",
                *rng.choice([[], [peeks, "call note(t)"]]),
                *begins, *self.transfers([]), *nest,
                *(f"!$scm end ({a.name})" for a in self.windows), *after, "end subroutine"]

    def declarations(self):
        return [f"type box{self.number}", "integer :: first",
                *(f"real(8), allocatable :: {a.field}({a.deferred()})" for a in self.arrays
                  if a.kind == "component"), "end type",
                *(f"real(8), allocatable :: {a.name}({a.deferred()})" for a in self.arrays
                  if a.kind == "module")]

    def trial(self):
        dummies = [array for array in self.arrays if array.is_argument()]
        actuals = ", ".join(["n", "box", *(a.actual() for a in dummies)])
        return [f"subroutine try{self.number}(n)", "use nests", f"type(box{self.number}) :: box",
                *(f"real(8), {'pointer' if a.kind == 'pointer' else 'allocatable'} :: "
                  f"{a.name}({a.deferred()})" for a in dummies), f"m = n + {2 * MARGIN}",
                *(array.allocation() for array in self.arrays),
                *(f"call fill({a.name}, size({a.name}))" for a in self.arrays),
                f"call nest{self.number}({actuals})",
                *(f"call show({self.number}, {a.name}, size({a.name})); deallocate({a.name})"
                  for a in self.arrays), "end subroutine"]


HELPERS = """
subroutine fill(x, length)
real(8) :: x(length)
!$scm off
do i = 1, length
x(i) = mod(i * 37 + length, 101) / 101d0
end do
end subroutine
subroutine show(number, x, length)
real(8) :: x(length)
integer(8) :: mixed
mixed = 0
!$scm off
do i = 1, length
mixed = ieor(ishftc(mixed, 7), transfer(x(i), mixed))
end do
print *, number, mixed
end subroutine
subroutine note(x)
real(8) :: x
print *, x
end subroutine
subroutine peek4(counter)
integer :: counter
print *, counter
end subroutine
subroutine peek8(counter)
integer(8) :: counter
print *, counter
end subroutine"""


def main(seed, count, *words):
    rng = random.Random(int(seed))
    nests = [Nest(rng, number, "directives" in words) for number in range(int(count))]
    lines = ["module nests", *(line for nest in nests for line in nest.declarations()), "contains",
             "pure real(8) function halved(x)", "real(8), intent(in) :: x", "halved = x / 2",
             "end function", *(line for nest in nests for line in nest.procedure()), "end module",
             *(line for nest in nests for line in nest.trial()),
             "integer, parameter :: sizes(3) = [0, 5, 43]", "do l = 1, 3",
             *(f"call try{nest.number}(sizes(l))" for nest in nests), "end do", "end"]
    print("\n".join(lines))
    print(HELPERS if "directives" in words else HELPERS.replace("!$scm off\n", ""))


main(*sys.argv[1:])
