// A pointer `T *__dpc_shown_x` becomes a variable `T x` that lies where the pointer leads. If
//
//   call @__pagelane_planes(ptr %__dpc_shown_x, i64 OFFSET, i64 SIZE, ...)
//
// lists its scalars, it leads to {data, id, pitch}, and each scalar is a piece of x at
// data + OFFSET * pitch + SIZE * id.
//
// Generated code loses its lines and variables, so that a breakpoint or a step never stops where
// there is no VP.
#include "passes/dpc/debug.h"

#include "passes/dpc/markers.h"
#include "passes/ir/debug_info.h"
#include "support/map.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

typedef LLVMMetadataRef Node;

enum {
  OP_DEREF = 0x06,
  OP_CONSTU = 0x10,
  OP_DUP = 0x12,
  OP_OVER = 0x14,
  OP_SWAP = 0x16,
  OP_MUL = 0x1e,
  OP_PLUS = 0x22,
  OP_PLUS_UCONST = 0x23,
  OP_FRAGMENT = 0x1000
};

static const char generated[] = "__dpc_", shown[] = "__dpc_shown_";
// Variables that mark a scope, and the start of one that ends in a member function's name.
static const char scaffolding[] = "__dpc_scaffolding", users_code[] = "__dpc_users_code",
                  short_name[] = "__dpc_function_";

typedef struct Declaration {
  const char *name;
  Node variable, location;
  Value storage, before;
  LLVMDbgRecordRef record;
} Declaration;
typedef VEC(Declaration) Declarations;

static Declarations find_declarations(PassContext *context, const char *prefix) {
  Declarations found = {0};
  LLVMContextRef llvm = LLVMGetModuleContext(context->module);
  EACH_FUNCTION (function, context->module)
    EACH_FUNCTION_INSTRUCTION (instruction, function)
      IR_EACH(LLVMDbgRecordRef, record, LLVMGetFirstDbgRecord(instruction), LLVMGetNextDbgRecord) {
        if (LLVMDbgRecordGetKind(record) != LLVMDbgRecordDeclare)
          continue;
        Node variable = LLVMDbgVariableRecordGetVariable(record);
        Value storage = LLVMDbgVariableRecordGetValue(record, 0);
        const char *name = debug_text(context->arena, llvm, variable, VARIABLE_NAME);
        if (storage && LLVMIsAAllocaInst(storage) && strncmp(name, prefix, strlen(prefix)) == 0)
          VEC_PUSH(context->arena, &found,
                   (Declaration){name, variable, LLVMDbgRecordGetDebugLoc(record), storage,
                                 instruction, record});
      }
  return found;
}

static Node piece_of(LLVMDIBuilderRef debug, uint64_t offset, uint64_t size, bool is_whole) {
  enum { ID_FIELD = 8, PITCH_FIELD = 16, FRAGMENT_WORDS = 3 };
  // clang-format off
  uint64_t words[] = {
      OP_DEREF, OP_DUP, OP_DEREF,
      OP_OVER, OP_PLUS_UCONST, ID_FIELD, OP_DEREF, OP_CONSTU, size, OP_MUL, OP_PLUS,
      OP_SWAP, OP_PLUS_UCONST, PITCH_FIELD, OP_DEREF, OP_CONSTU, offset, OP_MUL, OP_PLUS,
      OP_FRAGMENT, offset * 8, size * 8};
  // clang-format on
  return LLVMDIBuilderCreateExpression(debug, words,
                                       (size_t)COUNT_OF(words) - (is_whole ? FRAGMENT_WORDS : 0));
}

static uint64_t size_in_bits(PassContext *context, Node type) {
  LLVMContextRef llvm = LLVMGetModuleContext(context->module);
  while (!LLVMDITypeGetSizeInBits(type) &&
         LLVMGetMetadataKind(type) == LLVMDIDerivedTypeMetadataKind)
    type = debug_node(context->arena, llvm, type, TYPE_BASE);
  return LLVMDITypeGetSizeInBits(type);
}

static Node pointed_type(PassContext *context, Node variable) {
  LLVMContextRef llvm = LLVMGetModuleContext(context->module);
  Node pointer = debug_node(context->arena, llvm, variable, VARIABLE_TYPE);
  return debug_node(context->arena, llvm, pointer, TYPE_BASE);
}

static void show(PassContext *context, LLVMDIBuilderRef debug, Declaration pointer, Value planes) {
  const char *name = pointer.name + strlen(shown);
  Node type = pointed_type(context, pointer.variable);
  Node variable = LLVMDIBuilderCreateAutoVariable(
      debug, LLVMDIVariableGetScope(pointer.variable), name, strlen(name),
      LLVMDIVariableGetFile(pointer.variable), LLVMDIVariableGetLine(pointer.variable), type, false,
      LLVMDIFlagZero, 0);
  if (!planes)
    LLVMDIBuilderInsertDeclareRecordBefore(
        debug, pointer.storage, variable,
        LLVMDIBuilderCreateExpression(debug, (uint64_t[]){OP_DEREF}, 1), pointer.location,
        pointer.before);
  for (unsigned i = 1; planes && i < LLVMGetNumArgOperands(planes); i += 2) {
    uint64_t offset = LLVMConstIntGetZExtValue(LLVMGetOperand(planes, i));
    uint64_t size = LLVMConstIntGetZExtValue(LLVMGetOperand(planes, i + 1));
    LLVMDIBuilderInsertDeclareRecordBefore(
        debug, pointer.storage, variable,
        piece_of(debug, offset, size, size * 8 == size_in_bits(context, type)), pointer.location,
        pointer.before);
  }
}

bool dpc_show_variables(PassContext *context) {
  static const char marker[] = "__pagelane_planes";
  Values calls = ir_calls_of(context->arena, context->module, marker);
  Declarations pointers = context->level ? (Declarations){0} : find_declarations(context, shown);
  Map planes = {0};
  VEC_EACH (call, &calls)
    map_put(context->arena, &planes, LLVMGetOperand(*call, 0), *call);
  LLVMDIBuilderRef debug = LLVMCreateDIBuilder(context->module);
  VEC_EACH (pointer, &pointers)
    show(context, debug, *pointer, map_get(&planes, pointer->storage));
  LLVMDisposeDIBuilder(debug);
  VEC_EACH (call, &calls)
    LLVMInstructionEraseFromParent(*call);
  ir_drop_unused_declaration(context->module, marker);
  return calls.count || pointers.count;
}

static bool is_named(const Declaration *declaration, const char *name) {
  return declaration && strcmp(declaration->name, name) == 0;
}

static Node outer_scope(PassContext *context, Node scope) {
  return LLVMGetMetadataKind(scope) == LLVMDISubprogramMetadataKind
             ? NULL
             : debug_node(context->arena, LLVMGetModuleContext(context->module), scope,
                          BLOCK_SCOPE);
}

static Node scope_of(PassContext *context, const Declaration *declaration) {
  Node scope = LLVMDIVariableGetScope(declaration->variable);
  while (LLVMGetMetadataKind(scope) == LLVMDILexicalBlockFileMetadataKind)
    scope = outer_scope(context, scope);
  return scope;
}

// The mark of the nearest scope that has one, or NULL.
static const Declaration *mark_around(PassContext *context, const Map *marks, Node location) {
  Node scope = LLVMDILocationGetScope(location);
  while (scope && !map_get(marks, scope))
    scope = outer_scope(context, scope);
  return scope ? map_get(marks, scope) : NULL;
}

// A step would otherwise lead into the C library.
static void expand_copy(PassContext *context, Value copy) {
  static const char name[] = "llvm.memcpy.inline";
  Type types[] = {LLVMTypeOf(LLVMGetOperand(copy, 0)), LLVMTypeOf(LLVMGetOperand(copy, 1)),
                  LLVMTypeOf(LLVMGetOperand(copy, 2))};
  Value callee = LLVMGetIntrinsicDeclaration(
      context->module, LLVMLookupIntrinsicID(name, strlen(name)), types, COUNT_OF(types));
  ir_replace_operand(copy, ir_callee(copy), callee);
}

static bool is_small_copy(Value instruction) {
  int64_t bytes;
  return ir_is_intrinsic(instruction, "llvm.memcpy") &&
         ir_constant(LLVMGetOperand(instruction, 2), &bytes) && bytes <= 256;
}

static void hide_line(PassContext *context, Value instruction) {
  Node old = LLVMInstructionGetDebugLoc(instruction);
  LLVMInstructionSetDebugLoc(instruction,
                             LLVMDIBuilderCreateDebugLocation(LLVMGetModuleContext(context->module),
                                                              0, 0, LLVMDILocationGetScope(old),
                                                              LLVMDILocationGetInlinedAt(old)));
  if (is_small_copy(instruction))
    expand_copy(context, instruction);
}

// What starts a block in serial code keeps the block's line, unless VPs have code on it.
static void hide_lines(PassContext *context, const Map *marks, const Map *parallel_functions) {
  Map users_lines = {0};
  Values starts = {0};
  EACH_FUNCTION (function, context->module)
    EACH_FUNCTION_INSTRUCTION (instruction, function) {
      Node location = LLVMInstructionGetDebugLoc(instruction);
      const Declaration *mark = location ? mark_around(context, marks, location) : NULL;
      bool is_parallel = dpc_is_outlined_block(function) || map_get(parallel_functions, function);
      if (is_named(mark, users_code))
        map_put_text(context->arena, &users_lines, ir_place(context->arena, instruction),
                     instruction);
      else if (mark && !is_parallel &&
               LLVMDILocationGetLine(location) == LLVMDIVariableGetLine(mark->variable))
        VEC_PUSH(context->arena, &starts, instruction);
      else if (mark || (location && is_parallel))
        hide_line(context, instruction);
    }
  VEC_EACH (instruction, &starts)
    if (map_get_text(&users_lines, ir_place(context->arena, *instruction)))
      hide_line(context, *instruction);
}

static void rename_function(PassContext *context, Node function, const char *name) {
  LLVMContextRef llvm = LLVMGetModuleContext(context->module);
  LLVMReplaceMDNodeOperandWith(LLVMMetadataAsValue(llvm, function), FUNCTION_NAME,
                               LLVMMDStringInContext2(llvm, name, strlen(name)));
}

bool dpc_hide_scaffolding(PassContext *context) {
  Declarations ours = context->level ? (Declarations){0} : find_declarations(context, generated);
  Map marks = {0}, member_functions = {0};
  VEC_EACH (entry, &ours)
    if (is_named(entry, scaffolding) || is_named(entry, users_code)) {
      map_put(context->arena, &marks, scope_of(context, entry), entry);
    } else if (strncmp(entry->name, short_name, strlen(short_name)) == 0) {
      map_put(context->arena, &member_functions, ir_function_of(entry->storage), entry);
      rename_function(context, scope_of(context, entry), entry->name + strlen(short_name));
    }
  if (!marks.count)
    return false;
  hide_lines(context, &marks, &member_functions);
  VEC_EACH (entry, &ours)
    llvm_erase_debug_record(entry->record);
  return true;
}
