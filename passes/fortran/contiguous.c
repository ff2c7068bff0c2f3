// An array of assumed shape may have any stride, and nearly always has that of its elements. So a
// procedure whose loops use one is compiled for that case, and calls a copy of itself otherwise:
//
//   if (stride(a) != 8 || stride(b) != 4) return copy(a, b);
//   ... every stride of a's first dimension is 8 ...
#include "passes/fortran/contiguous.h"

#include "passes/fortran/descriptor.h"
#include "passes/fortran/fortran.h"
#include "passes/ir/flow.h"
#include "passes/ir/report.h"
#include "passes/ir/utilities.h"

#include <string.h>
#include <sys/param.h>

enum { LONGEST_CHAIN = 40 };

typedef struct Finder {
  Arena *arena;
  Builder *b;
  Flow *flow;
} Finder;

// The dimension whose stride `load` reads, or -1.
static int stride_dimension(Value load) {
  Value address = LLVMIsALoadInst(load) ? LLVMIsAGetElementPtrInst(accessed_pointer(load)) : NULL;
  int64_t path[4];
  bool is_figure = address && LLVMGetNumOperands(address) == 1 + COUNT_OF(path) &&
                   is_descriptor_type(LLVMGetGEPSourceElementType(address));
  for (int i = 0; is_figure && i < COUNT_OF(path); i++)
    is_figure = ir_constant(LLVMGetOperand(address, 1 + i), &path[i]);
  return is_figure && !path[0] && path[1] == DESCRIPTOR_DIMENSIONS && path[3] == FIGURE_STRIDE
             ? (int)path[2]
             : -1;
}

static Values strides_of(Arena *arena, Value descriptor) {
  Values loads = {0};
  EACH_USE (use, descriptor)
    EACH_USE (field_use, LLVMGetUser(use))
      if (LLVMIsAGetElementPtrInst(LLVMGetUser(use)) &&
          stride_dimension(LLVMGetUser(field_use)) >= 0)
        VEC_PUSH(arena, &loads, LLVMGetUser(field_use));
  return loads;
}

static int64_t element_through(const Finder *f, Value descriptor, int budget);

// The bytes of an element, if `value` leads to the address of one in a loop; else 0. On the way it
// may pass through the descriptor of a section.
static int64_t element_reached(const Finder *f, Value value, int budget) {
  int64_t bytes = 0;
  EACH_USE (use, value) {
    Value user = LLVMGetUser(use);
    Type whole = LLVMIsAGetElementPtrInst(user) ? LLVMGetGEPSourceElementType(user) : NULL;
    bool is_address = ir_is_kind(LLVMTypeOf(value), LLVMPointerTypeKind);
    Type element = !is_address ? NULL : is_plain_access(user) ? accessed_type(user) : whole;
    if (bytes || !budget)
      break;
    if (element)
      bytes = flow_loop_of(f->flow, LLVMGetInstructionParent(user))
                  ? (int64_t)LLVMABISizeOfType(f->b->layout, element)
                  : 0;
    else if (LLVMIsAStoreInst(user) && is_descriptor_type(LLVMTypeOf(value)))
      bytes = element_through(f, LLVMGetOperand(user, 1), budget - 1);
    else if (whole || LLVMIsAInsertValueInst(user) || ir_opcode(user) == LLVMMul ||
             ir_opcode(user) == LLVMAdd)
      bytes = element_reached(f, user, budget - 1);
  }
  return bytes;
}

static int64_t element_through(const Finder *f, Value descriptor, int budget) {
  Values strides = strides_of(f->arena, descriptor);
  int64_t bytes = 0;
  VEC_EACH (stride, &strides)
    bytes = bytes || stride_dimension(*stride) ? bytes : element_reached(f, *stride, budget);
  EACH_USE (use, descriptor) // of an optional argument
    if (!bytes && budget && LLVMIsAPHINode(LLVMGetUser(use)))
      bytes = element_through(f, LLVMGetUser(use), budget - 1);
  return bytes;
}

// Not that of a pointer or an allocatable, which flang copies before it reads.
static bool is_only_described(Value parameter) {
  EACH_USE (use, parameter)
    if (ir_is_intrinsic(LLVMGetUser(use), "llvm.memcpy") &&
        LLVMGetOperand(LLVMGetUser(use), 0) == parameter)
      return false;
  return ir_is_kind(LLVMTypeOf(parameter), LLVMPointerTypeKind);
}

static void build_call_of_copy(PassContext *context, Value function, Value copy) {
  Builder *b = context->builder;
  unsigned count = LLVMCountParams(function);
  Value *arguments = ARENA_ARRAY(context->arena, Value, count);
  LLVMGetParams(function, arguments);
  Value call = LLVMBuildCall2(b->llvm, LLVMGlobalGetValueType(copy), copy, arguments, count, "");
  LLVMSetInstructionCallConv(call, LLVMGetFunctionCallConv(copy));
  LLVMBuildRet(b->llvm, LLVMTypeOf(call) == b->void_type ? NULL : call);
}

static Value make_copy(PassContext *context, Value function) {
  Value copy = llvm_clone_function(function);
  const char *name = arena_format(context->arena, "%s.strided", ir_name(function));
  LLVMSetValueName2(copy, name, strlen(name));
  LLVMSetLinkage(copy, LLVMInternalLinkage);
  ir_remove_attribute(copy, "alwaysinline");
  ir_add_attribute(copy, "noinline", 0);
  ir_set_text_attribute(copy, TWIN_ATTRIBUTE, "");
  return copy;
}

// Shows that a further stride is a whole number of elements.
static void show_as_multiple(Builder *b, Value stride, Value bytes) {
  build_before(b, LLVMGetNextInstruction(stride));
  Value elements = LLVMBuildSDiv(b->llvm, stride, bytes, "");
  LLVMReplaceAllUsesWith(stride, LLVMBuildNSWMul(b->llvm, elements, bytes, ""));
  LLVMSetOperand(elements, 0, stride);
}

// Gives whether the argument is present with other strides.
static Value assume_strides(PassContext *context, Value descriptor, int64_t bytes, Value start) {
  Builder *b = context->builder;
  Value usual = ir_int(b->i64, bytes);
  Values strides = strides_of(context->arena, descriptor);
  int rank = 0;
  VEC_EACH (stride, &strides) {
    rank = MAX(rank, stride_dimension(*stride) + 1);
    if (stride_dimension(*stride))
      show_as_multiple(b, *stride, usual);
    else
      LLVMReplaceAllUsesWith(*stride, usual);
  }
  build_before(b, start);
  build_located_at(b, LLVMGetBasicBlockTerminator(LLVMGetInstructionParent(start)));
  Value present = build_present_or_empty(b, descriptor, descriptor);
  Value excess = build_sub(b, build_descriptor_figure(b, present, 0, FIGURE_STRIDE), usual);
  for (int i = 1; i < rank; i++)
    excess = build_or(
        b, excess,
        LLVMBuildSRem(b->llvm, build_descriptor_figure(b, present, i, FIGURE_STRIDE), usual, ""));
  return build_and(b, LLVMBuildIsNotNull(b->llvm, descriptor, ""),
                   LLVMBuildIsNotNull(b->llvm, excess, ""));
}

// At -O3 flang has its own version of an innermost loop for such arrays, which divides the other
// strides by the element's size only to multiply them again. A user's subscript is always
// multiplied by a stride before it is added.
static void restore_byte_offsets(Builder *b, Value function) {
  EACH_FUNCTION_INSTRUCTION (element, function) {
    bool is_indexed = LLVMIsAGetElementPtrInst(element) && LLVMGetNumOperands(element) == 2;
    Value index = is_indexed ? LLVMGetOperand(element, 1) : NULL;
    Value rows = index && ir_opcode(index) == LLVMAdd ? LLVMGetOperand(index, 0) : NULL;
    int64_t shift;
    if (!rows || ir_opcode(rows) != LLVMAShr || !ir_constant(LLVMGetOperand(rows, 1), &shift) ||
        LLVMABISizeOfType(b->layout, LLVMGetGEPSourceElementType(element)) != 1ULL << (shift & 63))
      continue;
    build_before(b, element);
    LLVMSetOperand(element, 0,
                   build_offset(b, LLVMGetOperand(element, 0), LLVMGetOperand(rows, 0)));
    LLVMSetOperand(element, 1, LLVMGetOperand(index, 1));
  }
}

void assume_contiguous(PassContext *context, Value function) {
  Builder *b = context->builder;
  int count = (int)LLVMCountParams(function);
  int64_t *bytes = ARENA_ARRAY(context->arena, int64_t, count + 1);
  Finder f = {context->arena, b, flow_create(function)};
  bool has_any = false;
  for (int i = 0; i < count; i++) {
    Value parameter = LLVMGetParam(function, i);
    bytes[i] = is_only_described(parameter) ? element_through(&f, parameter, LONGEST_CHAIN) : 0;
    has_any |= bytes[i];
  }
  flow_dispose(f.flow);
  if (!has_any)
    return;
  Value copy = make_copy(context, function);
  restore_byte_offsets(b, function);
  Value start = gather_locals(function), differs = ir_int(b->i1, 0);
  for (int i = 0; i < count; i++)
    if (bytes[i])
      differs =
          build_or(b, assume_strides(context, LLVMGetParam(function, i), bytes[i], start), differs);
  Block body = llvm_split_block(start);
  Value branch = LLVMGetBasicBlockTerminator(LLVMGetEntryBasicBlock(function));
  build_at_end(b, LLVMGetEntryBasicBlock(function));
  Block strided = LLVMAppendBasicBlockInContext(b->context, function, "strided");
  LLVMBuildCondBr(b->llvm, differs, strided, body);
  LLVMInstructionEraseFromParent(branch);
  build_at_end(b, strided);
  build_call_of_copy(context, function, copy);
}

void fortran_expect_contiguous(PassContext *context, Value function) {
  Builder *b = context->builder;
  if (!ir_is_fortran(context->module) ||
      ir_text_attribute(context->arena, function, TWIN_ATTRIBUTE))
    return;
  Finder f = {context->arena, b, flow_create(function)};
  EACH_FUNCTION_INSTRUCTION (stride, function) {
    int64_t bytes = stride_dimension(stride) ? 0 : element_reached(&f, stride, LONGEST_CHAIN);
    // The stride of a section such as `a(i, :)` follows from those of its array.
    if (!bytes || descriptor_constants(ir_strip_constant_offsets(accessed_pointer(stride))))
      continue;
    build_before(b, LLVMGetNextInstruction(stride));
    Value expected =
        build_intrinsic(b, "llvm.expect", TYPES(b->i64), VALUES(stride, ir_int(b->i64, bytes)));
    LLVMReplaceAllUsesWith(stride, expected);
    LLVMSetOperand(expected, 0, stride);
  }
  flow_dispose(f.flow);
}

Value gather_locals(Value function) {
  Value first = ir_first_in_function(function);
  while (ir_is_fixed_local(first))
    first = LLVMGetNextInstruction(first);
  IR_EACH(Value, later, first, LLVMGetNextInstruction) {
    if (ir_is_fixed_local(later))
      llvm_move_before(later, first);
  }
  return first;
}
