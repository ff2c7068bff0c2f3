// The Zynq-7000's on-chip memory and PL330 DMA engine, for privileged code in the secure state
// whose addresses are physical. Each tag is a channel, and each transfer a short program for it.
// Registers are as in Xilinx's UG585, and the engine's instructions as in Arm's DDI 0424.
#include <pagelane/port.h>
#include <stdint.h>

#define REGISTER(address) (*(volatile uint32_t *)(uintptr_t)(address))
#define SLCR(offset) REGISTER(0xF8000000 + (offset))
#define DMA(offset) REGISTER(0xF8003000 + (offset))
#define L2(offset) REGISTER(0xF8F02000 + (offset))

enum { LOCK = 0x4, UNLOCK = 0x8, LOCK_STATE = 0xC, CLOCKS = 0x12C, OCM_CONFIGURATION = 0x910 };
enum { CHANNEL_STATE = 0x100, DEBUG_STATE = 0xD00, COMMAND = 0xD04, INSTRUCTION = 0xD08 };
enum { L2_CONTROL = 0x100, L2_SYNC = 0x730, L2_INVALIDATE = 0x770, L2_CLEAN = 0x7B0 };
enum { END = 0x00, LOAD = 0x04, STORE = 0x08, WRITE_BARRIER = 0x13, LOOP = 0x20, LOOP_END = 0x38 };
enum { ADD = 0x54, GO = 0xA0, MOVE = 0xBC };
enum { SOURCE, CONTROL, DESTINATION }; // a channel's registers
enum { STOPPED = 0x0, FAULTING = 0xF };
enum { CHANNELS = 8, LINE = 32, MOST_BEATS = 16, MOST_REPEATS = 256, MOST_BYTES = 16 << 10 };

static _Alignas(LINE) uint8_t programs[CHANNELS][4 * LINE];

static void barrier(void) { __asm__ volatile("dsb" ::: "memory"); }

#define EACH_LINE(line, start, bytes)                                                              \
  for (uintptr_t line = (uintptr_t)(start) & -LINE; line < (uintptr_t)(start) + (bytes);           \
       line += LINE)

static void maintain_second_level(int operation, const void *start, size_t bytes) {
  barrier();
  if (!(L2(L2_CONTROL) & 1))
    return;
  EACH_LINE (line, start, bytes)
    L2(operation) = line;
  L2(L2_SYNC) = 0;
  barrier();
}

static void clean(const void *start, size_t bytes) {
  EACH_LINE (line, start, bytes)
    __asm__ volatile("mcr p15, 0, %0, c7, c10, 1" ::"r"(line) : "memory");
  maintain_second_level(L2_CLEAN, start, bytes);
}

static void invalidate_first_level(const void *start, size_t bytes) {
  EACH_LINE (line, start, bytes)
    __asm__ volatile("mcr p15, 0, %0, c7, c6, 1" ::"r"(line) : "memory");
}

// A line can pass from either level to the other meanwhile, so the first comes before and after.
static void invalidate(void *start, size_t bytes) {
  invalidate_first_level(start, bytes);
  maintain_second_level(L2_INVALIDATE, start, bytes);
  invalidate_first_level(start, bytes);
  barrier();
}

// Appends the low `count` bytes of an instruction.
static uint8_t *emit(uint8_t *code, int count, uint64_t instruction) {
  for (; count--; instruction >>= 8)
    *code++ = (uint8_t)instruction;
  return code;
}

static uint8_t *emit_move(uint8_t *code, int target, uint64_t value) {
  return emit(code, 6, MOVE | target << 8 | value << 16);
}

// Bursts of `beats` beats of 2 ^ `width` bytes, with both addresses rising, on loop counter 0.
static uint8_t *emit_bursts(uint8_t *code, size_t bursts, size_t beats, unsigned width) {
  uint32_t side = 1 | width << 1 | (beats - 1) << 4;
  code = emit_move(code, CONTROL, side | side << 14);
  for (size_t repeats; bursts; bursts -= repeats) {
    repeats = bursts < MOST_REPEATS ? bursts : MOST_REPEATS;
    code = emit(code, 2, LOOP | (repeats - 1) << 8);
    code = emit(code, 4, LOAD | STORE << 8 | LOOP_END << 16 | 2 << 24);
  }
  return code;
}

static void run(const PagelaneTransfer *transfer, bool is_put) {
  uintptr_t onchip = (uintptr_t)transfer->onchip, memory = (uintptr_t)transfer->memory;
  unsigned width = __builtin_ctz(onchip | memory | transfer->bytes | transfer->gap | 8);
  size_t beats = transfer->bytes >> width;
  uint8_t *program = programs[transfer->tag], *code = program;
  code = emit_move(code, SOURCE, is_put ? onchip : memory);
  code = emit_move(code, DESTINATION, is_put ? memory : onchip);
  uint8_t *row = code = emit(code, 2, LOOP | 1 << 1 | (transfer->rows - 1) << 8);
  if (beats >= MOST_BEATS)
    code = emit_bursts(code, beats / MOST_BEATS, MOST_BEATS, width);
  if (beats % MOST_BEATS)
    code = emit_bursts(code, 1, beats % MOST_BEATS, width);
  code = emit(code, 3, ADD | is_put << 1 | transfer->gap << 8);
  code = emit(code, 2, LOOP_END | 1 << 2 | (code - row) << 8);
  code = emit(code, 2, WRITE_BARRIER | END << 8);
  clean(program, code - program);
  while (DMA(DEBUG_STATE) & 1) {
  }
  DMA(INSTRUCTION) = (GO | transfer->tag << 8) << 16;
  DMA(INSTRUCTION + 4) = (uintptr_t)program;
  DMA(COMMAND) = 0;
}

static void get(const PagelaneTransfer *transfer) { run(transfer, false); }
static void put(const PagelaneTransfer *transfer) { run(transfer, true); }

// A channel still counts as stopped until the engine has taken its command.
static void wait(unsigned tag) {
  while (DMA(DEBUG_STATE) & 1) {
  }
  for (uint32_t state; (state = DMA(CHANNEL_STATE + 8 * tag) & 0xF) != STOPPED;)
    if (state == FAULTING)
      __builtin_trap();
  barrier();
}

// Clocks the engine, and maps all four banks of on-chip memory to the top of the address space.
static void start(void) {
  bool was_locked = SLCR(LOCK_STATE) & 1;
  SLCR(UNLOCK) = 0xDF0D;
  SLCR(CLOCKS) |= 1;
  SLCR(OCM_CONFIGURATION) |= 0xF;
  if (was_locked)
    SLCR(LOCK) = 0x767B;
  barrier();
}

const PagelanePort pagelane_port = {
    .onchip = (void *)0xFFFC0000,
    .onchip_bytes = (256 << 10) - 512,
    .get = get,
    .put = put,
    .wait = wait,
    .tags = CHANNELS,
    .most_bytes = MOST_BYTES,
    .alignment = 1,
    .least_bytes = 2 * LINE,
    .most_rows = MOST_REPEATS,
    .most_gap = UINT16_MAX,
    .memory_line = LINE,
    .onchip_line = LINE,
    .clean = clean,
    .invalidate = invalidate,
    .start = start,
};
