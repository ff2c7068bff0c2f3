// Follows an address back to a variable, and then forwards through that variable's declared type to
// find the members on the way.
#include "passes/ir/names.h"

#include "passes/ir/debug_info.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

typedef LLVMMetadataRef Node;

static const char attachment[] = "pagelane.array";
enum { LONGEST_CHAIN = 32, BYTE_BITS = 8 };
// DWARF's tags.
enum { TAG_ARRAY = 0x01, TAG_MEMBER = 0x0d, TAG_POINTER = 0x0f, TAG_REFERENCE = 0x10 };
enum { TAG_MEMBER_POINTER = 0x1f, TAG_RVALUE_REFERENCE = 0x42 };

typedef struct Variable {
  const char *name;
  Node type;
  bool is_storage; // the value is the variable's address
} Variable;

// Where an address points: `offset` bytes into an object of `type`, or into a row of them.
typedef struct Place {
  const char *path, *joint; // a member is called path + joint + its name
  const char *array;        // the path as far as its last array or pointer
  Node type;
  int64_t offset;
} Place;

static Node node_operand(const Namer *namer, Node node, int index) {
  return debug_node(namer->arena, namer->context, node, index);
}

static const char *text_operand(const Namer *namer, Node node, int index) {
  return debug_text(namer->arena, namer->context, node, index);
}

// Reserved names belong to generated code, which may end one with the user's name that it stands
// for. Those of OpenMP start with a dot.
static const char *users_part(const char *name) {
  const char *mark = strstr(name, "_of_");
  if (*name == '.')
    return "";
  return strncmp(name, "__", 2) ? name : mark ? mark + strlen("_of_") : "";
}

static Variable read_variable(const Namer *namer, Node node, bool is_storage) {
  return (Variable){users_part(text_operand(namer, node, VARIABLE_NAME)),
                    node_operand(namer, node, VARIABLE_TYPE), is_storage};
}

// When clang optimizes, an assignment record just after the storage stands for the declaration.
static void note_record(Namer *namer, LLVMDbgRecordRef record, Value next) {
  LLVMDbgRecordKind kind = LLVMDbgRecordGetKind(record);
  if (kind == LLVMDbgRecordLabel)
    return;
  Value value = LLVMDbgVariableRecordGetValue(record, 0), before = LLVMGetPreviousInstruction(next);
  bool declares = kind == LLVMDbgRecordAssign && LLVMIsAAllocaInst(before);
  value = declares ? before : value;
  if (!value || LLVMIsConstant(value) || map_get(&namer->variables, value))
    return;
  Variable *variable = ARENA_NEW(namer->arena, Variable);
  *variable = read_variable(namer, LLVMDbgVariableRecordGetVariable(record),
                            declares || kind == LLVMDbgRecordDeclare);
  if (*variable->name || variable->is_storage)
    map_put(namer->arena, &namer->variables, value, variable);
}

Namer namer_create(Arena *arena, Value function) {
  LLVMModuleRef module = LLVMGetGlobalParent(function);
  Namer namer = {arena, LLVMGetModuleContext(module), LLVMGetModuleDataLayout(module), {0}};
  EACH_FUNCTION_INSTRUCTION (instruction, function)
    IR_EACH(LLVMDbgRecordRef, record, LLVMGetFirstDbgRecord(instruction), LLVMGetNextDbgRecord) {
      note_record(&namer, record, instruction);
    }
  return namer;
}

// Clang calls a static local "function.name".
static Variable global_variable(const Namer *namer, Value global) {
  const char *name = ir_name(global), *dot = strchr(name, '.');
  name = dot ? arena_copy_text(namer->arena, dot + 1, strcspn(dot + 1, ".")) : name;
  Variable variable = {LLVMGetLinkage(global) == LLVMPrivateLinkage ? "" : users_part(name), NULL,
                       true};
  size_t count;
  LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(global, &count);
  for (unsigned i = 0; i < count; i++) {
    Node node = LLVMValueMetadataEntriesGetMetadata(entries, i);
    if (LLVMGetMetadataKind(node) == LLVMDIGlobalVariableExpressionMetadataKind)
      variable = read_variable(namer, LLVMDIGlobalVariableExpressionGetVariable(node), true);
  }
  LLVMDisposeValueMetadataEntries(entries);
  return variable;
}

// Its name is NULL if `value` is no variable. Clang keeps a parameter in "name.addr".
static Variable variable_of(const Namer *namer, Value value) {
  const Variable *described = map_get(&namer->variables, value);
  if (described)
    return *described;
  if (LLVMIsAGlobalVariable(value))
    return global_variable(namer, value);
  const char *name = ir_name(value);
  if (!LLVMIsAArgument(value) && !LLVMIsAAllocaInst(value) && !LLVMIsACallInst(value) &&
      !(LLVMIsAPHINode(value) && users_part(name) != name))
    return (Variable){0};
  return (Variable){users_part(arena_copy_text(namer->arena, name, strcspn(name, "."))), NULL,
                    LLVMIsAAllocaInst(value)};
}

static bool is_pointer(Node type) {
  uint16_t tag = LLVMGetDINodeTag(type);
  return tag == TAG_POINTER || tag == TAG_REFERENCE || tag == TAG_RVALUE_REFERENCE ||
         tag == TAG_MEMBER_POINTER;
}

// Without typedefs and qualifiers.
static Node plain_type(const Namer *namer, Node type) {
  while (type && LLVMGetMetadataKind(type) == LLVMDIDerivedTypeMetadataKind && !is_pointer(type))
    type = node_operand(namer, type, TYPE_BASE);
  return type;
}

static const char *member_name(const Namer *namer, Node member) {
  size_t length;
  const char *name = LLVMDITypeGetName(member, &length);
  return length ? arena_copy_text(namer->arena, name, length) : "";
}

// Generated code may describe a member by an overlay that stands just before it.
static bool hides(const Namer *namer, Node overlay, Node member) {
  return overlay && LLVMDITypeGetOffsetInBits(overlay) == LLVMDITypeGetOffsetInBits(member) &&
         !strcmp(member_name(namer, overlay), "__overlay");
}

static Node member_at(const Namer *namer, Node record, int64_t offset) {
  Node elements = node_operand(namer, record, TYPE_ELEMENTS), found = NULL, member;
  for (int i = 0; elements && (member = node_operand(namer, elements, i)); i++)
    if (LLVMGetDINodeTag(member) == TAG_MEMBER &&
        !(LLVMDITypeGetFlags(member) & LLVMDIFlagStaticMember) &&
        (int64_t)LLVMDITypeGetOffsetInBits(member) <= offset * BYTE_BITS &&
        !hides(namer, found, member))
      found = member;
  return found;
}

static Place enter_member(const Namer *namer, Place place) {
  int64_t size = (int64_t)LLVMDITypeGetSizeInBits(place.type) / BYTE_BITS;
  Node last = member_at(namer, place.type, size);
  bool is_flexible = last && (int64_t)LLVMDITypeGetOffsetInBits(last) == size * BYTE_BITS;
  if (size && !is_flexible)
    place.offset = (place.offset % size + size) % size;
  Node member = place.type = member_at(namer, place.type, place.offset);
  if (!member)
    return place;
  place.offset -= (int64_t)LLVMDITypeGetOffsetInBits(member) / BYTE_BITS;
  const char *name = member_name(namer, member);
  if (*name && *place.path) {
    place.path = arena_format(namer->arena, "%s%s%s", place.path, place.joint, name);
    place.joint = ".";
  } else if (users_part(name) != name) {
    place.path = users_part(name);
  }
  return place;
}

// Goes down through arrays and members to the scalar. A Fortran type can hold an array of itself.
static Place settle(const Namer *namer, Place place) {
  for (int depth = 0; (place.type = plain_type(namer, place.type)) && depth < LONGEST_CHAIN &&
                      LLVMGetMetadataKind(place.type) == LLVMDICompositeTypeMetadataKind;
       depth++)
    place = LLVMGetDINodeTag(place.type) != TAG_ARRAY
                ? enter_member(namer, place)
                : (Place){place.path, "[].", place.path, node_operand(namer, place.type, TYPE_BASE),
                          place.offset};
  return place;
}

static Place follow_pointer(const Namer *namer, const char *path, Node type) {
  type = plain_type(namer, type);
  return (Place){path, "->", path,
                 type && is_pointer(type) ? node_operand(namer, type, TYPE_BASE) : NULL, 0};
}

static Place apply_indices(const Namer *namer, Place place, Value element) {
  Type type = LLVMGetGEPSourceElementType(element);
  for (int i = 1; i < LLVMGetNumOperands(element); i++) {
    int64_t index = 0;
    if (!ir_constant(LLVMGetOperand(element, i), &index)) {
      place.array = place.type ? place.array : place.path;
      place.joint = i == 1 && !place.offset && ir_is_kind(type, LLVMStructTypeKind) && *place.array
                        ? "[]."
                        : place.joint;
    }
    if (i > 1 && ir_is_kind(type, LLVMStructTypeKind)) {
      place.offset += (int64_t)LLVMOffsetOfElement(namer->layout, type, index);
      type = LLVMStructGetTypeAtIndex(type, index);
      continue;
    }
    type = i > 1 ? LLVMGetElementType(type) : type;
    if (!ir_is_kind(type, LLVMScalableVectorTypeKind))
      place.offset += (int64_t)((uint64_t)index * LLVMABISizeOfType(namer->layout, type));
  }
  return place;
}

static Place place_of(const Namer *namer, Value address, int depth) {
  Variable variable = variable_of(namer, address);
  if (ir_is_intrinsic(address, "llvm.threadlocal.address"))
    variable = variable_of(namer, LLVMGetOperand(address, 0));
  if (variable.name)
    return variable.is_storage ? (Place){variable.name, ".", "", variable.type, 0}
                               : follow_pointer(namer, variable.name, variable.type);
  bool leads_on = is_offset(address) || LLVMIsALoadInst(address) || LLVMIsAPHINode(address);
  if (!leads_on || depth == LONGEST_CHAIN)
    return (Place){"", "", "", NULL, 0};
  Place place = place_of(namer, LLVMGetOperand(address, 0), depth + 1);
  if (is_offset(address))
    return apply_indices(namer, place, address);
  if (LLVMIsAPHINode(address))
    return *place.path || depth > LONGEST_CHAIN / 4 || LLVMCountIncoming(address) < 2
               ? place
               : place_of(namer, LLVMGetOperand(address, 1), depth + 1);
  place = settle(namer, place);
  return follow_pointer(namer, place.path, place.type);
}

const char *namer_array(const Namer *namer, Value access) {
  Value attached = LLVMGetMetadata(access, ir_metadata_kind(namer->context, attachment));
  if (attached)
    return text_operand(namer, LLVMValueAsMetadata(attached), 0);
  Value address = LLVMGetOperand(access, LLVMIsAStoreInst(access) != NULL);
  return settle(namer, place_of(namer, address, 0)).array;
}

const char *namer_scalar(const Namer *namer, Value load) {
  return settle(namer, place_of(namer, accessed_pointer(load), 0)).path;
}

const char *namer_variable(const Namer *namer, Value value) {
  const char *name = variable_of(namer, value).name;
  return name ? name : "";
}

void names_attach(Arena *arena, Value function) {
  Namer namer = namer_create(arena, function);
  EACH_FUNCTION_INSTRUCTION (access, function) {
    bool is_access = LLVMIsALoadInst(access) || LLVMIsAStoreInst(access);
    const char *name = is_access ? namer_array(&namer, access) : "";
    if (!*name)
      continue;
    Node text = LLVMMDStringInContext2(namer.context, name, strlen(name));
    LLVMSetMetadata(
        access, ir_metadata_kind(namer.context, attachment),
        LLVMMetadataAsValue(namer.context, LLVMMDNodeInContext2(namer.context, &text, 1)));
  }
}
