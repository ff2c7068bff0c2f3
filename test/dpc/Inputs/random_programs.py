"""Random DPC programs, each with its serial twin. Every block starts afresh and prints digests."""
import random
from dataclasses import dataclass, field, replace
from typing import Callable

from lockstep import (Expression, Lines, Statement, apply, choice, conditional, evaluate, fresh,
                      held, indented, jump, loop, mono, sequence, step, store, switch)
from random_expressions import (FEATURES, GLOBALS, INTEGERS, PLAIN, POINTERS, REALS, RECORD,
                                Domain, Expressions, Function, ID, Variable)

SMALL_SHAPES = [[1], [2], [7], [17], [64], [65], [131], [1025], [1, 1], [1, 9], [9, 1], [2, 2],
                [5, 13], [16, 16], [3, 67], [33, 4], [1, 1, 3], [2, 3, 5], [4, 1, 19], [3, 8, 8]]
LARGE_SHAPES = [[9001], [16384], [20011], [101, 103], [3, 4099], [2311, 5], [7, 31, 53]]
OUTER = [Variable("outer_int", "int", "outer_int"), Variable("outer_long", "long", "outer_long"),
         Variable("outer_real", "double", "outer_real"), Variable("(*alias)", "long", "total")]
COUNTERS = ["counter0", "counter1", "counter2"]
NOTHING = Statement([], [])


@dataclass
class Selection:
    """Which statements to leave out, while a failing program is made smaller."""
    omitted: set[int] = field(default_factory=set)
    count: int = 0
    kept: list[int] = field(default_factory=list)

    def filter(self, make: Callable[[], Statement]) -> Statement:
        number, start = self.count, len(self.kept)
        self.count += 1
        self.kept.append(number)
        statement = make()
        if number not in self.omitted:
            return statement
        del self.kept[start:]
        return NOTHING


def for_loop(start: Statement, test: Expression, advance: Expression, body: Statement) -> Statement:
    whole = loop(f"for ({start.dpc[0]} {test.dpc}; {advance.dpc})", "", test, body, advance.code)
    return Statement(whole.dpc, ["{", *start.twin, *whole.twin, "}"])


@dataclass
class Statements(Expressions):
    selection: Selection = field(default_factory=Selection)
    counters: list[str] = field(default_factory=list)
    jumps: tuple[str, ...] = ()
    function: Function | None = None
    locals: int = 0

    def new_local(self, type: str, poly: bool, length: int = 0, writable: bool = True) -> Variable:
        self.locals += 1
        name = f"{'local' if poly else 'single'}{self.locals}"
        return Variable(name, type, name, poly, length, writable)

    def declare(self, variable: Variable, values: list[Expression]) -> Statement:
        name, length = variable.name, variable.length
        suffix, values = f"[{length}]" * bool(length), [held(each) for each in values]
        start = ", ".join(each.dpc for each in values)
        twin = [f"POLY({variable.type}{suffix}, {name});" if variable.poly
                else f"{variable.type} {name}{suffix};", "{"]
        for index, each in enumerate(values):
            twin += [*each.code,
                     f"EACH {variable.mention.value}{f'[{index}]' * bool(length)} = {each.value};"]
        self.variables.append(variable)
        return Statement([f"{'mono ' * (not variable.poly)}{variable.type} {name}{suffix} = "
                          f"{'{' + start + '}' if length else start};"], [*twin, "}"])

    def declaration(self) -> Statement:
        def poly(type: str) -> Statement:
            return self.declare(self.new_local(type, True), [self.value(type, 2, True)])

        scalar = self.rng.choice(["long", *INTEGERS, *REALS, *REALS])
        return self.pick(
            (5, "", lambda: poly(scalar)), (1, "links", lambda: poly(self.domain.pointer)),
            (2, "", lambda: self.declare(self.new_local("long", True), [self.uniform()])),
            (1, "aggregates", lambda: poly(RECORD)),
            (1, "aggregates", lambda: self.declare(self.new_local(scalar, True, 2),
                                                   [self.value(scalar, 1), self.value(scalar, 0)])),
            (3, "monos", lambda: self.declare(self.new_local(scalar, False),
                                              [self.mono_integer()])))

    def scope(self, depth: int, count: int, last: Callable[[], Statement] | None = None,
              jumps: tuple[str, ...] = ()) -> Statement:
        outer = self.variables[:], self.jumps
        self.jumps += jumps
        parts = [self.declaration() if "locals" in self.features and self.rng.random() < .3
                 else self.selection.filter(lambda: self.statement(depth)) for _ in range(count)]
        if last:
            parts.append(last())
        self.variables, self.jumps = outer
        return sequence(parts)

    def body(self, depth: int, jumps: tuple[str, ...] = ()) -> Statement:
        return self.scope(depth - 1, self.rng.randint(1, 3), jumps=jumps)

    def repetition(self, depth: int) -> Statement:
        """A counter that only grows bounds every loop."""
        variables, counters = self.variables[:], self.counters[:]
        if self.counters and self.rng.random() < .3:
            name = self.counters.pop()
            counter = Variable(name, "int", name, writable=False)
            start = evaluate(store(counter.mention, name, "", mono(0)))
            self.variables.append(counter)
        else:
            is_mono = "monos" in self.features and self.rng.random() < .3
            counter = self.new_local("int", not is_mono, writable=False)
            varies = not is_mono and self.rng.random() < .15
            start = self.declare(counter, [apply("{} & 1", self.integer(0)) if varies else mono(0)])
        bound = self.pick((2, "", lambda: mono(self.rng.randint(1, 4))),
                          (1, "", lambda: apply("({} & 3)", self.uniform())),
                          (2, "", lambda: apply("({} & 3)", self.integer(1))))
        advance = step(counter.mention, counter.root, "+", True)
        form = self.rng.choice(["for", "for", "for", "while", "do"])
        if form != "for" and counter.name in bound.dpc:
            bound = mono(2)
        test = apply("{} < {}", counter.mention if form == "for" else advance, bound)
        if self.rng.random() < .2:
            test = choice("({0} && {1})", "({0} && {1})", test, self.condition(1, True), mono(0))
        body = self.body(depth, ("break", "continue"))
        self.variables, self.counters = variables, counters
        if form == "for":
            return for_loop(start, test, advance, body)
        clause = f"while ({test.dpc})"
        head, tail = ("do", f" {clause};") if form == "do" else (clause, "")
        whole = sequence([start, loop(head, tail, test, body, [])])
        return Statement(["{", *indented(whole.dpc), "}"], ["{", *whole.twin, "}"])

    def cases(self, depth: int) -> Statement:
        selector = apply("{} & 3", self.rng.choice([self.integer(1, True), self.uniform()]))
        labels = self.rng.sample([0, 1, 2, 3, None], self.rng.randint(1, 4))
        return switch(selector, [(label, self.scope(
            depth - 1, self.rng.randint(0, 2),
            (lambda: jump("break")) if self.rng.random() < .6 else None, ("break",)))
            for label in labels])

    def result(self) -> Statement:
        assert self.function
        result = self.function.result
        value = self.value(result.type, 2, True) if result.poly else self.mono_integer()
        return Statement([f"return {value.dpc};"],
                         ["{", *value.code, f"EACH result[i] = {value.value};", "}",
                          *jump("return").twin])

    def escape(self) -> Statement:
        keyword = self.rng.choice(self.jumps)
        return conditional(self.condition(1), self.scope(
            0, self.rng.randint(0, 1),
            self.result if keyword == "return" else lambda: jump(keyword)), NOTHING)

    def copy(self, source: Variable, target: Variable, own_source: float,
             own_target: float) -> Statement:
        """Assigns one whole member to another."""
        value, place = self.member(source, 1, own_source), self.member(target, 1, own_target)
        if source.length:
            box = fresh("box")
            value, place = (apply("{}", each, twin=f"(*({box} *)&{{}})") for each in (value, place))
            copy = evaluate(store(place, target.root, "", value))
            return Statement([f"{place.dpc} = {value.dpc};"], [
                f"typedef struct {{ {source.type} all[{source.length}]; }} {box};", *copy.twin])
        return evaluate(store(place, target.root, "", value))

    def shift(self) -> Statement:
        member = self.rng.choice(self.members)
        return self.copy(member, member, *self.rng.sample([0, 1e9], 2))

    def aggregate(self) -> Statement:
        row, twin_row, record = self.domain.members[-3:]
        place = self.place(lambda each: each.type == RECORD, 1, True, False)
        if place and self.rng.random() < .5:
            return evaluate(store(place.lvalue, place.root, "", self.record(1)))
        return self.copy(*self.rng.choice([(row, row), (row, twin_row), (twin_row, row),
                                           (record, record)]), 5, 10)

    def relink(self) -> Statement:
        kept = self.visible(lambda each: each.type == self.domain.pointer)
        link = self.member(Variable("link", self.domain.pointer, "link"), 0, 20)
        target = self.rng.choice([link, *(each.mention for each in kept)])
        return evaluate(store(target, "link", "", self.vp(1)))

    def count_on(self) -> Statement:
        """Changes a local in a way that may leave it the same for all VPs."""
        locals = self.visible(lambda each: each.writable and each.type == "long" and
                              each.name.startswith("local") and not each.length)
        if not locals:
            return NOTHING
        local = self.rng.choice(locals)
        op = self.rng.choice(["", "+"])
        return evaluate(store(local.mention, local.root, op, self.uniform()))

    def time_steps(self) -> Statement:
        """A long loop of stencils, as in a simulation."""
        def update() -> Statement:
            member = self.rng.choice(self.members)
            change = evaluate(store(self.member(member, 0, 1e9), member.root,
                                    self.rng.choice(["", "", "+"]), self.value(member.type, 2)))
            guarded = conditional(self.condition(0), change, NOTHING)
            return self.rng.choice([change, change, guarded])

        counter = self.new_local("int", True, writable=False)
        start = self.declare(counter, [mono(0)])
        test = apply(f"{{}} < {self.rng.randint(2, 19)}", counter.mention)
        body = sequence([self.selection.filter(update) for _ in range(self.rng.randint(1, 3))])
        self.variables.pop()
        return for_loop(start, test, step(counter.mention, counter.root, "+", True), body)

    def dead_branch(self, depth: int) -> Statement:
        was_dead, self.is_dead = self.is_dead, True
        body = self.body(depth)
        self.is_dead = was_dead
        test = self.rng.choice(["({} < closed)", "({} % 3 * closed)"])
        return conditional(apply(test, ID), body, NOTHING)

    def statement(self, depth: int) -> Statement:
        nests = depth > 0
        return self.pick(
            (8, "", lambda: evaluate(self.effect(self.rng.randint(0, 3)))),
            (2, "locals", self.count_on), (3, "shifts", self.shift),
            (1.5, "aggregates", self.aggregate),
            (1, "links", self.relink), (3 * bool(self.jumps), "jumps", self.escape),
            (4 * nests, "branches", lambda: conditional(
                self.condition(2, True), self.body(depth),
                self.body(depth) if self.rng.random() < .5 else NOTHING)),
            (nests, "branches", lambda: self.dead_branch(depth)),
            (4 * nests, "loops", lambda: self.repetition(depth)),
            (1.5 * nests, "switches", lambda: self.cases(depth)))

    def recursion(self) -> Statement:
        assert self.function
        levels = self.function.parameters[0].mention
        call = self.call(False, 1, self.function, apply("{} - 1", levels))
        member = self.domain.members[0]
        keep = store(self.member(member, 0, 20), member.root, "", call)
        return conditional(apply("{} > 0", levels), evaluate(keep), NOTHING)

    def member_function(self, name: str) -> tuple[Function, Statement]:
        def is_poly() -> bool:
            return self.rng.random() < .7

        types = self.rng.choices(["long", "double", "short"], k=self.rng.randint(0, 2))
        parameters = [self.new_local("int", is_poly(), writable=False),
                      *(self.new_local(type, is_poly()) for type in types)]
        result = Variable(name, self.rng.choice(["long", "int", "double"]), "", is_poly())
        self.function = Function(name, result, parameters)
        self.variables += parameters
        recurses = self.rng.random() < .4
        body = self.scope(1, self.rng.randint(0, 3), lambda: sequence([
            self.selection.filter(self.recursion) if recurses else NOTHING,
            self.scope(0, self.rng.randint(0, 1)), self.result()]), ("return",) * result.poly)
        dpc = ", ".join(f"{'mono ' * (not each.poly)}{each.type} {each.name}"
                        for each in parameters)
        twin = ", ".join(f"{each.type} *{'' if each.poly else 'all_'}{each.name}"
                         for each in parameters)
        monos = [f"{each.type} {each.name} = all_{each.name}[last_active()];"
                 for each in parameters if not each.poly]
        return self.function, Statement(
            [f"{'mono ' * (not result.poly)}{result.type} {self.domain.name}_vp::{name}({dpc}) {{",
             *indented(body.dpc), "}"],
            [f"static void {name}({result.type} *result, {twin}) {{", *monos, "NOBODY(at_return);",
             *body.twin, "RESUME(at_return, 1);", "}"])


def both(*lines: str) -> Statement:
    return Statement(list(lines), list(lines))


def new_domain(rng: random.Random, name: str, shapes: list[list[int]]) -> Domain:
    members = [("a", "long", 0), ("b", rng.choice(INTEGERS), 0), ("c", rng.choice(INTEGERS), 0),
               ("x", "double", 0), ("y", rng.choice(REALS), 0),
               ("list", rng.choice(REALS + INTEGERS), 2),
               ("row", "long", 3), ("twin_row", "long", 3), ("record", RECORD, 0)]
    return Domain(name, rng.choice(shapes), rng.random() < .5,
                  [Variable(member, type, f"{name}.{member}", True, length)
                   for member, type, length in members])


def kind_of(type: str) -> str:
    return "record" if type == RECORD else "real" if type in REALS else "int"


def define_domain(domain: Domain) -> Statement:
    """Its declaration, and the serial functions that set, print and reach its members."""
    name, size, pointer = domain.name, domain.size, domain.pointer
    fields = " ".join(f"{each.type} {each.name}{f'[{each.length}]' * bool(each.length)};"
                      for each in domain.members)
    head = f"domain {name}_vp {{ {fields} {pointer}link; }} {name}"
    shape = "".join(f"[{extent if domain.is_fixed else ''}]" for extent in domain.extents)
    vp = domain.element([mono(domain.coordinate(each, "at"))
                         for each in range(len(domain.extents))])
    first = domain.element([mono(0)] * len(domain.extents))
    parts = [(each.name + f"[{index}]" * bool(each.length), kind_of(each.type))
             for each in domain.members for index in range(each.length or 1)]

    def functions(vp: str, first: str) -> Lines:
        return [f"static void reset_{name}(void) {{", f"  for (long at = 0; at < {size}; at++) {{",
                f"    {pointer}vp = &{vp};",
                *(f"    vp->{part} = next_{kind}();" for part, kind in parts),
                f"    {vp}.link = &{first} + (next_int() + 5 + at) % {size};", "  }", "}",
                f"static void show_{name}(void) {{", f"  {pointer}{name}_0 = &{first};",
                *(f"  SHOW_EACH({kind}, {size}, {name}_0[at].{part});" for part, kind in parts),
                f"  SHOW_EACH(int, {size}, {name}_0[at].link - {name}_0);", "}",
                f"static long {name}_get({pointer}vp) {{ return vp->a + vp->b; }}",
                f"static long {name}_put({pointer}vp, long by) {{",
                "  return vp->a = vp->a * 3 + by;", "}"]

    return Statement([f"{head}{shape};", *functions(vp.dpc, first.dpc)],
                     [f"{head}[{size}];", *functions(vp.value, first.value)])


def define_block(number: int, rng: random.Random, domains: list[Domain],
                 selection: Selection) -> Statement:
    domain, density = rng.choice(domains), rng.choice([.2, .35, .5, .8])
    features = {each for each in FEATURES
                if rng.random() < density + .3 * (each in ["loops", "branches", "neighbours"])}
    is_simulation = rng.random() < .15
    if is_simulation:
        features = {"neighbours", "stencils", *(features & {"outer", "locals", "sequences"})}
    members = rng.sample(domain.members[:None if "aggregates" in features else 5],
                         rng.randint(2, 4))
    arrays = rng.sample(PLAIN, 2) * ("plain" in features)
    variables = rng.sample(GLOBALS, 3) * ("globals" in features)
    functions: list[Function] = []
    base = Statements(rng, domain, domains, features, members, arrays, variables, functions,
                      selection=selection)
    parts = []
    for index in range(rng.randint(1, 2) * ("functions" in features)):
        function, definition = replace(base, variables=variables[:]).member_function(
            f"function{number}_{index}")
        functions.append(function)
        parts.append(definition)
    base.arrays += POINTERS * ("pointers" in features)
    base.variables += rng.sample(OUTER, 3) * ("outer" in features)
    base.counters = COUNTERS[:]
    body = (base.scope(0, rng.randint(0, 2), base.time_steps) if is_simulation
            else base.scope(rng.randint(1, 3), rng.randint(2, 5)))
    p, q = (rng.choice(["ints", "ints + 1", "ints + 3", "others"]) for _ in range(2))
    rounds = f"for (int round = 0; round < {rng.choice([1, 1, 2])}; round++)"
    return sequence([
        *parts,
        both(f"static void block{number}(long *p, long *q, long *restrict r, long *alias) {{",
             f"  int outer_int = 3, {', '.join(each + ' = 9' for each in COUNTERS)};",
             "  long outer_long = -4;", "  double outer_real = 0.7;"),
        Statement([f"  {rounds} [domain {domain.name}_vp].{{",
                   *indented(indented(body.dpc)), "  }"],
                  [f"{rounds} {{ n = {domain.size}; ALL active[i] = 1;", *body.twin, "}"]),
        both(*(f"  SHOW(int, {each});" for each in COUNTERS if rng.random() < .4),
             "  SHOW(int, outer_int), SHOW(int, outer_long), SHOW(real, outer_real);", "}",
             f"static void run{number}(void) {{", f'  puts("block {number}"), fflush(stdout);',
             f"  reset_plain({number}, {domain.size});",
             *(f"  reset_{each.name}();" for each in domains),
             f"  block{number}({p}, {q}, apart, &total);",
             *(f"  show_{each.name}();" for each in domains), "  show_plain();", "}")])


def generate(seed: int, blocks: list[int], selection: Selection) -> Statement:
    """A block is the same whichever others are asked for."""
    rng = random.Random(seed)
    domains = [new_domain(rng, "large", LARGE_SHAPES), new_domain(rng, "small", SMALL_SHAPES)]
    creations = [f"  if (dpc_create({each.name}, {', '.join(map(str, each.extents))})) return 1;"
                 for each in domains if not each.is_fixed]
    return sequence([
        Statement([], ['#include "twin.h"']), both('#include "random_support.h"'),
        *map(define_domain, domains),
        Statement([f"#pragma dpc layout({each.name}, interleaved)" for each in domains
                   if rng.random() < .3], []),
        *(define_block(each, random.Random(f"{seed} {each}"), domains, selection)
          for each in blocks),
        both("int main(void) {"), Statement(creations, []),
        both(*(f"  run{each}();" for each in blocks), "}")])
