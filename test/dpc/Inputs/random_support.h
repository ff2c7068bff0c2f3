// The plain C that a random program and its twin have in common.
#ifndef RANDOM_SUPPORT_H
#define RANDOM_SUPPORT_H

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// The twin has no SLEEF, so builds that are compared with it leave this out.
#ifdef EXACT
#define APPROXIMATE(function, x) (x)
#else
#define APPROXIMATE(function, x) function(x)
#endif

enum { MOST_VPS = 40000, PLAIN = 2 * MOST_VPS + 16 };

struct record {
  int count;
  double weight;
  short pair[2];
};

static long ints[PLAIN], others[PLAIN], apart[PLAIN];
static double reals[PLAIN];
static unsigned char bytes[PLAIN];
static long total, journal;
long closed; // stays 0, which the compiler cannot know
static unsigned short narrow;
static double sum;
static float rough;
static struct record shared;

static long plain_used;
static unsigned long state, digest;

static long next_int(void) {
  state = state * 6364136223846793005 + 1442695040888963407;
  return (long)(state >> 40) % (state >> 62 ? 19 : 100003) - 5;
}

static double next_real(void) { return (double)next_int() / 7; }

static struct record next_record(void) {
  struct record fresh;
  fresh.count = (int)next_int();
  fresh.weight = next_real();
  fresh.pair[0] = (short)next_int();
  fresh.pair[1] = (short)next_int();
  return fresh;
}

static void reset_plain(unsigned long seed, long size) {
  state = seed;
  plain_used = 2 * size + 16;
  for (long at = 0; at < plain_used; at++) {
    ints[at] = next_int();
    others[at] = next_int();
    apart[at] = next_int();
    reals[at] = next_real();
    bytes[at] = (unsigned char)next_int();
  }
  total = next_int();
  journal = next_int();
  narrow = (unsigned short)next_int();
  sum = next_real();
  rough = (float)next_real();
  shared = next_record();
}

static void digest_int(long value) {
  digest = (digest ^ (unsigned long)value) * 0x9e3779b97f4a7c15;
  digest ^= digest >> 29;
}

// C does not say which NaN an operation gives.
static void digest_real(double value) {
  long bits = -1;
  if (value == value)
    memcpy(&bits, &value, sizeof bits);
  digest_int(bits);
}

static void digest_record(struct record value) {
  digest_int(value.count);
  digest_real(value.weight);
  digest_int(value.pair[0]);
  digest_int(value.pair[1]);
}

static void show(const char *name) {
  printf("%s %lx\n", name, digest);
  digest = 0;
}

#define SHOW(kind, value) digest_##kind(value), show(#value)
#define SHOW_EACH(kind, count, value)                                                              \
  for (long at = 0; at < (count); at++)                                                            \
    digest_##kind(value);                                                                          \
  show(#value)

static void show_plain(void) {
  SHOW_EACH(int, plain_used, ints[at]);
  SHOW_EACH(int, plain_used, others[at]);
  SHOW_EACH(int, plain_used, apart[at]);
  SHOW_EACH(int, plain_used, bytes[at]);
  SHOW_EACH(real, plain_used, reals[at]);
  SHOW(int, total);
  SHOW(int, journal);
  SHOW(int, narrow);
  SHOW(real, sum);
  SHOW(real, rough);
  SHOW(record, shared);
}

static long truncated(double x) { return x > -1e9 && x < 1e9 ? (long)x : 1; }
static long blend(long a, long b) { return a > b ? a - b : a * 3 + b; }
static long peek(long at) { return ints[at & 7] + total; }
static long add_three(const long *three) { return three[0] + three[1] + three[2]; }
static double weigh(struct record value) { return value.weight + value.pair[1]; }
static long note(long value) { return journal = journal * 31 + value; }
static long poke(long at, long value) { return ints[at & 7] += value; }
static long bump(long *place, long value) { return *place = *place * 3 + value; }
static long (*volatile unseen)(long) = note;

static long turn_three(long *three, long value) {
  long first = three[0];
  three[0] = three[1], three[1] = three[2] + value, three[2] = first;
  return first;
}

#endif
