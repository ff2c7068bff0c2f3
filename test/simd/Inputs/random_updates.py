"""Prints simd loops that update two variables in random ways, only some of which are reductions."""
import random
import sys

TYPES = ["int8_t", "uint8_t", "int16_t", "int", "unsigned", "long", "_Bool"]
INTEGER_UPDATES = [
    ["V += X", "V -= X", "V = X + V", "V++", "V = X - V"],
    ["V *= X | 1", "V = (X | 1) * V"],
    ["V &= ~(1 << (X & 7))", "V = V && X != 7", "V = d->ints[X & 63] != 3 && V", "V = V && C && C"],
    ["V |= X", "V = V || X == 7", "V = C || V", "V = V || d->ints[X & 63] == 3", "V |= C"],
    ["V ^= X", "V = !V"],
    ["if (X > V) V = X", "V = V > X ? V : X", "V = X <= V ? V : X", "if (C && V < X) V = X"],
    ["if (X < V) V = X", "V = V >= X ? X : V", "if (C || X < V) V = X"],
    ["V = X", "V = C ? X : V", "V = C"],
]
FLOAT_UPDATES = [
    f"V = {left} {order} {right} ? {arms}"
    for left, right in [("V", "X"), ("X", "V")]
    for order in ["<", "<=", ">", ">="]
    for arms in ["V : X", "X : V"]
]
PLACES = ["U;", "if (C) U;", "for (int j = 0; j < x % 3; j++) { U; if (C) break; }"]
CONDITIONS = ["(x & 1)", "(x % 5 < 2)", "(d->real[i] > -45)", "(n & 1)", "(i == 17)"]


def spell(text, variable, operand):
    text = text.replace("V", variable).replace("X", operand)
    while "C" in text:
        text = text.replace("C", random.choice(CONDITIONS), 1)
    return text


def integer_updates():
    family = random.choice(INTEGER_UPDATES)
    for _ in range(random.randint(1, 3)):
        update = random.choice(family if random.random() < 0.9 else random.choice(INTEGER_UPDATES))
        operand = random.choice(["own", "own", "x"])
        yield spell(random.choice(PLACES).replace("U", update), "v", operand)


def kernel(number):
    kind = random.choice(TYPES)
    updates = list(integer_updates())
    text = " ".join(updates)
    clause = ""
    for operator in ["&&", "||"]:
        if all(f"v {operator}" in update or f"{operator} v;" in update for update in updates):
            clause = f"reduction({operator} : v)"
    extremum = random.choice(FLOAT_UPDATES)
    takes_greater = (">" in extremum) == (extremum[4] == extremum[-5])
    start = random.choice([0, 1] if clause else [0, 1, 40])
    unnamed_sum = "s += d->real[i] / (x + 3);" * (random.random() < 0.15)
    print(f"""KERNEL(k{number}) {{
  {kind} v = {start};
  float s = 0, m = {"-9" if takes_greater else "9"};
#pragma omp simd {clause} reduction({"max" if takes_greater else "min"} : m)
  for (int i = 0; i < n; i++) {{
    int x = steps(d->ints[i]);
    {kind} own = x * 37;
    float y = d->odd[i];
    {text} {unnamed_sum}
    {spell(random.choice(PLACES[:2]).replace("U", extremum), "m", "y")}
  }}
  d->results[0] = v;
  d->real_results[0] = m;
  d->real_results[1] = s;
}}""")


random.seed(int(sys.argv[1]))
print('#include "twins.h"')
for index in range(int(sys.argv[2])):
    kernel(index)
