// --emit-uvp: disassembles the instructions that the finished module issues.
#include "passes/ir/report.h"
#include "passes/uvp/code.h"
#include "passes/uvp/uvp.h"
#include "support/draft.h"
#include "support/source.h"

#include <inttypes.h>
#include <string.h>

typedef struct Lister {
  Arena *arena;
  FILE *out;
  Map sources; // from a file's name to its SourceLines
  SourceLocation shown;
} Lister;

static SourceLines read_lines(Arena *arena, SourceLocation at) {
  bool is_whole = *at.file == '/' || !*at.folder;
  SourceText text =
      source_read(arena, is_whole ? at.file : arena_format(arena, "%s/%s", at.folder, at.file));
  return text.text ? source_lines(arena, text) : (SourceLines){0};
}

static void show_source(Lister *l, Value call, int indent) {
  SourceLocation location = ir_location(l->arena, call);
  if (!location.line || (location.line == l->shown.line && !strcmp(location.file, l->shown.file)))
    return;
  l->shown = location;
  SourceLines *lines = map_get_text(&l->sources, location.file);
  if (!lines) {
    *(lines = ARENA_NEW(l->arena, SourceLines)) = read_lines(l->arena, location);
    map_put_text(l->arena, &l->sources, location.file, lines);
  }
  fprintf(l->out, "%*s; %s:%u", indent, "", location.file, location.line);
  const char *text = location.line <= (unsigned)lines->count ? lines->items[location.line - 1] : "";
  fprintf(l->out, "%s%s\n", *text ? ": " : "", text + strspn(text, " \t"));
}

static const char *type_name(Arena *arena, UvpType type) {
  return arena_format(arena, "%c%d", type & UVP_REAL ? 'f' : 'i', uvp_bits(type));
}

static const char *mnemonic(Arena *arena, const UvpInstruction *instruction) {
  static const char *const relations[] = {"NEVER", "EQ",  "GT",  "GE",    "LT",  "LE",
                                          "NE",    "ORD", "UNO", "UEQ",   "UGT", "UGE",
                                          "ULT",   "ULE", "UNE", "ALWAYS"};
  UvpOpcode opcode = instruction->opcode;
  const char *name = uvp_facts(opcode)->name;
  if (opcode == UVP_VCMP || opcode == UVP_VCMPU)
    name = arena_format(arena, "%s.%s", name, relations[instruction->detail]);
  if (opcode == UVP_VSUM && instruction->detail != UVP_VADD)
    name = arena_format(arena, "%s.%s", name, uvp_facts(instruction->detail)->name + 1);
  if (instruction->type > UVP_MASK_BIT && uvp_facts(opcode)->pipe != PIPE_CONTROL)
    name = arena_format(arena, "%s.%s", name, type_name(arena, instruction->type));
  if (opcode == UVP_VCVT || opcode == UVP_VCVTU)
    name = arena_format(arena, "%s.%s", name, type_name(arena, instruction->from));
  return name;
}

static const char *register_name(Arena *arena, UvpRegister which) {
  return which.file ? arena_format(arena, "%c%d", " vms"[which.file], which.index) : "";
}

// What the scalar processor passes: a constant, or `otherwise`.
static const char *value_text(Arena *arena, UvpType type, Value value, const char *otherwise) {
  union {
    int64_t bits;
    float single;
    double real;
  } number;
  if (!ir_constant(value, &number.bits))
    return otherwise;
  if (type & UVP_REAL)
    return arena_format(arena, "%.*g", type == UVP_SINGLE ? 9 : 17,
                        type == UVP_SINGLE ? number.single : number.real);
  return arena_format(arena, "%" PRId64, number.bits);
}

static const char *address_text(Arena *arena, const UvpInstruction *instruction) {
  const char *base = register_name(arena, instruction->operands[0]);
  const char *step = register_name(arena, instruction->operands[1]);
  if (instruction->from)
    return arena_format(arena, "[%s + %d * %s]", base, instruction->detail, step);
  return arena_format(arena, "[%s%s%s]", base, *step ? ", stride " : "", step);
}

static const char *operands_text(Arena *arena, const UvpInstruction *instruction, Value value) {
  const UvpRegister *operands = instruction->operands;
  const char *result = register_name(arena, instruction->result);
  const char *first = register_name(arena, operands[0]), *text = result;
  switch (instruction->opcode) {
  case UVP_OPEN:
    return arena_format(arena, "length %d, %d vectors, %d masks, %d scalars", instruction->number,
                        operands[0].index, operands[1].index, operands[2].index);
  case UVP_CLOSE:
    return "";
  case UVP_VLEN:
    return value_text(arena, 0, value, "cpu");
  case UVP_SSET:
    return arena_format(arena, "%s, %s", result,
                        value_text(arena, instruction->type, value, "cpu"));
  case UVP_SGET:
  case UVP_VGET:
    return arena_format(arena, "cpu, %s%s", first, instruction->opcode == UVP_VGET ? "[lane]" : "");
  case UVP_VPUT:
    return arena_format(arena, "%s[lane], %s", result, first);
  case UVP_SPILL:
    return arena_format(arena, "stack[%d], %s", instruction->number, first);
  case UVP_RELOAD:
    return arena_format(arena, "%s, stack[%d]", result, instruction->number);
  case UVP_VLD:
  case UVP_VLDX:
    return arena_format(arena, "%s, %s", result, address_text(arena, instruction));
  case UVP_VST:
  case UVP_VSTX:
    return arena_format(arena, "%s, %s", address_text(arena, instruction),
                        register_name(arena, operands[2]));
  default:
    for (int i = 0; i < UVP_OPERANDS && operands[i].file; i++)
      text =
          arena_format(arena, "%s%s%s", text, *text ? ", " : "", register_name(arena, operands[i]));
    return text;
  }
}

static void list_instruction(Lister *l, Value call, int indent) {
  UvpWords encoded = {.words = {LLVMConstIntGetZExtValue(LLVMGetOperand(call, 0)),
                                LLVMConstIntGetZExtValue(LLVMGetOperand(call, 1))}};
  const UvpInstruction *instruction = &encoded.instruction;
  const char *operands = operands_text(l->arena, instruction, LLVMGetOperand(call, 2));
  show_source(l, call, indent);
  fprintf(l->out, "%*s%-*s%s", indent, "", *operands ? 14 : 0,
          arena_format(l->arena, "%s%s", mnemonic(l->arena, instruction), *operands ? " " : ""),
          operands);
  if (instruction->mask.file)
    fprintf(l->out, " {%s}", register_name(l->arena, instruction->mask));
  fputc('\n', l->out);
}

static void list_function(Lister *l, PassContext *context, Value function, Value issue) {
  enum { INDENT = 2 };
  Code code = code_create(context, function);
  fprintf(l->out, "\n%s:\n", ir_name(function));
  VEC_EACH (entry, &code.stretches) {
    const Stretch *stretch = *entry;
    bool is_labelled = false;
    EACH_INSTRUCTION (call, stretch->block) {
      if (ir_callee(call) != issue)
        continue;
      if (!is_labelled)
        fprintf(l->out, "%*s.L%d:%s\n", INDENT * stretch->depth, "", stretch->index,
                stretch->is_header ? " ; loop" : "");
      l->shown.line = is_labelled ? l->shown.line : 0;
      is_labelled = true;
      list_instruction(l, call, INDENT * (stretch->depth + 1));
    }
  }
  code_dispose(&code);
}

static void list_module(PassContext *context, FILE *out) {
  Lister l = {context->arena, .out = out};
  size_t length;
  const char *source = LLVMGetSourceFileName(context->module, &length);
  fprintf(out, "; µVP instructions of %.*s, for %s\n", (int)length, source, context->machine->name);
  Value issue = LLVMGetNamedFunction(context->module, UVP_ISSUE);
  EACH_FUNCTION (function, context->module)
    if (issue && ir_first_call(function, issue))
      list_function(&l, context, function, issue);
}

void write_listing(PassContext *context) {
  const char *path = context->options->uvp_listing;
  if (!strcmp(path, "-")) {
    list_module(context, stdout);
    fflush(stdout);
    return;
  }
  Draft draft;
  if (draft_open(&draft, path)) {
    list_module(context, draft.out);
    if (draft_commit(&draft))
      return;
  }
  llvm_report_module_error(context->module,
                           arena_format(context->arena, "cannot write the listing '%s': %m", path));
}
