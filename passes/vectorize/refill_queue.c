// Queues of iterations on the stack, stored by columns. Appending moves the chosen lanes to the
// front of a register and stores all of it, which needs no branch.
#include "passes/vectorize/refill.h"

#include <sys/param.h>

enum { AVX2_WORDS = 8 };

int column_bytes(const Body *body, Type type) {
  return LLVMSizeOfTypeInBits(body->layout, type) > 32 ? 8 : 4;
}

void queue_add_column(Emitter *e, Queue *queue, Type type, int rows) {
  Type word = LLVMIntTypeInContext(e->b->context, 8 * column_bytes(e->body, type));
  Value words = build_local(e->b, LLVMArrayType2(word, rows + e->plan->lanes));
  LLVMSetAlignment(words, e->plan->unit.bits / 8);
  VEC_PUSH(e->arena, &queue->columns, ((Column){type, word, words}));
}

static Value address_of(Builder *b, const Column *column, Value row) {
  return LLVMBuildGEP2(b->llvm, column->word, column->words, &row, 1, "");
}

static Type integer_lanes(Emitter *e, const Column *column) {
  unsigned bits = LLVMSizeOfTypeInBits(e->b->layout, column->type);
  return lanes_type(e, LLVMIntTypeInContext(e->b->context, bits));
}

static Value to_words(Emitter *e, const Column *column, Value vector) {
  bool is_pointer = ir_is_kind(column->type, LLVMPointerTypeKind);
  Value bits = LLVMBuildCast(e->b->llvm, is_pointer ? LLVMPtrToInt : LLVMBitCast,
                             LLVMBuildFreeze(e->b->llvm, vector, ""), integer_lanes(e, column), "");
  return LLVMBuildZExt(e->b->llvm, bits, lanes_type(e, column->word), "");
}

Value column_read(Emitter *e, const Column *column, Value row) {
  Builder *b = e->b;
  Value address = address_of(b, column, build_add(b, row, lanes_in(e, e->part)));
  Value words = LLVMBuildLoad2(b->llvm, lanes_type(e, column->word), address, "");
  LLVMSetAlignment(words, sizeof(int32_t));
  bool is_pointer = ir_is_kind(column->type, LLVMPointerTypeKind);
  return LLVMBuildCast(b->llvm, is_pointer ? LLVMIntToPtr : LLVMBitCast,
                       LLVMBuildTrunc(b->llvm, words, integer_lanes(e, column), ""),
                       lanes_type(e, column->type), "");
}

Value column_word(Builder *b, const Column *column, Value row) {
  return LLVMBuildLoad2(b->llvm, column->word, address_of(b, column, row), "");
}

void column_copy(Builder *b, const Column *to, Value to_row, const Column *from, Value from_row) {
  LLVMBuildStore(b->llvm, column_word(b, from, from_row), address_of(b, to, to_row));
}

static Value bits_of_mask(Builder *b, Value mask) {
  unsigned lanes = LLVMGetVectorSize(LLVMTypeOf(mask));
  Value bits = LLVMBuildBitCast(b->llvm, mask, LLVMIntTypeInContext(b->context, lanes), "");
  return lanes < 64 ? LLVMBuildZExt(b->llvm, bits, b->i64, "") : bits;
}

Value count_lanes(Builder *b, Value mask) {
  Value bits = bits_of_mask(b, mask);
  Value count = build_intrinsic(b, "llvm.ctpop", TYPES(LLVMTypeOf(bits)), VALUES(bits));
  return LLVMBuildTrunc(b->llvm, count, b->i64, "");
}

// For each mask, the 32-bit words of its lanes, each of which has `span` of them.
static Value packing_table(Emitter *e, int span) {
  const char *name = arena_format(e->arena, "pagelane.packing.%d", 32 * span);
  Value table = LLVMGetNamedGlobal(e->b->module, name);
  if (table)
    return table;
  int masks = 1 << AVX2_WORDS / span;
  char *orders = ARENA_ARRAY(e->arena, char, (size_t)masks *AVX2_WORDS);
  for (int mask = 0; mask < masks; mask++)
    for (int word = 0, place = mask * AVX2_WORDS; word < AVX2_WORDS; word++)
      if (mask >> word / span & 1)
        orders[place++] = (char)word;
  Value bytes = LLVMConstStringInContext2(e->b->context, orders, (size_t)masks * AVX2_WORDS, true);
  table = ir_private_constant(e->b->module, name, bytes);
  LLVMSetAlignment(table, AVX2_WORDS);
  return table;
}

static Value pack_by_table(Emitter *e, const Column *column, Value words, Value chosen) {
  Builder *b = e->b;
  int span = (int)LLVMGetIntTypeWidth(column->word) / 32;
  Type bytes = LLVMVectorType(b->i8, AVX2_WORDS), whole = LLVMVectorType(b->i32, AVX2_WORDS);
  Value mask = bits_of_mask(b, chosen), full = lanes_cycle(e, words, 0, AVX2_WORDS / span);
  Value entry = LLVMBuildGEP2(b->llvm, bytes, packing_table(e, span), &mask, 1, "");
  Value order = LLVMBuildZExt(b->llvm, LLVMBuildLoad2(b->llvm, bytes, entry, ""), whole, "");
  Value packed = build_intrinsic(b, "llvm.x86.avx2.permd", NULL, 0,
                                 VALUES(LLVMBuildBitCast(b->llvm, full, whole, ""), order));
  return lanes_cycle(e, LLVMBuildBitCast(b->llvm, packed, LLVMTypeOf(full), ""), 0,
                     (int)LLVMGetVectorSize(LLVMTypeOf(words)));
}

static bool has_compress(const Emitter *e) { return e->plan->unit.masked_bits == 8; }

static Value pack(Emitter *e, const Column *column, Value words, Value chosen) {
  Type type = LLVMTypeOf(words);
  return has_compress(e) ? build_intrinsic(e->b, "llvm.experimental.vector.compress", TYPES(type),
                                           VALUES(words, chosen, LLVMGetPoison(type)))
                         : pack_by_table(e, column, words, chosen);
}

static void append_words(Emitter *e, const Column *column, Value row, Value words, Value chosen) {
  Builder *b = e->b;
  int bits = has_compress(e) ? e->plan->unit.bits : 32 * AVX2_WORDS;
  int group = MIN(e->plan->lanes, bits / (int)LLVMGetIntTypeWidth(column->word));
  for (int lane = 0; lane < e->plan->lanes; lane += group) {
    Value some = lanes_slice(e, chosen, chosen, lane, group);
    Value packed = pack(e, column, lanes_slice(e, words, words, lane, group), some);
    LLVMSetAlignment(LLVMBuildStore(b->llvm, packed, address_of(b, column, row)), sizeof(int32_t));
    row = build_add(b, row, count_lanes(b, some));
  }
}

void queue_append(Emitter *e, const Queue *queue, const Value *vectors, Value chosen) {
  Builder *b = e->b;
  Value row = LLVMBuildLoad2(b->llvm, b->i64, queue->count, "");
  VEC_EACH (column, &queue->columns)
    append_words(e, column, row, to_words(e, column, *vectors++), chosen);
  LLVMBuildStore(b->llvm, build_add(b, row, count_lanes(b, chosen)), queue->count);
}
