// A vocabulary for emitting IR, so that emitted arithmetic reads as a formula.
#ifndef PAGELANE_PASSES_IR_BUILDER_H
#define PAGELANE_PASSES_IR_BUILDER_H

#include "passes/ir/ir.h"

typedef struct Builder {
  LLVMBuilderRef llvm;
  LLVMModuleRef module;
  LLVMContextRef context;
  LLVMTargetDataRef layout;
  Type void_type, i1, i8, i32, i64, size, pointer; // `size` is size_t
} Builder;

Builder builder_create(LLVMModuleRef module);
void builder_dispose(Builder *b);

// Emits before `instruction`, with its source location.
void build_before(Builder *b, Value instruction);
// Emits at the end of `block`, keeping the current source location.
void build_at_end(Builder *b, Block block);
// Takes the source location of `instruction`, if it has one.
void build_located_at(Builder *b, Value instruction);
Block build_current_block(Builder *b);
// A new, empty block after the current one.
Block build_block(Builder *b, const char *name);
// Splits a block before `instruction`, and gives the second part. Emits at the end of the first,
// which is left without a terminator.
Block build_gap_before(Builder *b, Value instruction);
// An alloca in the entry block of the current function.
Value build_local(Builder *b, Type type);

// A branch around what is emitted until end_if, which is given the result. `condition` may be NULL.
Block begin_if(Builder *b, Value condition);
void end_if(Builder *b, Block after);
typedef struct CountedLoop {
  Value counter;
  Block header, after;
} CountedLoop;
CountedLoop begin_loop(Builder *b, Value first, Value end);
// Gives the latch.
Block end_loop(Builder *b, CountedLoop loop, Value step);

// For the runtime's structs, whose fields are all words.
#define WORDS_IN(bytes) ((int)((bytes) / sizeof(intptr_t)))
Value build_words(Builder *b, int count);
Value build_word_address(Builder *b, Value words, int index);
// Stores a pointer, or an integer of any width.
void build_store_word(Builder *b, Value words, int index, Value value);

static inline Value ir_int(Type type, int64_t value) {
  return LLVMConstInt(type, (unsigned long long)value, true);
}

// For a value that may not fit the type, which has at most 64 bits.
static inline Value ir_wrapped_int(Type type, int64_t value) {
  return LLVMConstInt(type, value & UINT64_MAX >> (64 - LLVMGetIntTypeWidth(type)), false);
}

#define BUILD_BINARY(name, Opcode)                                                                 \
  static inline Value build_##name(Builder *b, Value left, Value right) {                          \
    return LLVMBuild##Opcode(b->llvm, left, right, "");                                            \
  }
BUILD_BINARY(add, Add)
BUILD_BINARY(sub, Sub)
BUILD_BINARY(mul, Mul)
BUILD_BINARY(and, And)
BUILD_BINARY(or, Or)
#undef BUILD_BINARY

static inline Value build_not(Builder *b, Value value) { return LLVMBuildNot(b->llvm, value, ""); }

static inline Value build_compare(Builder *b, Value left, LLVMIntPredicate is, Value right) {
  return LLVMBuildICmp(b->llvm, is, left, right, "");
}

static inline Value build_select(Builder *b, Value condition, Value yes, Value no) {
  return LLVMBuildSelect(b->llvm, condition, yes, no, "");
}

// What the binary operation or comparison `model` does, on other operands.
Value build_like(Builder *b, Value model, Value left, Value right);

// `pointer` moved by `bytes`.
static inline Value build_offset(Builder *b, Value pointer, Value bytes) {
  return LLVMBuildGEP2(b->llvm, b->i8, pointer, &bytes, 1, "");
}

// A list as two arguments: its address and its length.
#define LIST_OF(Item, ...)                                                                         \
  (Item[]){__VA_ARGS__}, (int)(sizeof((Item[]){__VA_ARGS__}) / sizeof(Item))
#define VALUES(...) LIST_OF(Value, __VA_ARGS__)
#define TYPES(...) LIST_OF(Type, __VA_ARGS__)

// Calls the function `name`, declaring it from the arguments' types if the module lacks it:
//   build_call(b, "memcmp", b->i32, VALUES(left, right, bytes))
Value build_call(Builder *b, const char *name, Type result, Value *arguments, int count);
//   build_intrinsic(b, "llvm.smin", TYPES(b->i64), VALUES(left, right))
Value build_intrinsic(Builder *b, const char *name, Type *overloads, int overload_count,
                      Value *arguments, int count);

#endif
