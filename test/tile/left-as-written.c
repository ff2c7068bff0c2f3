// A function in which nothing is staged reaches LLVM as clang wrote it, debug information included.
// RUN: clang-22 -O2 -g -S -emit-llvm %s -o - | grep -v '^!\|^;' | sed 's/![0-9]*//g' > %t.plain
// RUN: pagelane-cc -O2 -g -fverify-intermediate-code -S -emit-llvm %s -o - | grep -v '^!\|^;' \
// RUN:   | sed 's/![0-9]*//g' | diff - %t.plain

static int least(int a, int b) { return a < b ? a : b; }

int walk(int n, const int *next, int *cost) {
  static int calls;
  for (int i = 1; i < n; i++)
    for (int j = 1; j < n; j++) {
      int here = least(cost[next[j]] + 1, cost[i]);
      cost[next[i]] = least(here, cost[j] + 1);
    }
  return ++calls;
}
