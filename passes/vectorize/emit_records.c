// Arrays of records. Where a block reads or writes the fields of adjacent records, whole vectors
// move, and a network of shuffles turns records into fields or back.
#include "passes/ir/utilities.h"
#include "passes/vectorize/addresses.h"
#include "passes/vectorize/emitter.h"

#include <sys/param.h>

enum { MAX_CROSSINGS = 64 };
enum { REACH = 200 }; // instructions, around an access, in which its neighbours are sought

// The field that `load` reads, if its block also touches both ends of the record; else -1.
static int loaded_field(const Body *body, Value load, int fields) {
  int lowest = 0, highest = 0, distance;
  Value other = load;
  for (int i = 0; i < REACH && LLVMGetPreviousInstruction(other); i++)
    other = LLVMGetPreviousInstruction(other);
  for (int i = 0; i < 2 * REACH && other; i++, other = LLVMGetNextInstruction(other))
    if (is_neighbour(body, load, other, fields, &distance)) {
      lowest = MIN(lowest, distance);
      highest = MAX(highest, distance);
    }
  return highest - lowest >= fields - 1 ? -lowest : -1;
}

static bool cross(const Body *body, const Value *waiting, Value load, Crossings *crossings) {
  if (!LLVMIsALoadInst(load) || !is_known_ahead(body, load))
    return false;
  for (const Value *store = waiting; store < waiting + 2L * MAX_FIELDS; store++)
    if (*store) {
      if (!is_known_ahead(body, *store) || crossings->count == MAX_CROSSINGS)
        return false;
      VEC_PUSH(body->arena, crossings, ((Crossing){*store, load}));
    }
  return true;
}

// Whether `first` starts a run of stores, to each field once, that can all wait for the last.
// They may wait beyond loads from elsewhere, if the loop can test beforehand that those miss them.
static bool find_stores(const Body *body, Value first, int fields, Value *stores,
                        Crossings *crossings) {
  Value around[2 * MAX_FIELDS] = {0}, other = first;
  bool waits[MAX_FIELDS] = {0}; // also for a field of the next or the previous record
  int found = 0, lowest = 0, highest = 0, distance;
  for (int i = 0; i < REACH && other && found < fields;
       i++, other = LLVMGetNextInstruction(other)) {
    if (!llvm_reads_memory(other) && !llvm_has_side_effects(other))
      continue;
    if (!is_neighbour(body, first, other, fields, &distance)) {
      if (!cross(body, around, other, crossings))
        return false;
      continue;
    }
    if (waits[(distance + fields) % fields])
      return false;
    if (LLVMIsAStoreInst(other)) {
      around[MAX_FIELDS + distance] = other;
      lowest = MIN(lowest, distance);
      highest = MAX(highest, distance);
      waits[(distance + fields) % fields] = true;
      found++;
    }
  }
  for (int field = 0; field < fields; field++)
    stores[field] = around[MAX_FIELDS + lowest + field];
  return found == fields && highest - lowest == fields - 1;
}

Crossings record_crossings(const Body *body, Value first) {
  int64_t size = (int64_t)LLVMABISizeOfType(body->layout, accessed_type(first));
  int64_t fields = body_shape(body, accessed_pointer(first)).stride / size;
  Value stores[MAX_FIELDS];
  Crossings crossings = {0};
  bool is_record = fields >= 2 && fields <= MAX_FIELDS &&
                   find_stores(body, first, (int)fields, stores, &crossings);
  return is_record ? crossings : (Crossings){0};
}

// The lanes among which shuffles are cheap. Each such chunk of a vector is transposed by itself.
static int chunk_lanes(const Emitter *e, Type element) {
  int bits = (int)LLVMSizeOfTypeInBits(e->b->layout, element);
  return e->plan->unit.masked_bits == 8 ? e->plan->lanes : MIN(e->plan->lanes, MAX(128 / bits, 1));
}

// Where any permutation of two vectors is one instruction, LLVM only adds shuffles when it merges
// the stages of a network. A fence, which costs nothing, keeps them apart.
static Value keep_stage(Emitter *e, Value vector) {
  Builder *b = e->b;
  Type type = LLVMTypeOf(vector);
  if (e->plan->unit.masked_bits != 8 || !ir_is_floating(LLVMGetElementType(type)))
    return vector;
  return build_intrinsic(b, "llvm.arithmetic.fence", TYPES(type), VALUES(vector));
}

static void transpose_directly(Emitter *e, Value *vectors, int count, bool to_fields) {
  Type type = LLVMTypeOf(vectors[0]);
  int lanes = e->plan->lanes, chunk = chunk_lanes(e, LLVMGetElementType(type));
  Value results[MAX_FIELDS];
  for (int to = 0; to < count; to++) {
    results[to] = LLVMGetPoison(type);
    for (int from = 0; from < count; from++) {
      int choices[MAX_WIDTH];
      for (int lane = 0; lane < lanes; lane++) {
        int at = lane % chunk, place = to_fields ? at * count + to : to * chunk + at;
        int source = to_fields ? place / chunk : place % count;
        int within = to_fields ? place % chunk : place / count;
        choices[lane] = source == from ? lanes + lane - at + within : lane;
      }
      results[to] = lanes_shuffle(e, results[to], vectors[from], choices, lanes);
    }
  }
  for (int i = 0; i < count; i++)
    vectors[i] = keep_stage(e, results[i]);
}

static void transpose_pairs(Emitter *e, Value *vectors, int count, bool to_fields) {
  for (int i = 0; i < count; i += 2)
    transpose_directly(e, vectors + i, 2, to_fields);
}

// An even number of fields is first split into the even and the odd ones.
static void transpose(Emitter *e, Value *vectors, int count, bool to_fields) {
  if (count % 2) {
    transpose_directly(e, vectors, count, to_fields);
    return;
  }
  if (to_fields)
    transpose_pairs(e, vectors, count, true);
  for (int parity = 0; parity < 2; parity++) {
    Value half[MAX_FIELDS / 2];
    for (int i = 0; i < count / 2; i++)
      half[i] = vectors[2 * i + parity];
    transpose(e, half, count / 2, to_fields);
    for (int i = 0; i < count / 2; i++)
      vectors[2 * i + parity] = half[i];
  }
  if (!to_fields)
    transpose_pairs(e, vectors, count, false);
}

// The address `elements` after the current part's first element of `access`.
static Value element_address(Emitter *e, Value access, int elements) {
  int64_t size = (int64_t)LLVMABISizeOfType(e->b->layout, accessed_type(access));
  Value first = lane_of(e, accessed_pointer(access), lanes_in(e, e->part));
  return build_offset(e->b, first, ir_int(e->b->size, elements * size));
}

// Loads `count` lanes as chunks that lie `fields` chunks apart.
static Value load_chunks(Emitter *e, const Records *records, int first, int count) {
  if (count == chunk_lanes(e, records->element))
    return records->load(e, records->data, first, count);
  Value low = load_chunks(e, records, first, count / 2);
  Value high = load_chunks(e, records, first + count / 2 * records->fields, count / 2);
  return lanes_slice(e, low, high, 0, count);
}

void emit_fields(Emitter *e, Records records, Value *fields) {
  for (int i = 0; i < records.fields; i++)
    fields[i] = load_chunks(e, &records, i * chunk_lanes(e, records.element), e->plan->lanes);
  if (records.fields > 1)
    transpose(e, fields, records.fields, true);
}

typedef struct Field {
  Value load;
  int index;
} Field;

static Value load_around(Emitter *e, void *data, int first, int count) {
  const Field *field = data;
  Value chunk = LLVMBuildLoad2(e->b->llvm, LLVMVectorType(LLVMTypeOf(field->load), count),
                               element_address(e, field->load, first - field->index), "");
  LLVMSetAlignment(chunk, 1);
  return chunk;
}

// Each field's load builds the whole network, of which LLVM keeps one copy.
static Value load_field(Emitter *e, Value load, int field, int fields) {
  Value vectors[MAX_FIELDS];
  emit_fields(e, (Records){LLVMTypeOf(load), fields, load_around, &(Field){load, field}}, vectors);
  return vectors[field];
}

static void store_fields(Emitter *e, Value last, const Value *stores, int fields) {
  Type element = accessed_type(last);
  int chunk = chunk_lanes(e, element), own = 0;
  Value vectors[MAX_FIELDS];
  for (int i = 0; i < fields; i++) {
    Value stored = vector_of(e, LLVMGetOperand(stores[i], 0));
    vectors[i] = LLVMBuildBitCast(e->b->llvm, stored, lanes_type(e, element), "");
    own = stores[i] == last ? i : own;
  }
  transpose(e, vectors, fields, false);
  for (int lane = 0; lane < e->plan->lanes; lane += chunk)
    for (int i = 0; i < fields; i++) {
      Value piece = lanes_slice(e, vectors[i], vectors[i], lane, chunk);
      Value address = element_address(e, last, lane * fields + i * chunk - own);
      LLVMSetAlignment(LLVMBuildStore(e->b->llvm, piece, address), 1);
    }
}

// The stores of one record, by field.
typedef struct Record {
  Value stores[MAX_FIELDS];
  int waiting[MAX_PARTS];
} Record;

static bool store_in_record(Emitter *e, Value store, int fields) {
  Record *record = map_get(&e->records, store);
  if (!record) {
    record = ARENA_NEW(e->arena, Record);
    if (!find_stores(e->body, store, fields, record->stores, &(Crossings){0}))
      return false;
    for (int i = 0; i < fields; i++)
      map_put(e->arena, &e->records, record->stores[i], record);
  }
  if (++record->waiting[e->part] == fields)
    store_fields(e, store, record->stores, fields);
  return true;
}

bool emit_record_access(Emitter *e, Value access, int fields, Value *result) {
  if (fields < 2 || !lanes_all_active(e) || e->plan->is_scalable ||
      ir_is_kind(accessed_type(access), LLVMPointerTypeKind) ||
      !body_is_surely_linear(e->body, accessed_pointer(access)))
    return false;
  if (LLVMIsAStoreInst(access))
    return store_in_record(e, access, fields);
  int field = loaded_field(e->body, access, fields);
  if (field >= 0)
    *result = load_field(e, access, field, fields);
  return field >= 0;
}
