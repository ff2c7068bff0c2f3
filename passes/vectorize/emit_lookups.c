// Look-ups in a table that all lanes share, as in `table[index]` or `nodes[at].key`, by scalar
// loads. The indices pass through memory at their own width, and each load scales and adds its own.
// Neighbours such as `table[index]` and `table[index + 1]` come in one load and are then
// transposed.
//
// An inactive lane needs indices that are harmless. It borrows those of a lane that has looked into
// the same table before:
//
//   if (table != known) known = any lane active ? table : spare, borrowed = that lane's index or 0;
//   result[lane] = known[active[lane] ? index[lane] : borrowed];
#include "passes/ir/utilities.h"
#include "passes/vectorize/addresses.h"
#include "passes/vectorize/emitter.h"

#include <sys/param.h>

enum { MAX_LANES = 64, MAX_PIECE_BYTES = 16, REACH = 200 }; // the last in instructions

// An index that differs between lanes.
typedef struct Index {
  Term term;
  Type type;                 // which holds all its values
  bool is_signed, is_choice; // the latter: between two constants
  Value borrowed;            // a variable
} Index;

// Loads of adjacent elements, which are done at the first of them.
typedef struct Lookup {
  Value loads[MAX_FIELDS], results[MAX_FIELDS][MAX_PARTS];
  int fields;
  Value repeated; // the first load's pointer, if each lane computes that by itself
  int lead;       // the bytes from the start of a piece to there
  Address address;
  Index indices[MAX_TERMS];
  int index_count;
} Lookup;

static bool is_small_constant(Value value) {
  int64_t constant;
  return ir_constant(value, &constant) && constant == (int32_t)constant;
}

static bool chooses_small(Value value) {
  return LLVMIsASelectInst(value) && is_small_constant(LLVMGetOperand(value, 1)) &&
         is_small_constant(LLVMGetOperand(value, 2));
}

static Index narrow_index(const Emitter *e, Term term, Value load) {
  Value value = term.index;
  if ((LLVMIsASExtInst(value) || LLVMIsAZExtInst(value)) &&
      LLVMGetIntTypeWidth(LLVMTypeOf(LLVMGetOperand(value, 0))) <= 32)
    return (Index){term, e->b->i32, .is_signed = LLVMIsASExtInst(value)};
  bool is_choice = chooses_small(value) && can_take_apart(e->body, value, load);
  return (Index){term, is_choice ? e->b->i32 : e->b->size, true, is_choice, NULL};
}

static Value narrow_vector(Emitter *e, Value value, Type type) {
  return LLVMBuildTrunc(e->b->llvm, vector_of(e, value), lanes_type(e, type), "");
}

static Value index_vector(Emitter *e, const Index *index) {
  Value value = index->term.index;
  if (!index->is_choice)
    return narrow_vector(e, value, index->type);
  Value yes = narrow_vector(e, LLVMGetOperand(value, 1), index->type);
  Value no = narrow_vector(e, LLVMGetOperand(value, 2), index->type);
  return build_select(e->b, compact_operand(e, value, 0), yes, no);
}

// Finds the longest piece, of a power of two elements, that `first` and later loads read whole.
static void find_piece(const Emitter *e, Value first, Lookup *lookup) {
  Value around[2 * MAX_FIELDS + 1] = {0}, *centre = around + MAX_FIELDS, other = first;
  int distance, lowest = 0, run = 1;
  bool can_pair = is_neighbour(e->body, first, first, 1, &distance);
  for (int i = 0; can_pair && i < REACH && other && !llvm_has_side_effects(other);
       i++, other = LLVMGetNextInstruction(other))
    if (!map_get(&e->records, other) && is_neighbour(e->body, first, other, MAX_FIELDS, &distance))
      centre[distance] = other;
  *centre = first;
  while (centre[lowest - 1])
    lowest--;
  while (centre[lowest + run])
    run++;
  int size = (int)LLVMABISizeOfType(e->b->layout, LLVMTypeOf(first));
  int most = MIN(MIN(run, MAX_FIELDS), MIN(MAX_PIECE_BYTES / size, e->plan->lanes));
  for (lookup->fields = 1; 2 * lookup->fields <= most;)
    lookup->fields *= 2;
  lowest = MAX(lowest, 1 - lookup->fields);
  for (int i = 0; i < lookup->fields; i++)
    lookup->loads[i] = centre[lowest + i];
  lookup->lead = -lowest * size;
}

static bool varies_in_a_step(const Emitter *e, Value value) {
  return LLVMIsAInstruction(value) &&
         is_in_inner_loop(map_get(&e->body->node_of, LLVMGetInstructionParent(value)));
}

// What has been read once can be read again, unless it is freed, here or by a thread we wait for.
static bool keeps_memory(const Body *body) {
  EACH_BODY_INSTRUCTION (instruction, body, 0, body->nodes.count)
    if (instruction != body->index && is_ordered(instruction))
      return false;
  return true;
}

static bool suits_target(const Emitter *e) {
  return !e->plan->is_scalable && e->plan->lanes > 1 && e->plan->lanes <= MAX_LANES &&
         LLVMByteOrder(e->b->layout) == LLVMLittleEndian;
}

static bool plan_lookup(const Emitter *e, Value load, Lookup *lookup) {
  Type type = LLVMTypeOf(load);
  Address *address = &lookup->address;
  *address = address_of(e->body, load);
  if (!suits_target(e) || !is_dense(e->body, type) || LLVMABISizeOfType(e->b->layout, type) > 8 ||
      LLVMTypeOf(address->base) != e->b->pointer || !body_is_uniform(e->body, address->base))
    return false;
  bool moves = varies_in_a_step(e, address->base);
  for (const Term *term = address->terms; term < address->terms + address->count; term++)
    if (body_is_uniform(e->body, term->index))
      moves |= varies_in_a_step(e, term->index);
    else
      lookup->indices[lookup->index_count++] = narrow_index(e, *term, load);
  find_piece(e, load, lookup);
  lookup->repeated = can_repeat_address(e, load) ? accessed_pointer(load) : NULL;
  return lanes_all_active(e) || (!moves && keeps_memory(e->body));
}

static Value add_term(Builder *b, Value pointer, Value index, int64_t scale) {
  return build_offset(b, pointer, build_mul(b, index, ir_int(b->size, scale)));
}

// The part of the address that all lanes share.
static Value table_of(Emitter *e, const Address *address) {
  Value table =
      build_offset(e->b, scalar_of(e, address->base), ir_wrapped_int(e->b->size, address->offset));
  for (const Term *term = address->terms; term < address->terms + address->count; term++)
    if (body_is_uniform(e->body, term->index))
      table = add_term(e->b, table, scalar_of(e, term->index), term->scale);
  return table;
}

// Volatile keeps a variable out of the registers.
static Value in_memory(Value access) {
  LLVMSetVolatile(access, true);
  return access;
}

static void borrow_indices(Emitter *e, const Lookup *lookup) {
  Builder *b = e->b;
  for (const Index *index = lookup->indices; index < lookup->indices + lookup->index_count;
       index++) {
    Value chosen = LLVMConstNull(index->type);
    EACH_PART (e) {
      Value active = lane_set_of_mask(e), any = lane_set_has_any(e, active);
      Value own =
          LLVMBuildExtractElement(b->llvm, index_vector(e, index), lane_set_take(e, &active), "");
      chosen = build_select(b, any, own, chosen);
    }
    in_memory(LLVMBuildStore(b->llvm, lanes_splat(e, chosen), index->borrowed));
  }
}

// A variable that lasts through all steps.
static Value lasting_variable(Emitter *e, Value initial) {
  Builder *b = e->b;
  Block here = build_current_block(b), entry = LLVMGetEntryBasicBlock(e->body->function);
  Value variable = build_local(b, LLVMTypeOf(initial));
  LLVMPositionBuilderBefore(b->llvm, LLVMGetBasicBlockTerminator(entry));
  LLVMBuildStore(b->llvm, initial, variable);
  build_at_end(b, here);
  return variable;
}

// Gives the table in which the borrowed indices are harmless.
static Value know_table(Emitter *e, Lookup *lookup, Value table) {
  Builder *b = e->b;
  Value spare = lasting_variable(e, LLVMConstNull(LLVMVectorType(b->i8, MAX_PIECE_BYTES)));
  Value known = lasting_variable(e, spare);
  for (Index *index = lookup->indices; index < lookup->indices + lookup->index_count; index++)
    index->borrowed = lasting_variable(e, LLVMConstNull(lanes_type(e, index->type)));
  Value before = LLVMBuildLoad2(b->llvm, b->pointer, known, "");
  Value same = build_compare(b, before, LLVMIntEQ, table);
  Choice choice = choice_begin(e, LLVMBuildFreeze(b->llvm, same, ""));
  choice_otherwise(e, &choice, before);
  borrow_indices(e, lookup);
  Value now = build_select(b, mask_any(e, &e->mask), table, spare);
  LLVMBuildStore(b->llvm, now, known);
  return choice_end(e, &choice, now);
}

// The current part's indices, read back from memory in words of up to two.
typedef struct Source {
  const Lookup *lookup;
  Value table, spilled[MAX_TERMS], words[MAX_TERMS][MAX_LANES];
} Source;

static Value spill_index(Emitter *e, const Index *index) {
  Builder *b = e->b;
  Value vector = index_vector(e, index), variable = build_local(b, LLVMTypeOf(vector));
  if (index->borrowed)
    vector = lanes_blend(
        e, vector, in_memory(LLVMBuildLoad2(b->llvm, LLVMTypeOf(vector), index->borrowed, "")));
  in_memory(LLVMBuildStore(b->llvm, vector, variable));
  return variable;
}

// Loads are scarcer here than shifts, so two lanes share one.
static Value take_index(Emitter *e, Source *source, int which, int lane) {
  Builder *b = e->b;
  const Index *index = &source->lookup->indices[which];
  int bits = (int)LLVMGetIntTypeWidth(index->type), shift = lane * bits % 64;
  Value *word = &source->words[which][lane * bits / 64];
  if (!*word) {
    Value at = build_offset(b, source->spilled[which], ir_int(b->size, lane * bits / 64 * 8));
    *word = in_memory(LLVMBuildLoad2(b->llvm, b->i64, at, ""));
  }
  Value own = LLVMBuildLShr(b->llvm, *word, ir_int(b->i64, shift), "");
  return LLVMBuildIntCast2(b->llvm, LLVMBuildTrunc(b->llvm, own, index->type, ""), b->size,
                           index->is_signed, "");
}

static Value piece_address(Emitter *e, Source *source, int lane) {
  const Lookup *lookup = source->lookup;
  if (lookup->repeated)
    return build_offset(e->b, repeat_in_lane(e, lookup->repeated, e->part * e->plan->lanes + lane),
                        ir_int(e->b->size, -lookup->lead));
  Value pointer = source->table;
  for (int i = 0; i < lookup->index_count; i++)
    pointer =
        add_term(e->b, pointer, take_index(e, source, i, lane), lookup->indices[i].term.scale);
  return pointer;
}

// `count` elements, from `first` on, of all lanes' pieces laid end to end.
static Value load_pieces(Emitter *e, void *data, int first, int count) {
  Builder *b = e->b;
  Source *source = data;
  const Lookup *lookup = source->lookup;
  if (count > lookup->fields) {
    Value low = load_pieces(e, source, first, count / 2);
    return lanes_slice(e, low, load_pieces(e, source, first + count / 2, count / 2), 0, count);
  }
  Value pointer = piece_address(e, source, first / count);
  Value piece =
      LLVMBuildLoad2(b->llvm, LLVMVectorType(LLVMTypeOf(lookup->loads[0]), count), pointer, "");
  LLVMSetAlignment(piece, 1);
  return piece;
}

static void look_up(Emitter *e, Lookup *lookup) {
  Value table =
      build_offset(e->b, table_of(e, &lookup->address), ir_int(e->b->size, -lookup->lead));
  if (!lanes_all_active(e))
    table = know_table(e, lookup, table);
  EACH_PART (e) {
    Source source = {.lookup = lookup, .table = table};
    for (int i = 0; !lookup->repeated && i < lookup->index_count; i++)
      source.spilled[i] = spill_index(e, &lookup->indices[i]);
    Value fields[MAX_FIELDS];
    emit_fields(e, (Records){LLVMTypeOf(lookup->loads[0]), lookup->fields, load_pieces, &source},
                fields);
    for (int i = 0; i < lookup->fields; i++)
      lookup->results[i][e->part] = fields[i];
  }
  e->part = 0;
}

// The first part's first load does the work of all.
Value emit_lookup(Emitter *e, Value load, int least_fields) {
  Lookup *lookup = map_get(&e->records, load), fresh = {0};
  if (!lookup) {
    if (e->part || !plan_lookup(e, load, &fresh) || fresh.fields < least_fields)
      return NULL;
    *(lookup = ARENA_NEW(e->arena, Lookup)) = fresh;
    look_up(e, lookup);
    for (int i = 0; i < lookup->fields; i++)
      map_put(e->arena, &e->records, lookup->loads[i], lookup);
  }
  if (e->part == e->parts - 1) // the load may be emitted again
    map_put(e->arena, &e->records, load, NULL);
  int field = 0;
  while (lookup->loads[field] != load)
    field++;
  return LLVMBuildBitCast(e->b->llvm, lookup->results[field][e->part],
                          lanes_type(e, LLVMTypeOf(load)), "");
}
