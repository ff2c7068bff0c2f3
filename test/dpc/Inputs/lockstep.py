"""The lockstep rules of DPC. Each piece of code is built twice: as DPC, and as its serial twin.

The twin is C over the macros of twin.h, and shares nothing with the compiler.
"""
import itertools
from dataclasses import dataclass, field, replace

Lines = list[str]
ANYTHING = "*"
COMBINERS = {"+": "SUM", "*": "PRODUCT", "&": "AND", "|": "OR", "^": "XOR",
             "<?": "MINIMUM", ">?": "MAXIMUM"}
numbers = itertools.count()


@dataclass(frozen=True)
class Expression:
    """The twin runs `reads`, then `stores`; after that `value` is what VP `i` has."""
    dpc: str
    value: str
    poly: bool = False
    reads: Lines = field(default_factory=list)
    stores: Lines = field(default_factory=list)
    written: frozenset[str] = frozenset()

    @property
    def code(self) -> Lines:
        return self.reads + self.stores


@dataclass(frozen=True)
class Statement:
    dpc: Lines
    twin: Lines


def fresh(prefix: str = "t") -> str:
    return f"{prefix}{next(numbers)}"


def mono(text: str | int) -> Expression:
    return Expression(str(text), str(text))


def then(before: Expression, lines: Lines, value: str) -> Expression:
    """Adds code that needs the value of `before`."""
    if before.stores:
        return replace(before, stores=before.stores + lines, value=value)
    return replace(before, reads=before.reads + lines, value=value)


def held(expression: Expression) -> Expression:
    name = fresh()
    return then(expression, [f"HOLD({name}, {expression.value});"], f"{name}[i]")


def apply(pattern: str, *operands: Expression, twin: str = "", poly: bool = False) -> Expression:
    """An operation that stores nothing. Operands are read before their siblings store."""
    if any(each.stores for each in operands):
        operands = tuple(each if each.stores else held(each) for each in operands)
    return Expression(pattern.format(*(each.dpc for each in operands)),
                      (twin or pattern).format(*(each.value for each in operands)),
                      poly or any(each.poly for each in operands),
                      [line for each in operands for line in each.reads],
                      [line for each in operands for line in each.stores],
                      frozenset().union(*(each.written for each in operands)))


def in_sequence(pattern: str, lines: Lines, value: str, *operands: Expression) -> Expression:
    whole = apply(pattern, *operands)
    if whole.stores:
        return replace(whole, reads=[], stores=lines, value=value)
    return replace(whole, reads=lines, value=value)


def branches(condition: Expression, yes: Lines, no: Lines) -> Lines:
    others, done = fresh(), fresh()
    return [*condition.code, f"NOBODY({others}); NOBODY({done});",
            f"PARK({others}, !({condition.value}));", *yes,
            f"PARK({done}, 1); RESUME({others}, 1);", *no, f"RESUME({done}, 1);"]


def choice(pattern: str, twin: str, test: Expression, yes: Expression,
           no: Expression) -> Expression:
    """`?:`, or `&&` or `||` with a dummy for the missing branch."""
    if not (test.stores or yes.code or no.code):
        return apply(pattern, test, yes, no, twin=twin)
    test, yes, no = held(test), held(yes), held(no)
    return in_sequence(pattern, branches(test, yes.code, no.code),
                       twin.format(test.value, yes.value, no.value), test, yes, no)


def comma(first: Expression, second: Expression) -> Expression:
    second = held(second)
    return in_sequence("({}, {})", first.code + second.code, second.value, first, second)


def reduction(op: str, operand: Expression) -> Expression:
    name = fresh()
    total = then(operand, [f"REDUCE({name}, {COMBINERS[op]}, {operand.value});"], name)
    return replace(total, dpc=f"({op}= {operand.dpc})", poly=False)


def survey(function: str, operand: Expression) -> Expression:
    """One of the reductions that are written as calls."""
    name, values = fresh(), fresh()
    code = {
        "any": f"int {name} = 0; EACH {name} |= !!{values}[i];",
        "all": f"int {name} = 1; EACH {name} &= !!{values}[i];",
        "count": f"long {name} = 0; EACH {name} += !!{values}[i];",
        "first": f"long {name} = -1; EACH if ({name} < 0 && {values}[i]) {name} = i;",
        "argmin": f"WINNER({name}, <, {values});",
        "argmax": f"WINNER({name}, >, {values});",
        "scan": f"SCAN({name}, {values});",
    }[function]
    is_scan = function == "scan"
    result = then(operand, [f"HOLD({values}, {operand.value});", code],
                  f"{name}[i]" if is_scan else name)
    return replace(result, dpc=f"dpc_{function}({operand.dpc})", poly=is_scan)


def operation(op: str, left: str, right: str) -> str:
    return f"{COMBINERS[op]}({left}, {right})" if "?" in op else f"({left} {op} {right})"


def store(target: Expression, root: str, op: str, value: Expression) -> Expression:
    """`target op= value`. `root` names all that the target may overlap."""
    value, address = held(value), held(apply("&{}", target))
    place, result = f"(*{address.value})", fresh()
    if not op:
        lines = [f"EACH {place} = {value.value};"]
    elif not target.poly and not value.poly:
        lines = [f"ONCE {place} = {operation(op, place, value.value)};"]
    elif not target.poly and op != "/":
        total, combiner = fresh(), "+" if op == "-" else op
        part = f"{'-' if op == '-' else ''}(__typeof__({place} + {value.value})){value.value}"
        lines = [f"REDUCE({total}, {COMBINERS[combiner]}, {part});",
                 f"ONCE {place} = {operation(combiner, place, total)};"]
    else:
        lines = [f"EACH {place} = {operation(op, place, value.value)};"]
    return Expression(f"({target.dpc} {op}= {value.dpc})", f"{result}[i]",
                      target.poly or value.poly, address.reads + value.reads,
                      [*value.stores, *lines, f"HOLD({result}, {place});"], value.written | {root})


def step(target: Expression, root: str, op: str, postfix: bool) -> Expression:
    """`++` or `--`."""
    if not postfix:
        return replace(store(target, root, op, mono(1)), dpc=f"({op}{op}{target.dpc})")
    old = held(target)
    stored = store(replace(target, reads=[]), root, op, mono(1))
    return replace(stored, dpc=f"({target.dpc}{op}{op})", reads=old.reads + stored.reads,
                   value=old.value)


def call_in_turn(pattern: str, *arguments: Expression) -> Expression:
    """A call of an ordinary function that has effects."""
    call, result = apply(pattern, *map(held, arguments), poly=True), fresh()
    return replace(call, stores=[*call.stores, f"HOLD({result}, {call.value});"],
                   value=f"{result}[i]", written=call.written | {ANYTHING})


def call_together(name: str, result_type: str, is_poly: bool,
                  arguments: list[tuple[str, Expression]]) -> Expression:
    """A call of a member function, whose twin takes an array for each parameter."""
    copies = [held(apply("{}", each, twin=f"({type})({{}})")) for type, each in arguments]
    call, result = apply(f"{name}({', '.join(['{}'] * len(copies))})", *copies), fresh()
    arrays = ", ".join([result, *(each.value.removesuffix("[i]") for each in copies)])
    lines = [f"POLY({result_type}, {result});", f"if (last_active() >= 0) {name}({arrays});"]
    return replace(call, poly=is_poly, stores=call.stores + lines, value=f"{result}[i]",
                   written=call.written | {ANYTHING})


def indented(lines: Lines) -> Lines:
    return ["  " + line for line in lines]


def sequence(statements: list[Statement]) -> Statement:
    return Statement([line for each in statements for line in each.dpc],
                     [line for each in statements for line in each.twin])


def evaluate(expression: Expression) -> Statement:
    return Statement([expression.dpc + ";"], ["{", *expression.code, "}"])


def conditional(test: Expression, yes: Statement, no: Statement) -> Statement:
    rest = ["} else {", *indented(no.dpc)] if no.dpc else []
    return Statement([f"if ({test.dpc}) {{", *indented(yes.dpc), *rest, "}"],
                     ["{", *branches(test, ["{", *yes.twin, "}"], ["{", *no.twin, "}"]), "}"])


def jump(keyword: str) -> Statement:
    """Loops, switches and functions each declare the set that their jumps park VPs in."""
    return Statement([f"{keyword};"], [f"PARK(at_{keyword}, 1);"])


def loop(head: str, tail: str, test: Expression, body: Statement, after: Lines) -> Statement:
    """A `do` loop if it has a `tail`."""
    check = ["{", *test.code, f"PARK(at_break, !({test.value}));", "}"]
    work = ["{", *body.twin, "}", "RESUME(at_continue, 1);", "{", *after, "}"]
    return Statement([head + " {", *indented(body.dpc), "}" + tail],
                     ["{ NOBODY(at_break); NOBODY(at_continue);", "while (last_active() >= 0) {",
                      *(work + check if tail else check + work), "}", "RESUME(at_break, 1); }"])


def switch(selector: Expression, cases: list[tuple[int | None, Statement]]) -> Statement:
    selector, waiting = held(selector), fresh()
    dpc = [f"switch ({selector.dpc}) {{"]
    twin = ["{", *selector.code, f"NOBODY(at_break); NOBODY({waiting}); PARK({waiting}, 1);"]
    unmatched = " && ".join(["1"] + [f"{selector.value} != {label}"
                                     for label, _ in cases if label is not None])
    for label, body in cases:
        dpc += ["default: {" if label is None else f"case {label}: {{", *indented(body.dpc), "}"]
        enters = unmatched if label is None else f"{selector.value} == {label}"
        twin += [f"RESUME({waiting}, {enters});", "{", *body.twin, "}"]
    return Statement([*dpc, "}"], [*twin, f"RESUME({waiting}, 1); RESUME(at_break, 1); }}"])
