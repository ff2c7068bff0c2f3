"""Random expressions whose meaning DPC defines.

Only one operand of an operator stores, unless both are simple stores to unrelated places, and no
poly variable is stored and read without an order, which C leaves undefined.
"""
import math
import random
from dataclasses import dataclass, field, replace
from typing import Callable, TypeVar

from lockstep import (ANYTHING, Expression, apply, call_in_turn, call_together, choice, comma,
                      mono, reduction, step, store, survey)

T = TypeVar("T")
INTEGERS = ["long", "int", "unsigned", "short", "unsigned char", "unsigned long"]
REALS = ["double", "float"]
RECORD = "struct record"
COMPASS = {"north": (-1, 0), "south": (1, 0), "west": (0, -1), "east": (0, 1),
           "northwest": (-1, -1), "northeast": (-1, 1), "southwest": (1, -1), "southeast": (1, 1)}
FEATURES = ("neighbours remote links plain pointers globals outer reductions scans nested "
            "sequences calls functions aggregates locals monos branches loops switches jumps "
            "shifts scatters").split()


@dataclass(frozen=True)
class Variable:
    """A name, or with `length` an array. `root` is the same for all that may overlap."""
    name: str
    type: str
    root: str
    poly: bool = False
    length: int = 0
    writable: bool = True

    @property
    def mention(self) -> Expression:
        return Expression(self.name, self.name + "[i]" * self.poly, self.poly)


@dataclass
class Domain:
    name: str
    extents: list[int]
    is_fixed: bool
    members: list[Variable]

    @property
    def size(self) -> int:
        return math.prod(self.extents)

    @property
    def pointer(self) -> str:
        return f"domain {self.name}_vp *"

    def coordinate(self, dimension: int, id: str = "i") -> str:
        return f"({id} / {math.prod(self.extents[dimension + 1:])} % {self.extents[dimension]})"

    def flat(self, indices: list[str]) -> str:
        return " + ".join(f"({index}) * {math.prod(self.extents[dimension + 1:])}"
                          for dimension, index in enumerate(indices))

    def element(self, indices: list[Expression]) -> Expression:
        holes = ["{}"] * len(indices)
        return apply(self.name + "[{}]" * len(indices), *indices,
                     twin=f"{self.name}[{self.flat(holes)}]", poly=True)


@dataclass(frozen=True)
class Function:
    name: str
    result: Variable
    parameters: list[Variable]  # the first bounds the depth of recursion


@dataclass(frozen=True)
class Place:
    lvalue: Expression
    type: str
    root: str


GLOBALS = [Variable("total", "long", "total"), Variable("journal", "long", "journal"),
           Variable("narrow", "unsigned short", "narrow"), Variable("sum", "double", "sum"),
           Variable("rough", "float", "rough"), Variable("shared", RECORD, "shared")]
PLAIN = [Variable("ints", "long", "ints"), Variable("others", "long", "ints"),
         Variable("bytes", "unsigned char", "bytes"), Variable("reals", "double", "reals")]
POINTERS = [Variable("p", "long", "ints"), Variable("q", "long", "ints"),
            Variable("r", "long", "apart")]
ID = Expression("ID", "i", True)


@dataclass
class Expressions:
    """Each region draws on only a few features and members, so that they meet often."""
    rng: random.Random
    domain: Domain
    domains: list[Domain]
    features: set[str]
    members: list[Variable]
    arrays: list[Variable]
    variables: list[Variable]
    functions: list[Function]
    hidden: frozenset[str] = field(default_factory=frozenset)
    is_dead: bool = False  # no VP gets here, so what all would share may trap

    def pick(self, *options: tuple[float, str, Callable[[], T]]) -> T:
        """Each option has a weight, and the feature that it needs, if any."""
        allowed = [each for each in options
                   if each[0] and (not each[1] or each[1] in self.features)]
        return self.rng.choices(allowed, [each[0] for each in allowed])[0][2]()

    def visible(self, wanted: Callable[[Variable], bool]) -> list[Variable]:
        return [each for each in self.variables if wanted(each) and each.root not in self.hidden]

    def beside(self, other: Expression, make: Callable[[], T]) -> T:
        hidden = self.hidden
        self.hidden |= {root for root in other.written if root.startswith("local")}
        self.hidden |= {ANYTHING} if other.stores else set()
        made = make()
        self.hidden = hidden
        return made

    def below(self, bound: int, depth: int) -> Expression:
        return apply(f"(long)((unsigned long){{}} % {bound})", self.integer(depth))

    def small(self, depth: int) -> Expression:
        if "stencils" in self.features:
            return mono(self.rng.randint(-2, 2))
        return self.pick((3, "", lambda: mono(self.rng.randint(-2, 2))),
                         (1, "", lambda: mono(self.rng.randint(-70, 70))),
                         (1, "", lambda: apply("(long)({} % 5)", self.uniform())),
                         (depth > 0, "", lambda: apply("(long)({} % 3)", self.integer(depth - 1))))

    def neighbour(self, depth: int) -> Expression:
        domain = self.domain

        def ring() -> Expression:
            name, offset = self.rng.choice([("successor", 1), ("predecessor", -1)])
            return Expression(f"{name}()", f"({domain.name} + wrap(i + {offset}, n))", True)

        def grid(pattern: str, offsets: list[Expression]) -> Expression:
            indices = [f"wrap({domain.coordinate(dimension)} + {{}}, {extent})"
                       for dimension, extent in enumerate(domain.extents)]
            return apply(pattern, *offsets, twin=f"({domain.name} + {domain.flat(indices)})",
                         poly=True)

        def compass() -> Expression:
            name = self.rng.choice(sorted(COMPASS))
            return grid(f"{name}()", [mono(offset) for offset in COMPASS[name]])

        rank = len(domain.extents)
        return self.pick((2, "", ring), (4 * (rank == 2), "", compass),
                         (2, "", lambda: grid(f"dpc_neighbor({', '.join(['{}'] * rank)})",
                                              [self.small(depth) for _ in range(rank)])))

    def coordinate(self, dimension: int) -> Expression:
        return Expression(f"dpc_index({dimension})", self.domain.coordinate(dimension), True)

    def element(self, domain: Domain, depth: int) -> Expression:
        def index(dimension: int) -> Expression:
            extent, rank = domain.extents[dimension], len(self.domain.extents)
            source = dimension if dimension < rank and self.rng.random() < .8 else 0
            own = ID if rank == 1 else self.coordinate(source)
            fits = self.domain.extents[source] <= extent
            return self.pick((4 * fits, "", lambda: own),
                             (fits, "", lambda: apply(f"{extent - 1} - {{}}", own)),
                             (1, "", lambda: apply(f"({{}} + 1) % {extent}", own)),
                             (1, "", lambda: mono(self.rng.randrange(extent))),
                             (1, "", lambda: apply(f"(unsigned){{}} % {extent}", self.uniform())),
                             (2, "", lambda: self.below(extent, depth - 1)))
        return domain.element([index(dimension) for dimension in range(len(domain.extents))])

    def vp(self, depth: int) -> Expression:
        """A pointer to a VP of this domain."""
        kept = self.visible(lambda each: each.type == self.domain.pointer)
        this = Expression("this", f"({self.domain.name} + i)", True)
        return self.pick(
            (.5, "", lambda: this), (4, "neighbours", lambda: self.neighbour(depth)),
            (3 * bool(kept), "", lambda: self.rng.choice(kept).mention),
            (2, "links", lambda: Expression("link", f"{self.domain.name}[i].link", True)),
            (depth > 0, "links", lambda: apply("{}->link", self.vp(depth - 1))),
            (1, "remote", lambda: apply("(&{})", self.element(self.domain, depth))),
            (.5, "remote", lambda: apply("({} - {} % 3)", this, ID)),
            (.3 * (depth > 0), "", lambda: choice("({} ? {} : {})", "({} ? {} : {})",
                                                  self.condition(0), self.vp(0), self.vp(0))))

    def member(self, member: Variable, depth: int, own: float = 5) -> Expression:
        name = member.name
        return self.pick(
            (own, "", lambda: Expression(name, f"{self.domain.name}[i].{name}", True)),
            (3, "neighbours", lambda: apply("{}->" + name, self.neighbour(depth))),
            (1.5 * ("stencils" not in self.features), "",
             lambda: apply("{}->" + name, self.vp(depth))),
            (2, "remote", lambda: apply("{}." + name, self.element(self.domain, depth))))

    def plain_index(self, depth: int) -> Expression:
        forms = ["{}", "{}", "{} + 1", "{} + 2", "2 * {}", "2 * {} + 1", "{} / 2",
                 f"{self.domain.size} - {{}}"]
        return self.pick((6, "", lambda: apply(self.rng.choice(forms), ID)),
                         (1, "", lambda: apply("{} + ({} & 3)", ID, self.uniform())),
                         (1, "", lambda: apply("{} & 7", self.uniform())),
                         (1, "", lambda: apply("{} & 7", self.integer(depth - 1))),
                         (1, "", lambda: self.below(self.domain.size, depth - 1)))

    def part(self, whole: Expression, variable: Variable, depth: int, split: bool) -> Place:
        if variable.length:
            index = self.pick((2, "", lambda: mono(self.rng.randrange(variable.length))),
                              (1, "", lambda: apply("{} & 1", self.uniform())),
                              (1, "", lambda: self.below(variable.length, depth - 1)))
            whole = apply("{}[{}]", whole, index)
        if variable.type != RECORD or not split:
            return Place(whole, variable.type, variable.root)
        name, type = self.rng.choice([("count", "int"), ("weight", "double"), ("pair", "short")])
        return self.part(apply("{}." + name, whole),
                         Variable(name, type, variable.root, length=2 * (name == "pair")), depth,
                         True)

    def any_place(self, depth: int, to_store: bool, split: bool) -> Place:
        def of_member() -> Place:
            member = self.rng.choice(self.members)
            own = 40 if to_store and "scatters" not in self.features else 5
            return self.part(self.member(member, depth, own), member, depth, split)

        def of_any_domain() -> Place:
            domain = self.rng.choice(self.domains)
            member = self.rng.choice(domain.members)
            return self.part(apply("{}." + member.name, self.element(domain, depth)), member,
                             depth, split)

        def of_variable() -> Place:
            variable = self.rng.choice(variables)
            return self.part(variable.mention, variable, depth, split)

        def of_array() -> Place:
            array = self.rng.choice(self.arrays)
            pattern = self.rng.choice(["{}[{}]", "{}[{}]", "(*({} + ({})))"])
            return Place(apply(pattern, array.mention, self.plain_index(depth)), array.type,
                         array.root)

        variables = self.visible(lambda each: "*" not in each.type and
                                 (each.writable or not to_store))
        return self.pick((6, "", of_member), (.7, "remote", of_any_domain),
                         (4 * bool(variables), "", of_variable),
                         (3 * bool(self.arrays), "", of_array))

    def place(self, wanted: Callable[[Place], bool], depth: int, to_store: bool = False,
              split: bool = True) -> Place | None:
        places = (self.any_place(depth, to_store, split) for _ in range(12))
        return next((each for each in places if wanted(each)), None)

    def load(self, is_real: bool, depth: int) -> Expression:
        place = self.place(lambda each: (each.type in REALS) == is_real, depth)
        return place.lvalue if place else apply("({} * 0.25)", ID) if is_real else ID

    def uniform(self) -> Expression:
        """An integer that is likely to be the same for all VPs."""
        if self.is_dead and self.rng.random() < .7:
            return mono(self.rng.choice(["(5 / closed)", "apart[(closed - 1) * (1L << 40)]"]))
        known = self.visible(lambda each: each.type in INTEGERS and not each.length and
                             not (each.poly and each.writable))
        if self.rng.random() < .3:
            known += self.visible(lambda each: each.type == "long" and not each.length)[-1:]
        return self.rng.choice(known[-4:]).mention if known else mono(self.rng.randrange(9))

    def mono_integer(self) -> Expression:
        tries = (self.integer(1) for _ in range(9))
        return next((each for each in tries if not each.poly), mono(2))

    def operands(self, make: Callable[[int, bool], Expression], depth: int,
                 stores: bool) -> list[Expression]:
        first = make(depth - 1, stores)
        both = [first, self.beside(first, lambda: make(depth - 1, False))]
        self.rng.shuffle(both)
        return both

    def condition(self, depth: int, stores: bool = False) -> Expression:
        def compare(make: Callable[[int, bool], Expression]) -> Expression:
            op = self.rng.choice(["<", ">", "<=", "!=", "=="])
            return apply(f"({{}} {op} {{}})", *self.operands(make, depth, stores))

        def logical() -> Expression:
            first, second = self.condition(depth - 1, stores), self.condition(depth - 1, stores)
            if self.rng.random() < .5:
                return choice("({0} && {1})", "({0} && {1})", first, second, mono(0))
            return choice("({0} || {2})", "({0} || {2})", first, mono(0), second)

        def position() -> Expression:
            dimension = self.rng.randrange(len(self.domain.extents))
            index, extent = self.rng.choice([(ID, self.domain.size), (
                self.coordinate(dimension), self.domain.extents[dimension])])
            bound = self.rng.choice([mono(0), mono(extent - 1), mono(extent), self.uniform(),
                                     mono(self.rng.randrange(extent))])
            return apply(f"({{}} {self.rng.choice(['==', '==', '<', '>=', '!='])} {{}})", index,
                         bound)

        return self.pick(
            (3, "", lambda: apply(f"({{}} & {self.rng.choice([1, 2, 3, 5])})",
                                  self.integer(depth - 1, stores))),
            (2, "", lambda: compare(self.integer)), (1, "", lambda: compare(self.real)),
            (2, "", position), (1, "", lambda: apply("({} & 1)", self.uniform())),
            (2 * (depth > 0), "sequences", logical),
            (.3 * (depth > 0), "links", lambda: apply("({} < {})", self.vp(0), self.vp(0))),
            (depth > 0, "reductions", lambda: survey(self.rng.choice(["any", "all"]),
                                                     self.condition(depth - 1, stores))))

    def number(self, is_real: bool, depth: int, stores: bool) -> Expression:
        """The forms that integers and reals share."""
        make = self.real if is_real else self.integer
        ops = ["+", "+", "-", "*"] + ([] if is_real else ["^", "|", "&"])
        reductions = ["+", "+", "*", "<?", ">?"] + ([] if is_real else ["^", "|", "&"])
        extreme, function = self.rng.choice([("<?", "MINIMUM"), (">?", "MAXIMUM")])
        return self.pick(
            (8, "", lambda: apply(f"({{}} {self.rng.choice(ops)} {{}})",
                                  *self.operands(make, depth, stores))),
            (.7, "", lambda: apply(f"({{}} {extreme} {{}})", *self.operands(make, depth, stores),
                                   twin=function + "({}, {})")),
            (.7, "", lambda: apply(f"(({self.rng.choice(REALS if is_real else INTEGERS)}){{}})",
                                   make(depth - 1, stores))),
            (.3, "", lambda: apply("((poly){})", make(depth - 1, stores), twin="{}", poly=True)),
            (2, "sequences", lambda: choice("({} ? {} : {})", "({} ? {} : {})",
                                            self.condition(depth - 1, stores),
                                            make(depth - 1, stores), make(depth - 1, stores))),
            (2 * stores, "sequences", lambda: comma(self.effect(depth - 1), make(depth - 1, True))),
            (1.5, "reductions", lambda: reduction(self.rng.choice(reductions),
                                                  make(depth - 1, stores))),
            (.7, "scans", lambda: survey("scan", make(depth - 1, stores))),
            (4 * stores, "nested", lambda: self.assignment(is_real, depth - 1)),
            (stores, "nested", lambda: self.two_stores(is_real)),
            (4 * (stores and bool(self.functions)), "", lambda: self.call(is_real, depth - 1)))

    def integer(self, depth: int, stores: bool = False) -> Expression:
        if depth <= 0 or self.rng.random() < .15:
            last = len(self.domain.extents) - 1
            return self.pick(
                (8 if depth > -2 else 0, "", lambda: self.load(False, depth)),
                (1.5, "", lambda: mono(self.rng.randrange(1, 9))), (1, "", lambda: ID),
                (1.5, "", self.uniform),
                (.5, "", lambda: self.coordinate(self.rng.randint(0, last))),
                (.2, "", lambda: Expression(f"dpc_extent({self.domain.name}, {last})",
                                            f"{self.domain.extents[last]}L")))
        unary = ["(~{})", "(- {})", "({} >> 2)", "({} / 3)", "({} % 7)"]
        return self.pick(
            (12, "", lambda: self.number(False, depth, stores)),
            (1.5, "", lambda: apply(self.rng.choice(unary), self.integer(depth - 1, stores))),
            (.5, "", lambda: apply("({} / (({} & 3) + 1))",
                                   *self.operands(self.integer, depth, stores))),
            (1, "", lambda: self.condition(depth - 1, stores)),
            (.5, "", lambda: apply("truncated({})", self.real(depth - 1, stores), poly=True)),
            (.5, "links", lambda: apply("({} - {})", self.vp(depth - 1), self.vp(0))),
            (1, "reductions", lambda: survey(self.rng.choice(["count", "first"]),
                                             self.condition(depth - 1, stores))),
            (1, "reductions", lambda: survey(self.rng.choice(["argmin", "argmax"]), self.rng.choice(
                [self.integer, self.real])(depth - 1, stores))),
            (2, "calls", lambda: self.query(depth - 1)),
            (3 * stores, "calls", lambda: self.command(depth - 1)))

    def real(self, depth: int, stores: bool = False) -> Expression:
        if depth <= 0 or self.rng.random() < .15:
            return self.pick(
                (8 if depth > -2 else 0, "", lambda: self.load(True, depth)),
                (2, "", lambda: mono(self.rng.choice(["0.3", "1.7f", "0.0", "(-0.0)", "2.5"]))),
                (.4, "", lambda: apply("dpc_random(7, {})", self.uniform(),
                                       twin="random_of(7, {}, i)", poly=True)))
        unary = ["(- {})", "fabs({})", "sqrt(fabs({}))", "({} / 3)", "APPROXIMATE(sin, (double){})",
                 "APPROXIMATE(expf, (float){})", "floor({})"]
        return self.pick(
            (12, "", lambda: self.number(True, depth, stores)),
            (2, "", lambda: apply(self.rng.choice(unary), self.real(depth - 1, stores))),
            (.5, "", lambda: apply("({} / {})", *self.operands(self.real, depth, stores))),
            (1, "", lambda: apply("({} % 9 * 0.1)", self.integer(depth - 1, stores))),
            (.5, "aggregates", lambda: apply("weigh({})", self.record(depth - 1), poly=True)))

    def record(self, depth: int) -> Expression:
        place = self.place(lambda each: each.type == RECORD, depth, split=False)
        return place.lvalue if place else self.member(Variable("record", RECORD, ""), depth)

    def value(self, type: str, depth: int, stores: bool = False) -> Expression:
        if type == RECORD:
            return self.record(depth)
        if type == self.domain.pointer:
            return self.vp(depth)
        return self.real(depth, stores) if type in REALS else self.integer(depth, stores)

    def row(self, depth: int) -> Expression:
        return self.member(Variable("row", "long", ""), depth)

    def query(self, depth: int) -> Expression:
        """A call of an ordinary function that only reads."""
        may_read = ANYTHING not in self.hidden  # C gives a call no order with a store beside it
        return self.pick(
            (2, "", lambda: apply("blend({}, {})", self.integer(depth), self.integer(0),
                                  poly=True)),
            (may_read, "", lambda: apply("peek({})", self.integer(depth), poly=True)),
            (may_read, "", lambda: apply(self.domain.name + "_get({})", self.vp(depth), poly=True)),
            (may_read, "aggregates", lambda: apply("add_three({})", self.row(depth))))

    def command(self, depth: int) -> Expression:
        """A call of an ordinary function that stores."""
        argument = self.integer(depth, True)

        def through_pointer() -> Expression:
            place = self.place(lambda each: each.type == "long", depth, True)
            if not place or place.root in argument.written:
                return call_in_turn("note({})", argument)
            call = call_in_turn("bump({}, {})", apply("&{}", place.lvalue), argument)
            return replace(call, written=call.written | {place.root})

        return self.beside(argument, lambda: self.pick(
            (1, "", lambda: call_in_turn(self.rng.choice(["note({})", "unseen({})"]), argument)),
            (1, "", lambda: call_in_turn("poke({}, {})", self.integer(0), argument)),
            (1, "", lambda: call_in_turn(self.domain.name + "_put({}, {})", self.vp(0), argument)),
            (1, "aggregates", lambda: call_in_turn("turn_three({}, {})", apply(
                "{}", self.row(0), twin="&{}[0]"), argument)),
            (2, "", through_pointer)))

    def call(self, is_real: bool, depth: int, function: Function | None = None,
             levels: Expression | None = None) -> Expression:
        function = function or self.rng.choice(self.functions)
        arguments = [self.value(each.type, depth) if each.poly else self.mono_integer()
                     for each in function.parameters]
        arguments[0] = levels or apply("({} & 3)", arguments[0])
        call = call_together(function.name, function.result.type, function.result.poly,
                             [(each.type, argument)
                              for each, argument in zip(function.parameters, arguments)])
        if (function.result.type in REALS) == is_real:
            return call
        return apply("({} % 9 * 0.1)", call) if is_real else apply("truncated({})", call, poly=True)

    def assignment(self, is_real: bool, depth: int, nests: bool = True) -> Expression:
        is_mixed = is_real and self.rng.random() < .1
        value = (self.real if is_real and not is_mixed else self.integer)(depth, nests)
        place = self.beside(value, lambda: self.place(
            lambda each: (each.type in REALS) == is_real and each.root not in value.written,
            min(depth, 1), True))
        if not place:
            return apply("({} * 0.5)", value) if is_mixed else value
        ops = ["+", "+", "+", "-", "*", "/", "<?", ">?"] + ([] if is_real else ["&", "|", "^"])
        op = "" if ANYTHING in value.written or self.rng.random() < .5 else self.rng.choice(ops)
        if op in ["+", "-"] and self.rng.random() < .3 and not place.lvalue.reads:
            return step(place.lvalue, place.root, op, self.rng.random() < .5)
        if "?" in op:
            value = apply(f"({place.type}){{}}", value)
        elif op == "/" and not is_real:
            value = apply("(({} & 63) == 1) + 1", value)
        return store(place.lvalue, place.root, op, value)

    def two_stores(self, is_real: bool) -> Expression:
        hidden = self.hidden
        self.hidden |= {each.root for each in self.variables if each.root.startswith("local")}
        first, second = self.assignment(is_real, 0, False), self.assignment(is_real, 0, False)
        self.hidden = hidden
        return first if first.written & second.written else apply("({} - {})", first, second)

    def effect(self, depth: int) -> Expression:
        return self.pick(
            (10, "", lambda: self.assignment(self.rng.random() < .4, depth)),
            (1.5, "calls", lambda: self.command(depth)),
            (depth > 0, "sequences", lambda: self.condition(depth, True)),
            (2 * bool(self.functions), "", lambda: self.call(False, depth)))
