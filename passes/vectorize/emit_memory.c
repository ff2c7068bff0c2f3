// Loads and stores: whole vectors where lanes are adjacent, vectors and shuffles where they are
// close, and gathers and scatters as the last resort. Inactive lanes touch no shared memory.
#include "passes/vectorize/addresses.h"
#include "passes/vectorize/emitter.h"

#include <stdlib.h>
#include <sys/param.h>

enum { MAX_SWEPT_ROWS = 16, MAX_SCALAR_LANES = 64, MAX_UNROLLED_LANES = 8 };

void emit_privates(Emitter *e) {
  VEC_EACH (private, &e->body->privates) {
    uint64_t bytes = (*private)->bytes * plan_most_lanes(e->plan, e->parts);
    Value local = build_local(e->b, LLVMArrayType2(e->b->i8, bytes));
    LLVMSetAlignment(local, MAX(LLVMGetAlignment((*private)->local), e->plan->unit.bits / 8U));
    map_put(e->arena, &e->scalars, (*private)->local, local);
  }
}

// The alignment that holds for every lane, active or not.
static unsigned lane_alignment(const Emitter *e, Value access) {
  return MIN(LLVMGetAlignment(access), LLVMABIAlignmentOfType(e->b->layout, accessed_type(access)));
}

static Value stored_vector(Emitter *e, Value access) {
  return LLVMIsAStoreInst(access) ? vector_of(e, LLVMGetOperand(access, 0)) : NULL;
}

// With AVX-512, LLVM 22 folds a masked load into an operation under the same mask, and may later
// take it out again without the mask. A fence costs no instruction, and keeps the two apart.
static Value fence_load(Emitter *e, Value loaded) {
  enum { AVX512_REGISTERS = 32, FLOAT_BITS = 32 };
  Builder *b = e->b;
  Type type = LLVMTypeOf(loaded), element = LLVMGetElementType(type);
  if (!e->plan->unit.is_x86 || e->plan->unit.registers < AVX512_REGISTERS)
    return loaded;
  unsigned bits = LLVMSizeOfTypeInBits(b->layout, type);
  if (bits % FLOAT_BITS)
    return loaded;
  Type reals = ir_is_floating(element)
                   ? type
                   : LLVMVectorType(LLVMFloatTypeInContext(b->context), bits / FLOAT_BITS);
  Type numbers = ir_is_kind(element, LLVMPointerTypeKind)
                     ? LLVMVectorType(b->size, LLVMGetVectorSize(type))
                     : type;
  Value value = numbers == type ? loaded : LLVMBuildPtrToInt(b->llvm, loaded, numbers, "");
  value = LLVMBuildBitCast(b->llvm, value, reals, "");
  value = build_intrinsic(b, "llvm.arithmetic.fence", TYPES(reals), VALUES(value));
  value = LLVMBuildBitCast(b->llvm, value, numbers, "");
  return numbers == type ? value : LLVMBuildIntToPtr(b->llvm, value, type, "");
}

// The µVP's own pass finds the stride, if there is one.
static Value transfer_strip(Emitter *e, Value access, Value pointers, Value stored, Value mask) {
  Builder *b = e->b;
  Type element = accessed_type(access), type = lanes_type(e, element);
  if (!ir_is_vector(LLVMTypeOf(pointers)))
    pointers = build_offset(b, pointers,
                            lanes_ramp(e, b->size, (int64_t)LLVMABISizeOfType(b->layout, element)));
  Value call = stored ? build_intrinsic(b, "llvm.vp.scatter", TYPES(type, LLVMTypeOf(pointers)),
                                        VALUES(stored, pointers, mask, e->length))
                      : build_intrinsic(b, "llvm.vp.gather", TYPES(type, LLVMTypeOf(pointers)),
                                        VALUES(pointers, mask, e->length));
  LLVMSetInstrParamAlignment(call, stored ? 2 : 1, lane_alignment(e, access));
  return call;
}

// Stores `stored`, or loads a `type` if that is NULL, through one pointer or a vector of them.
static Value transfer_masked(Emitter *e, Value access, Type type, Value pointer, Value stored,
                             Value mask) {
  Builder *b = e->b;
  if (e->length)
    return transfer_strip(e, access, pointer, stored, mask);
  bool scattered = ir_is_vector(LLVMTypeOf(pointer));
  Value call =
      stored ? build_intrinsic(b, scattered ? "llvm.masked.scatter" : "llvm.masked.store",
                               TYPES(type, LLVMTypeOf(pointer)), VALUES(stored, pointer, mask))
             : build_intrinsic(b, scattered ? "llvm.masked.gather" : "llvm.masked.load",
                               TYPES(type, LLVMTypeOf(pointer)),
                               VALUES(pointer, mask, LLVMConstNull(type)));
  LLVMSetInstrParamAlignment(call, stored ? 2 : 1, lane_alignment(e, access));
  // Instcombine would merge the load into a later blend under the same mask, even across stores.
  return stored || scattered ? call : fence_load(e, LLVMBuildFreeze(b->llvm, call, ""));
}

static Value transfer_whole(Emitter *e, Value access, Value pointer, Value stored) {
  if (e->length)
    return transfer_strip(e, access, pointer, stored, LLVMConstAllOnes(lanes_type(e, e->b->i1)));
  Value result =
      stored ? LLVMBuildStore(e->b->llvm, stored, pointer)
             : LLVMBuildLoad2(e->b->llvm, lanes_type(e, accessed_type(access)), pointer, "");
  LLVMSetAlignment(result, lane_alignment(e, access));
  return result;
}

static Value access_masked_lanes(Emitter *e, Value access, Value pointers) {
  return transfer_masked(e, access, lanes_type(e, accessed_type(access)), pointers,
                         stored_vector(e, access), lanes_mask(e));
}

// No CPU gathers or scatters less than 32 bits.
static bool has_gathers_for(const Emitter *e, Value access) {
  return e->plan->unit.gathers && LLVMABISizeOfType(e->b->layout, accessed_type(access)) >= 4;
}

static Value access_scattered(Emitter *e, Value access, Value pointers) {
  bool is_usual = LLVMTypeOf(accessed_pointer(access)) == e->b->pointer;
  if (has_gathers_for(e, access) || e->plan->is_scalable || e->plan->lanes > MAX_SCALAR_LANES ||
      !is_usual)
    return access_masked_lanes(e, access, pointers);
  return emit_scalar_accesses(e, access, pointers, stored_vector(e, access));
}

// Loads from the lowest lane's element to the highest's, in two halves that overlap so as to end
// there. What lies between two elements that are read is mapped too.
static Value load_span(Emitter *e, Value load, Value lowest, int gap, int *place_of) {
  int lanes = e->plan->lanes, half = lanes / 2 * gap;
  int64_t size = (int64_t)LLVMABISizeOfType(e->b->layout, LLVMTypeOf(load));
  Value halves[2];
  for (int i = 0; i < 2; i++) {
    Value start = build_offset(e->b, lowest, ir_int(e->b->size, size * i * (half - gap + 1)));
    halves[i] = LLVMBuildLoad2(e->b->llvm, LLVMVectorType(LLVMTypeOf(load), half), start, "");
    LLVMSetAlignment(halves[i], 1);
  }
  for (int lane = 0; lane < lanes; lane++)
    place_of[lane] += place_of[lane] >= half ? gap - 1 : 0;
  return lanes_shuffle(e, halves[0], halves[1], place_of, lanes);
}

static bool can_span(const Emitter *e, Value access) {
  return LLVMIsALoadInst(access) && lanes_all_active(e) &&
         !unit_masks(&e->plan->unit, e->body, access);
}

// Lanes lie `step` elements apart, upwards or downwards, in one long vector at `lowest`.
static Value access_shuffled(Emitter *e, Value access, Value lowest, int step) {
  int lanes = e->plan->lanes, count = lanes * abs(step);
  int *place_of = ARENA_ARRAY(e->arena, int, lanes), *lane_at = ARENA_ARRAY(e->arena, int, count);
  for (int place = 0; place < count; place++)
    lane_at[place] = lanes;
  for (int lane = 0; lane < lanes; lane++) {
    place_of[lane] = step > 0 ? lane * step : (lanes - 1 - lane) * -step;
    lane_at[place_of[lane]] = lane;
  }
  if (can_span(e, access))
    return load_span(e, access, lowest, abs(step), place_of);
  Value mask = lanes_mask(e), stored = stored_vector(e, access);
  mask = lanes_shuffle(e, mask, LLVMConstNull(LLVMTypeOf(mask)), lane_at, count);
  if (stored)
    stored = lanes_shuffle(e, stored, LLVMGetPoison(LLVMTypeOf(stored)), lane_at, count);
  Type type = LLVMVectorType(accessed_type(access), count);
  Value result = transfer_masked(e, access, type, lowest, stored, mask);
  return stored ? result : lanes_shuffle(e, result, LLVMGetPoison(type), place_of, lanes);
}

// How many elements apart the lanes are, if vectors can cover them; else 0.
static int element_step(const Emitter *e, Value access) {
  Type type = accessed_type(access);
  int64_t stride = body_shape(e->body, accessed_pointer(access)).stride;
  int64_t size = (int64_t)LLVMABISizeOfType(e->b->layout, type);
  if (e->length) // any stride will do
    return stride != 0;
  if (e->plan->is_scalable) // and so cannot be shuffled
    return stride == size;
  int64_t limit = plan_step_limit(e->plan);
  return is_dense(e->body, type) && stride % size == 0 && llabs(stride / size) <= limit
             ? (int)(stride / size)
             : 0;
}

static Value store_each_lane(Emitter *e, Value store) {
  Builder *b = e->b;
  Value stored = stored_vector(e, store);
  for (int lane = 0; lane < e->plan->lanes; lane++) {
    Value element = LLVMBuildExtractElement(b->llvm, stored, ir_int(b->i32, lane), "");
    Value place = ir_int(b->i64, e->part * e->plan->lanes + lane);
    LLVMSetAlignment(LLVMBuildStore(b->llvm, element, lane_of(e, accessed_pointer(store), place)),
                     1);
  }
  return NULL;
}

// LLVM would test the lanes one by one, with branches that cannot be predicted.
static Value access_without_masks(Emitter *e, Value access) {
  if (lanes_all_active(e) && LLVMIsAStoreInst(access))
    return store_each_lane(e, access);
  if (e->plan->lanes <= MAX_UNROLLED_LANES)
    return access_scattered(e, access, vector_of(e, accessed_pointer(access)));
  return emit_active_accesses(e, access, stored_vector(e, access));
}

static Value access_adjacent(Emitter *e, Value access, Value first) {
  Value stored = stored_vector(e, access), mask = lanes_mask(e);
  Type type = lanes_type(e, accessed_type(access));
  if (lanes_all_active(e))
    return transfer_whole(e, access, first, stored);
  if (unit_masks(&e->plan->unit, e->body, access) || e->plan->is_scalable)
    return transfer_masked(e, access, type, first, stored, mask);
  Choice choice = choice_begin(e, lanes_reduce(e, FOLD_AND, mask));
  choice_otherwise(e, &choice, transfer_whole(e, access, first, stored));
  return choice_end(e, &choice, access_without_masks(e, access));
}

static Value access_linear(Emitter *e, Value access, int step) {
  Value pointer = accessed_pointer(access);
  if (e->length) {
    Value offsets = lanes_ramp(e, e->b->size, body_shape(e->body, pointer).stride);
    return access_masked_lanes(e, access, build_offset(e->b, scalar_of(e, pointer), offsets));
  }
  Value lowest_lane =
      build_sub(e->b, lanes_in(e, e->part + (step < 0)), ir_int(e->b->i64, step < 0));
  Value lowest = lane_of(e, pointer, lowest_lane);
  if (step == 1)
    return access_adjacent(e, access, lowest);
  return unit_masks(&e->plan->unit, e->body, access) || can_span(e, access)
             ? access_shuffled(e, access, lowest, step)
             : access_without_masks(e, access);
}

static Value access_doubtful(Emitter *e, Value access, int step) {
  Value pointer = accessed_pointer(access);
  Choice choice = choice_begin(e, assurance_of(e, pointer));
  choice_otherwise(e, &choice, access_linear(e, access, step));
  return choice_end(e, &choice, access_masked_lanes(e, access, vector_of(e, pointer)));
}

// Stores to the `chosen` lanes of a private row. Volatile keeps LLVM from making this a masked
// store, which the next load would have to wait for.
static Value update_row(Emitter *e, Value access, Value row, Value chosen) {
  Value old = transfer_whole(e, access, row, NULL);
  LLVMSetVolatile(old, e->plan->unit.is_x86);
  return transfer_whole(e, access, row, build_select(e->b, chosen, stored_vector(e, access), old));
}

// Visits each row of a short interleaved variable, for the lanes whose `offsets` name it.
static Value access_by_sweep(Emitter *e, Value access, const Private *private, Value offsets) {
  Builder *b = e->b;
  int64_t size = private->element_bytes, lanes = e->plan->lanes;
  Type type = LLVMIntTypeInContext(b->context, 8 * MIN(size, 4));
  Value nowhere = lanes_splat(e, ir_int(type, -1));
  offsets = lanes_blend(e, LLVMBuildTrunc(b->llvm, offsets, lanes_type(e, type), ""), nowhere);
  Value result = LLVMConstNull(lanes_type(e, accessed_type(access)));
  for (int64_t offset = 0; offset < private->bytes; offset += size) {
    Value at = build_offset(b, scalar_of(e, private->local),
                            ir_int(b->size, (offset * e->parts + size * e->part) * lanes));
    Value named = build_compare(b, offsets, LLVMIntEQ, lanes_splat(e, ir_int(type, offset)));
    if (LLVMIsAStoreInst(access))
      update_row(e, access, at, named);
    else
      result = build_select(b, named, transfer_whole(e, access, at, NULL), result);
  }
  return result;
}

// Each lane's offset into a private variable, which fits 32 bits.
static Value private_places(Emitter *e, Value access, const Private *private) {
  Builder *b = e->b;
  Type type = lanes_type(e, b->i32);
  Address address = address_of(e->body, access);
  Value places = lanes_splat(e, ir_wrapped_int(b->i32, address.offset));
  for (const Term *term = address.terms; term < address.terms + address.count; term++)
    places = build_add(b, places,
                       build_mul(b, LLVMBuildTrunc(b->llvm, vector_of(e, term->index), type, ""),
                                 lanes_splat(e, ir_wrapped_int(b->i32, term->scale))));
  if (address.base == private->local)
    return places;
  Value origin = LLVMBuildPtrToInt(b->llvm, scalar_of(e, private->local), b->i32, "");
  Value bases = LLVMBuildPtrToInt(b->llvm, vector_of(e, address.base), type, "");
  return build_add(b, places, build_sub(b, bases, lanes_splat(e, origin)));
}

// Pointers into an interleaved variable are computed as if there were one lane, and scaled here.
static Value access_interleaved(Emitter *e, Value access, const Private *private) {
  Builder *b = e->b;
  Value pointer = accessed_pointer(access), base = scalar_of(e, private->local);
  Value width = e->length ? ir_int(b->size, e->plan->strip)
                          : LLVMBuildTrunc(b->llvm, lanes_in(e, e->parts), b->size, "");
  if (!body_is_uniform(e->body, pointer)) {
    Value places = private_places(e, access, private);
    if (private->bytes <= MAX_SWEPT_ROWS * private->element_bytes && !e->plan->is_scalable)
      return access_by_sweep(e, access, private, places);
    Value rows = build_mul(b, places, lanes_splat(e, LLVMBuildTrunc(b->llvm, width, b->i32, "")));
    Value offsets = build_add(b, rows, lanes_ramp(e, b->i32, private->element_bytes));
    return access_scattered(e, access, build_offset(b, base, offsets));
  }
  Value place = LLVMBuildPtrToInt(b->llvm, scalar_of(e, pointer), b->size, "");
  place = build_sub(b, place, LLVMBuildPtrToInt(b->llvm, base, b->size, ""));
  if (!e->mask.occupied) // then the place may be anywhere
    place = build_intrinsic(b, "llvm.umin", TYPES(b->size),
                            VALUES(LLVMBuildFreeze(b->llvm, place, ""),
                                   ir_int(b->size, private->bytes - private->element_bytes)));
  Value row = build_offset(b, base, build_mul(b, place, width));
  Value at = build_offset(
      b, row, build_mul(b, lanes_in(e, e->part), ir_int(b->i64, private->element_bytes)));
  Value stored = stored_vector(e, access);
  if (stored && e->length)
    return transfer_strip(e, access, at, stored, lanes_mask(e));
  if (stored && !lanes_all_active(e))
    return update_row(e, access, at, lanes_mask(e));
  return transfer_whole(e, access, at, stored);
}

// NULL where a vector of addresses is needed.
static Value load_by_scalars(Emitter *e, Value load) {
  Value result = emit_lookup(e, load, 2);
  if (!result)
    result = emit_scalar_gather(e, load);
  return result || has_gathers_for(e, load) ? result : emit_lookup(e, load, 1);
}

Value emit_access(Emitter *e, Value access) {
  Value pointer = accessed_pointer(access);
  const Private *private = map_get(&e->body->interleaved, pointer);
  if (private)
    return access_interleaved(e, access, private);
  int step = element_step(e, access);
  Value field = NULL;
  if (emit_record_access(e, access, step, &field))
    return field;
  if (!step) {
    Value gathered = LLVMIsALoadInst(access) ? load_by_scalars(e, access) : NULL;
    return gathered ? gathered : access_scattered(e, access, vector_of(e, pointer));
  }
  return assurance_of(e, pointer) ? access_doubtful(e, access, step)
                                  : access_linear(e, access, step);
}
