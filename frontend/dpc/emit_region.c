// A block becomes, in its own place:
//
//   take a frame for what crosses cuts; copy the mono variables that it reads
//   on each thread of the team: the steps
//   copy back those that it changed; give back the frame
#include "frontend/dpc/print.h"

#include <string.h>

enum { MOST_FRAME_ON_STACK = 8192 };

static void emit_preamble(Printer *printer) {
  const Plan *plan = printer->plan;
  int at = printer->at;
  VEC_EACH (remark, &plan->remarks) {
    printer->at = remark->at;
    put(printer, "__pagelane_remark(%d, \"%s\");", remark->kind, remark->text);
  }
  printer->at = at;
  emit_hoisted_declarations(printer);
  VEC_EACH (counter, &plan->region->replaced)
    if (!(*counter)->region)
      put(printer, "(void)sizeof %s;", (*counter)->name);
}

// The layout of a frame so far: planes, the partial results of reductions, and single values.
typedef struct FrameSize {
  long per_vp, per_chunk, per_thread, fixed;
} FrameSize;

static const char *frame_bytes(Printer *printer, FrameSize size) {
  return arena_format(printer->arena,
                      "%ld * ((__dpc_own_shape.pitch + 63) & -64L) + %ld * __dpc_chunks +"
                      "%ld * __dpc_team_size + %ld",
                      size.per_vp, size.per_chunk, size.per_thread, size.fixed);
}

static void put_in_frame(Printer *printer, FrameSize size, CXType type, const char *name) {
  put(printer, "%Y *const %s = (void *)(__dpc_frame + %s);", type, name,
      frame_bytes(printer, size));
}

static FrameSize emit_variables(Printer *printer) {
  // Planes that are walked together should not start in the same cache set.
  enum { STAGGER = 9 * 64 };
  Arena *arena = printer->arena;
  FrameSize size = {0};
  VEC_EACH (entry, &printer->region->variables) {
    const Variable *variable = *entry;
    long bytes = type_size(variable->type);
    if (variable->hoisted && plan_replicates(printer->plan, variable)) {
      put(printer, "%Y %s = {0};", variable->type, variable->printed_name);
    } else if (variable->hoisted && !variable->per_vp) {
      put_in_frame(printer, size, variable->type, variable->printed_name);
      size.fixed += (bytes + 63) & -64L;
    } else if (variable->aligned && variable_stays_in_plane(variable)) {
      put(printer,
          "struct { %Y value __attribute__((__aligned__(64))); } *const __dpc_plane%d ="
          "(void *)(__dpc_frame + %s);",
          variable->type, variable->number, frame_bytes(printer, size));
      size.per_vp += (bytes + 63) & -64L;
    } else if (variable->stored) {
      put_in_frame(printer, size, variable->type,
                   arena_format(arena, "__dpc_plane%d", variable->number));
      size.per_vp += bytes;
      size.fixed += STAGGER;
    }
  }
  Steps steps = printer->program->spreads ? (Steps){0} : steps_list(arena, &printer->plan->steps);
  VEC_EACH (step, &steps)
    VEC_EACH (combination, &(*step)->combinations) {
      const Variable *result = combination->result;
      put_in_frame(printer, size, result->type,
                   arena_format(arena, "__dpc_partials%d", result->number));
      put(printer, "long __dpc_turn%d = 0;", result->number);
      *(fold_is_exact(combination->op, result->type) ? &size.per_thread : &size.per_chunk) +=
          2 * fold_lanes(result->type) * type_size(result->type);
    }
  VEC_EACH (member, &printer->plan->shifted)
    put(printer, "long __dpc_shift%d = 0;", (*member)->number);
  return size;
}

// What each thread runs, and what that turns out to need.
typedef struct Work {
  Tokens tokens;
  Members planes;
  const char *frame_bytes; // NULL if it needs no frame
} Work;

static Work emit_work(Printer printer) {
  Work work = {0};
  printer.out = &work.tokens;
  printer.planes = printer.plan->caches_planes ? &work.planes : NULL;
  FrameSize size = emit_variables(&printer);
  if (size.per_vp + size.per_chunk + size.per_thread + size.fixed)
    work.frame_bytes = frame_bytes(&printer, size);
  emit_steps(&printer, &printer.plan->steps);
  return work;
}

static void emit_shape(Printer *printer) {
  put(printer, "const __dpc_shape __dpc_own_shape = %s;",
      new_shape_text(printer, printer->region->domain));
}

static void emit_chunk_count(Printer *printer, const char *chunk) {
  put(printer, "const long __dpc_chunks = ((__dpc_own_shape.size - 1) >> __builtin_ctzl(%s)) + 1;",
      chunk);
}

static void emit_spares(Printer *printer) {
  VEC_EACH (member, &printer->plan->renamed)
    put(printer, "__dpc_need_spare(&%s.head, %d);", domain_text(printer, (*member)->domain),
        (*member)->index);
}

// The leading thread may finish before another starts, so all start from copies made before.
static void emit_snapshots(Printer *printer, const Work *work) {
  const Plan *plan = printer->plan;
  VEC_EACH (replica, &plan->replicas)
    put(printer, "__typeof__(%s) __dpc_before%d = %s;", (*replica)->name, (*replica)->number,
        (*replica)->name);
  VEC_EACH (replica, &plan->changed_replicas)
    put(printer, "__typeof__(%s) __dpc_after%d;", (*replica)->name, (*replica)->number);
  VEC_EACH (member, &work->planes)
    put(printer, "const __dpc_member __dpc_before%d = %s.members[%d];", (*member)->number,
        domain_text(printer, (*member)->domain), (*member)->index);
}

static void emit_copies(Printer *printer, const Work *work) {
  VEC_EACH (replica, &printer->plan->replicas)
    put(printer, "__typeof__(__dpc_before%d) %s = __dpc_before%d;", (*replica)->number,
        (*replica)->name, (*replica)->number);
  VEC_EACH (entry, &work->planes) {
    int number = (*entry)->number;
    put(printer, "char *%s = __dpc_before%d.data, *%s = __dpc_before%d.spare;",
        plane_name(printer, "data", *entry), number, plane_name(printer, "spare", *entry), number);
  }
}

static void emit_thread(Printer *printer, const Work *work) {
  const Plan *plan = printer->plan;
  debug_mark_scaffolding(printer);
  if (!plan->single_thread)
    debug_show_surroundings(printer);
  emit_shape(printer);
  emit_chunk_count(printer, "__dpc_chunk_size");
  put(printer,
      "const __dpc_team __dpc_crew[1] = {__dpc_team_of(__dpc_team_size, __dpc_own_shape.size,"
      "__dpc_chunk_size, %d)};",
      plan->turns);
  emit_copies(printer, work);
  tokens_append(printer->arena, printer->out, &work->tokens, 0, work->tokens.count - 1);
  put(printer, "if (__dpc_crew->thread == 0) {");
  VEC_EACH (replica, &plan->changed_replicas)
    put(printer, "__dpc_after%d = %s;", (*replica)->number, (*replica)->name);
  VEC_EACH (member, &work->planes)
    if (VEC_HAS(&plan->renamed, *member))
      put(printer, "%s.members[%d] = (__dpc_member){%s, %s};",
          domain_text(printer, (*member)->domain), (*member)->index,
          plane_name(printer, "data", *member), plane_name(printer, "spare", *member));
  put(printer, "}");
}

// Opens the outlined function. Its entry has a line and no VP, so a debugger must not stop there
// for a block that stands on one line.
static void emit_fork(Printer printer) {
  put(&printer, "__pagelane_team(__dpc_team_size);");
  if (printer.program->translation->is_debugged)
    printer.at = printer.region->domain->record->at;
  put(&printer, "{");
  Token brace = VEC_LAST(printer.out), outline = brace;
  outline.kind = TOKEN_PRAGMA;
  outline.text = OUTLINE_PRAGMA_NAME;
  VEC_LAST(printer.out) = outline;
  VEC_PUSH(printer.arena, printer.out, brace);
}

void emit_block(Printer *outer, Region *region) {
  Printer printer = *outer, *p = &printer;
  Plan *plan = printer.plan = plan_region(printer.program, region);
  printer.region = region;
  printer.own_math = outer->changed = true;
  const char *domain = domain_text(p, region->domain);
  put(p, "{");
  debug_mark_scaffolding(p);
  emit_preamble(p);
  Work work = emit_work(printer);
  emit_shape(p);
  put(p, "if (__dpc_own_shape.size > 0) { const int __dpc_team_size =");
  bool spreads = printer.program->spreads;
  put(p, plan->single_thread ? "1;" : "__dpc_threads(%s(__dpc_own_shape.size), %s);",
      spreads ? "__dpc_share" : "", plan->weight);
  if (spreads)
    put(p, "__dpc_enter_block(%s);", whole_text(p));
  put(p, "const long __dpc_chunk_size = __dpc_chunk(__dpc_own_shape.size, __dpc_team_size);");
  emit_chunk_count(p, "__dpc_chunk_size");
  emit_spares(p);
  bool may_swap = !spreads && (plan->renamed.count || !plan->caches_planes);
  if (may_swap)
    put(p, "char **const __dpc_homes = %s.head.pins ? __dpc_note_planes(&%s.head) : 0;", domain,
        domain);
  if (work.frame_bytes)
    put(p,
        "char __dpc_room[%d] __attribute__((__aligned__(64))); const long __dpc_bytes = %s;"
        "char *const __dpc_frame = __dpc_bytes <= (long)sizeof __dpc_room ? __dpc_room :"
        "__dpc_borrow_frame(&%s.head, __dpc_bytes);",
        MOST_FRAME_ON_STACK, work.frame_bytes, domain);
  emit_snapshots(p, &work);
  if (plan->single_thread)
    put(p, "{");
  else
    emit_fork(printer);
  emit_thread(p, &work);
  put(p, "}");
  VEC_EACH (replica, &plan->changed_replicas)
    put(p, "%s = __dpc_after%d;", (*replica)->name, (*replica)->number);
  if (work.frame_bytes)
    put(p, "if (__dpc_frame != __dpc_room) __dpc_return_frame(&%s.head, __dpc_frame);", domain);
  if (may_swap)
    put(p, "if (__dpc_homes) __dpc_restore_planes(&%s.head, __dpc_homes);", domain);
  put(p, spreads ? "__dpc_leave_block(); } }" : "} }");
}

void emit_together_body(Printer *p, Plan *plan) {
  p->plan = plan;
  const char *domain = domain_text(p, plan->region->domain);
  put(p, "{");
  debug_mark_scaffolding(p);
  emit_preamble(p);
  Work work = emit_work(*p);
  emit_shape(p);
  emit_chunk_count(p, "__dpc_crew->chunk");
  put(p, "const int __dpc_team_size = __dpc_crew->threads;");
  put(p, "if (__dpc_crew->thread == 0) {");
  emit_spares(p);
  put(p, "} char *const __dpc_frame = __dpc_borrow_team_frame(__dpc_crew, &%s.head, %s);", domain,
      work.frame_bytes ? work.frame_bytes : "1");
  emit_snapshots(p, &work);
  put(p, "{");
  emit_copies(p, &work);
  bool may_take_over = plan->is_whole || plan->is_whole_if_exposed;
  if (may_take_over)
    emit_taking_over(p);
  tokens_append(p->arena, p->out, &work.tokens, 0, work.tokens.count - 1);
  put(p, may_take_over ? "__dpc_set_whole(__dpc_crew, __dpc_was_whole);" : "");
  put(p, "__dpc_barrier(__dpc_crew);");
  bool has_value = plan->result && !plan->result->per_vp;
  if (has_value)
    put(p, "%Y __dpc_value = %T; __dpc_barrier(__dpc_crew);", plan->result->type,
        term_of_variable(p->arena, plan->region->body, plan->result));
  put(p, "if (__dpc_crew->thread == 0) __dpc_return_frame(&%s.head, __dpc_frame);", domain);
  put(p, has_value ? "return __dpc_value; } }" : "} }");
}
