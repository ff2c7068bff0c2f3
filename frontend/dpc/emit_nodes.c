// What a step says to the runtime before it runs, where domains are spread over nodes. The calls
// are those of <pagelane/dpc_nodes.h>.
#include "frontend/dpc/nodes.h"
#include "frontend/dpc/print.h"

typedef struct Group {
  long offset, bytes, count;
} Group;
typedef VEC(Group) Groups;

static void add_groups(Arena *arena, Groups *groups, CXType type, long offset) {
  long bytes = type_size(type), count = 1;
  while (type_splits(arena, type) && type_is_array(type))
    type = type_target(type);
  count = bytes > 0 ? bytes / type_size(type) : 0;
  bytes = type_size(type);
  Cursors fields = type_splits(arena, type) ? type_fields(arena, type) : (Cursors){0};
  for (long index = 0; fields.count && index < count; index++)
    VEC_EACH (field, &fields)
      add_groups(arena, groups, type_of(*field),
                 offset + index * bytes + clang_Cursor_getOffsetOfField(*field) / 8);
  Group *last = groups->count ? &VEC_LAST(groups) : NULL;
  if (fields.count || !count)
    return;
  if (last && last->bytes == bytes && last->offset + last->count * bytes == offset)
    last->count += count;
  else
    VEC_PUSH(arena, groups, (Group){offset, bytes, count});
}

void print_form(Printer *printer, CXType type) {
  Groups groups = {0};
  add_groups(printer->arena, &groups, type, 0);
  put(printer, "%d, %d,", type_has_plain_pointer(printer->program, type), groups.count);
  VEC_EACH (group, &groups)
    put(printer, "%l, %l, %l,", group->offset, group->bytes, group->count);
}

// `bytes` is that of a VP's element if the planes are not split by scalars.
static void want_planes(Printer *printer, const char *planes, CXType type, long bytes) {
  put(printer, "__dpc_want_planes(%s, (const long[]){", planes);
  if (bytes)
    put(printer, "0, 1, 0, %l, 1", bytes);
  else
    print_form(printer, type);
  put(printer, "});");
}

static void want_variables(Printer *printer, const Step *step) {
  VEC_EACH (entry, &printer->region->variables) {
    const Variable *variable = *entry;
    bool is_read = VEC_HAS(&step->used, variable) && !VEC_HAS(&step->fresh, variable);
    if (!variable->stored || !is_read)
      continue;
    long bytes = type_size(variable->type);
    bytes = variable->aligned && variable_stays_in_plane(variable) ? (bytes + 63) & -64L : bytes;
    want_planes(printer, arena_format(printer->arena, "__dpc_plane%d", variable->number),
                variable->type, variable_has_planes(printer, variable) ? 0 : bytes);
  }
}

static void select_member(Printer *printer, Member *member) {
  put(printer, "__dpc_select(&%s.head, %d, %s,", domain_text(printer, member->domain),
      member->index, data_text(printer, member));
  put(printer, VEC_HAS(&printer->plan->shifted, member) ? "__dpc_shift%d);" : "0);",
      member->number);
}

static Term *id_of(Printer *printer, Term *vp, const char *use) {
  const char *id = program_domain(printer->program, vp->type) ? "(long)&$0" : "(long)$0";
  Term *term =
      term_of_pattern(printer->arena, vp, printer->program->long_type,
                      arena_format(printer->arena, "%s(%s - __dpc_first_vp);", use, id), vp, NULL);
  term->kind = TERM_STATEMENT;
  return term;
}

static void want_neighbours(Printer *printer, const Want *want) {
  int count = want->vp->children.count;
  bool is_grid = term_is_op(want->vp, TERM_NEIGHBOUR, "grid");
  put(printer, is_grid ? "__dpc_want_grid(" : "__dpc_want_ring(");
  for (int index = count; is_grid && index < MOST_DIMENSIONS; index++)
    put(printer, "0, 0,");
  for (int index = 0; index < count; index++) {
    put(printer, want->offsets[index] ? "(long)%T, 0" : "0, (long)%T",
        want->offsets[index] ? want->offsets[index] : want->reaches[index]);
    put(printer, index + 1 < count ? "," : ");");
  }
}

// A sweep of its own, in which each VP names those that it will read.
static void want_named(Printer *printer, const Want *want) {
  const char *use =
      arena_format(printer->arena, "for (long __dpc_k = 0; __dpc_k < %ld; __dpc_k++) __dpc_want_id",
                   want->rounds ? want->rounds : 1);
  Fragment naming = {.term = id_of(printer, want->vp, use)};
  Step inspection = {STEP_SWEEP, .fragments = {&naming, 1, 1}, .ordered = true, .used = want->used};
  put(printer, "if (__dpc_want_some())");
  emit_sweep_loops(printer, &inspection);
}

static void emit_want(Printer *printer, const Step *step, const Want *want) {
  select_member(printer, want->member);
  bool has_vps = step->kind == STEP_SWEEP && !step->everywhere;
  if (want->kind == WANT_OWN)
    put(printer, "__dpc_want_own();");
  else if (want->kind == WANT_VP)
    put(printer, "%B", id_of(printer, want->vp, "__dpc_want_vp"));
  else if (want->kind == WANT_NEIGHBOURS)
    want_neighbours(printer, want);
  else if (want->kind == WANT_NAMED && has_vps)
    want_named(printer, want);
  else
    put(printer, "__dpc_want_all();");
}

// Whether another file has functions that touch members.
static const char *exposed_text(Printer *printer) {
  return arena_format(printer->arena, "(__dpc_exposing_files > %d)",
                      printer->program->exposes_members);
}

static void open_step(Printer *printer, const char *manner, const Term *only) {
  put(printer, "if (__dpc_begin_step(__dpc_crew, &%s.head, %s",
      domain_text(printer, printer->region->domain), manner);
  put(printer, only ? "| __dpc_for_one_vp, (long)%T," : ", 0,", only);
  put(printer, "__builtin_FILE(), (int)__builtin_LINE())) {");
}

static const char *manner_text(Printer *printer, const Step *step) {
  const char *manner =
      step->everywhere ||
              (step->kind != STEP_SWEEP && step->kind != STEP_SHIFT && step->kind != STEP_UNSHIFT)
          ? "__dpc_everywhere"
      : step->calls_unseen && step->ordered
          ? arena_format(printer->arena, "(%s ? __dpc_everywhere : 0)", exposed_text(printer))
          : "__dpc_by_owners";
  return arena_format(printer->arena, "%s%s", manner,
                      step->calls_unseen ? "| __dpc_calls_unseen" : "");
}

static void emit_world(Printer *printer, const Step *step) {
  const char *is_reached = printer->program->has_accessors ? "1" : "__dpc_exposing_files";
  put(printer, "if (%s) __dpc_want_world();",
      step->everywhere ? is_reached : exposed_text(printer));
  VEC_EACH (access, &step->effects.accesses)
    if (access->place.root == ROOT_WORLD && access->mode == MODE_WRITE) {
      put(printer, "if (%s) __dpc_will_write_world();", is_reached);
      return;
    }
}

// After a shift, a VP's element is where that of the neighbour was.
static void want_shifted(Printer *printer, const Step *shift, bool is_ahead) {
  select_member(printer, shift->member);
  put(printer, is_ahead ? "__dpc_want_ring_later(" : "__dpc_want_ring(");
  print_shift_amount(printer, shift);
  put(printer, is_ahead ? ");" : ", 0); __dpc_will_write();");
}

static Members written_members(Arena *arena, const Step *step) {
  Members written = {0};
  VEC_EACH (access, &step->effects.accesses)
    if (access->place.member && access->mode == MODE_WRITE)
      VEC_ADD(arena, &written, access->place.member);
  return written;
}

// passes/dpc/confined.c defines it in the function's file.
static const char *voucher_text(Printer *printer, const Function *function) {
  return arena_format(printer->arena, "__dpc_voucher_%s", function->name);
}

void emit_wants(Printer *printer, const Step *step) {
  if (!printer->program->spreads)
    return;
  bool sweeps = step->kind == STEP_SWEEP || step->kind == STEP_UNSHIFT;
  Wants wants = wants_of(&printer->plan->scope, step);
  Members written = written_members(printer->arena, step);
  if (!sweeps && step->kind != STEP_SHIFT && !wants.count && !written.count)
    return;
  open_step(printer, manner_text(printer, step), sweeps ? step->term : NULL);
  VEC_EACH (callee, &step->doubted)
    put(printer, "{ extern __dpc_voucher %s __attribute__((__weak__)); __dpc_will_call(&%s); }",
        voucher_text(printer, *callee), voucher_text(printer, *callee));
  VEC_EACH (want, &wants)
    emit_want(printer, step, want);
  if (step->everywhere || step->calls_unseen)
    want_variables(printer, step);
  if (step->calls_unseen)
    emit_world(printer, step);
  if (step->kind == STEP_SHIFT)
    want_shifted(printer, step, false);
  if (step->next_shift)
    want_shifted(printer, step->next_shift, true);
  VEC_EACH (member, &written) {
    select_member(printer, *member);
    put(printer, step->kind == STEP_UNSHIFT || step->posts ? "__dpc_want_own();" : "");
    put(printer, "__dpc_will_write();");
  }
  put(printer, "} __dpc_exchange(__dpc_crew, %s);",
      step->tiling && sweeps     ? "__dpc_tile.is_plain"
      : sweeps && !step->ordered ? "1"
                                 : "0");
}

void emit_post(Printer *printer, const Term *store) {
  Terms operands = posted_operands(&printer->plan->scope, store);
  put(printer, "{");
  for (int index = 0; index < operands.count; index++)
    put(printer, "__dpc_posted.of%d = %T;", index, operands.items[index]);
  put(printer, "__dpc_post(__dpc_id,");
  print_position(printer, term_whole(term_child(store, 0)));
  put(printer, ", (const void *)&%T, &__dpc_posted, sizeof __dpc_posted); }", term_child(store, 0));
}

void emit_posting(Printer *printer, const Step *step) {
  Arena *arena = printer->arena;
  const Term *store = step->fragments.items->term;
  Terms operands = posted_operands(&printer->plan->scope, store);
  put(printer, "if (__dpc_crew->thread == 0) { struct {");
  for (int index = 0; index < operands.count; index++)
    put(printer, "%Y of%d;", operands.items[index]->used_as, index);
  put(printer, "} __dpc_posted; __dpc_begin_posts();");
  emit_sweep_loops(printer, step);
  const char *target =
      arena_format(arena, "(*(%s *)__dpc_target)", spelling_of(printer, store->type));
  const char *value =
      operands.count == 1 ? "__dpc_posted.of0" : "(__dpc_posted.of0 * __dpc_posted.of1)";
  put(printer,
      "__dpc_deliver(); void *__dpc_target; for (const void *__dpc_value;"
      "(__dpc_value = __dpc_next_post(&__dpc_target, sizeof __dpc_posted));) {"
      "__builtin_memcpy(&__dpc_posted, __dpc_value, sizeof __dpc_posted); %T; } }",
      term_of_assignment(
          arena, term_of_pattern(arena, store, store->type, target, NULL, NULL), store->op,
          term_of_pattern(arena, store, term_child(store, 1)->used_as, value, NULL, NULL)));
}

const char *whole_text(Printer *printer) {
  const Plan *plan = printer->plan;
  return plan->is_whole ? "1" : plan->is_whole_if_exposed ? exposed_text(printer) : "0";
}

// The caller has set the mask and the arguments only for each node's own VPs.
void emit_taking_over(Printer *printer) {
  put(printer, "const int __dpc_was_whole = __dpc_whole; if (%s) {", whole_text(printer));
  open_step(printer, "__dpc_everywhere", NULL);
  want_planes(printer, "__dpc_mask", printer->program->flag_type, 1);
  VEC_EACH (entry, &printer->region->parameters)
    if (!(*entry)->mono)
      want_planes(printer, arena_format(printer->arena, "__dpc_argument%d", (*entry)->parameter),
                  (*entry)->type, type_size((*entry)->type));
  put(printer, "} __dpc_exchange(__dpc_crew, 0); __dpc_set_whole(__dpc_crew, 1); }");
}
