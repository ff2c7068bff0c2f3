// Lists a plan as C loops with directives. Arrays appear with the dimensions that were found for
// them.
#include "passes/tile/print.h"

#include <stdio.h>

typedef struct Lister {
  Writer w;
  int indent;
  const Tiling *tiling;
  Preview preview;
  const char *first[BAND_MAX_DEPTH], *last[BAND_MAX_DEPTH]; // of the box at hand
} Lister;

#define LINE(l, format, ...) printf("%*s" format "\n", 2 * (l)->indent, "", ##__VA_ARGS__)

static void close_braces(Lister *l, int indent) {
  while (l->indent > indent) {
    l->indent--;
    LINE(l, "}");
  }
}

static const char *tree_text(Lister *l, isl_ast_expr *expression) {
  return expression_text(&l->w, keep_expression(l->w.coder.plan->sets, expression));
}

static void print_tree(Lister *l, isl_ast_node *node);

static const Placement *first_called(Coder *c, isl_ast_node *node) {
  while (isl_ast_node_get_type(node) != isl_ast_node_user)
    node = children_of(c, node).items[0];
  return placement_called(c, keep_expression(c->plan->sets, isl_ast_node_user_get_expr(node)));
}

static void print_for(Lister *l, isl_ast_node *node) {
  Coder *c = &l->w.coder;
  int depth = depth_of_loop(c, node), axis = depth;
  const Loop *loop = NULL;
  if (c->piece) {
    loop = ((const Loop **)map_get(&c->piece->iterated, first_called(c, node)->statement))[depth];
    for (axis = l->tiling->depth - 1; axis >= 0 && loop != &l->tiling->axes[axis];)
      axis--;
  }
  const char *name = axis < 0 ? loop_text(&l->w, loop) : axis_text(&l->w, l->tiling, axis);
  writer_name(&l->w, c->plan->names.iterators[depth], name);
  if (c->piece && axis >= 0 && axis == c->piece->shape.jam)
    printf("#pragma unroll_and_jam(%d)\n", c->piece->shape.copies);
  if (c->piece && axis >= 0 && axis == c->piece->shape.vector)
    puts("#pragma omp simd");
  LINE(l, "for (long %s = %s; %s; %s += %s) {", name, tree_text(l, isl_ast_node_for_get_init(node)),
       tree_text(l, isl_ast_node_for_get_cond(node)), name,
       tree_text(l, isl_ast_node_for_get_inc(node)));
  l->indent++;
}

static void print_call(Lister *l, isl_ast_node *node) {
  Coder *c = &l->w.coder;
  isl_ast_expr *call = keep_expression(c->plan->sets, isl_ast_node_user_get_expr(node));
  for (int i = 1 + l->tiling->outer; i < isl_ast_expr_op_get_n_arg(call); i++)
    l->w.counters[i - 1] = expression_text(&l->w, operand_of(c, call, i));
  LINE(l, "%s", statement_text(&l->w, placement_called(c, call)->statement));
}

static void print_tree(Lister *l, isl_ast_node *node) {
  Coder *c = &l->w.coder;
  enum isl_ast_node_type type = isl_ast_node_get_type(node);
  const Piece *around = c->piece;
  int indent = l->indent;
  if (type == isl_ast_node_user)
    print_call(l, node);
  else if (type == isl_ast_node_for)
    print_for(l, node);
  else if (type == isl_ast_node_mark)
    c->piece = piece_marked(node);
  TreeNodes children = children_of(c, node);
  VEC_EACH (child, &children) {
    if (type == isl_ast_node_if) {
      close_braces(l, indent);
      const char *test = tree_text(l, isl_ast_node_if_get_cond(node));
      LINE(l, "if (%s) {",
           child == children.items ? test : arena_format(l->w.arena, "!(%s)", test));
      l->indent++;
    }
    print_tree(l, *child);
  }
  close_braces(l, indent);
  c->piece = around;
}

static const char *slot_text(Lister *l, Slot slot) {
  return quantity_text(&l->w, l->tiling->values.items[slot]);
}

static const char *corner_text(Lister *l, const Subscript *subscript) {
  Writer *w = &l->w;
  const char *text = NULL;
  for (int axis = 0; axis < l->tiling->depth; axis++) {
    int factor = subscript->factors[axis];
    const char *end = factor > 0 ? l->first[axis] : l->last[axis];
    if (factor)
      text = text_joined(w, text, " + ",
                         factor == 1 ? end : arena_format(w->arena, "%d * (%s)", factor, end));
  }
  bool adds_nothing = text && poly_is_zero(l->tiling->values.items[subscript->low]->poly);
  return adds_nothing ? text : text_joined(w, text, " + ", slot_text(l, subscript->low));
}

static const char *sizes_text(Lister *l, const PartPlan *source) {
  const Part *part = &l->tiling->band.parts[source->index];
  Word lengths[BAND_MAX_DEPTH];
  grid_lengths(&l->preview.grid, &l->tiling->band, l->preview.values,
               l->preview.parts[source->index].level, lengths);
  const char *sizes = NULL;
  for (int i = 0; i < part->rank; i++) {
    long reach =
        subscript_reach(&part->subscripts[i], l->preview.values, l->tiling->depth, lengths);
    sizes = text_joined(&l->w, sizes, ", ", arena_format(l->w.arena, "%ld", reach));
  }
  return sizes;
}

typedef enum Directive {
  DIRECTIVE_BEGIN,
  DIRECTIVE_LOAD,
  DIRECTIVE_STORE,
  DIRECTIVE_END
} Directive;

static void print_directive(Lister *l, const PartPlan *source, Directive directive) {
  const Part *part = &l->tiling->band.parts[source->index];
  const char *name = part_text(&l->w, source), *list = NULL;
  for (int i = 0; i < part->rank; i++)
    list = text_joined(&l->w, list, ", ",
                       directive == DIRECTIVE_BEGIN ? "0" : corner_text(l, &part->subscripts[i]));
  bool is_double = l->preview.parts[source->index].buffers > 1;
  if (directive == DIRECTIVE_BEGIN)
    printf("#pragma scm begin (%s, %s, %s)%s\n", name, sizes_text(l, source), list,
           is_double ? " buffers(2)" : "");
  else if (directive == DIRECTIVE_LOAD && !part->is_scratch)
    printf("#pragma scm load (%s, %s, %s)%s\n", name, list, sizes_text(l, source),
           part->is_fresh ? " // moves nothing: all is overwritten"
           : is_double    ? " // prefetched during the tile before"
                          : "");
  else if (directive == DIRECTIVE_STORE && part->is_written && !part->is_scratch)
    printf("#pragma scm store (%s)\n", name);
  else if (directive == DIRECTIVE_END)
    printf("#pragma scm end (%s)\n", name);
}

// For the parts whose contents change at `level`; for all of them if that is -1.
static void print_directives(Lister *l, int level, Directive directive) {
  VEC_EACH (part, &l->tiling->parts)
    if ((*part)->index >= 0 && l->preview.parts[(*part)->index].buffers &&
        (level < 0 || l->preview.parts[(*part)->index].level == level))
      print_directive(l, *part, directive);
}

static void print_kernels(Lister *l) {
  const Names *names = &l->w.coder.plan->names;
  for (int axis = 0; axis < l->tiling->depth; axis++) {
    writer_name(&l->w, names->first[axis], l->first[axis]);
    writer_name(&l->w, names->last[axis], l->last[axis]);
  }
  if (l->tiling->band.has_regular)
    LINE(l, "// Away from diagonals and overlaps, these loops run with fixed bounds, in register "
            "blocks.");
  print_tree(l, l->tiling->kernels[KERNEL_GENERAL]);
}

static void print_tile_loops(Lister *l, int level) {
  Arena *arena = l->w.arena;
  const Grid *grid = &l->preview.grid;
  print_directives(l, level, DIRECTIVE_LOAD);
  if (level == grid->levels) {
    print_kernels(l);
  } else {
    int axis = grid->order[level];
    const char *name = axis_text(&l->w, l->tiling, axis), *end = l->last[axis];
    long size = grid->sizes[axis];
    LINE(l, "for (long %s_first = %s; %s_first <= %s; %s_first += %ld) {", name, l->first[axis],
         name, end, name, size);
    l->indent++;
    l->first[axis] = arena_format(arena, "%s_first", name);
    l->last[axis] = arena_format(arena, "%s_last", name);
    LINE(l, "long %s = min(%s + %ld, %s);", l->last[axis], l->first[axis], size - 1, end);
    print_tile_loops(l, level + 1);
    close_braces(l, l->indent - 1);
  }
  print_directives(l, level, DIRECTIVE_STORE);
}

static void print_band(Lister *l, const Tiling *tiling) {
  l->w.coder.tiling = l->tiling = tiling;
  if (tiling->is_direct) {
    print_tree(l, tiling->kernels[KERNEL_GENERAL]);
  } else {
    l->preview = preview_band(&l->w, tiling);
    for (int axis = 0; axis < tiling->depth; axis++) {
      l->first[axis] = slot_text(l, tiling->band.axes[axis].first);
      l->last[axis] = slot_text(l, tiling->band.axes[axis].last);
    }
    print_directives(l, -1, DIRECTIVE_BEGIN);
    print_tile_loops(l, 0);
    print_directives(l, -1, DIRECTIVE_END);
  }
  l->w.coder.tiling = NULL;
}

static void print_step(Lister *l, const Step *step) {
  Writer *w = &l->w;
  int indent = l->indent;
  if (step->condition) {
    LINE(l, "if (%s) {", expression_text(w, step->condition));
    l->indent++;
  }
  if (step->loop) {
    const char *name = w->counters[step->loop->depth - 1] = loop_text(w, step->loop);
    isl_id *counter = w->coder.plan->names.counters[step->loop->depth - 1];
    LINE(l, "for (long %s = %s; %s <= %s; %s++) {", name, quantity_text(w, step->first), name,
         quantity_text(w, step->last), name);
    l->indent++;
    writer_name(w, counter, name);
    int64_t first = LLVMConstIntGetSExtValue(emit_quantity(&w->coder, step->first));
    int64_t last = LLVMConstIntGetSExtValue(emit_quantity(&w->coder, step->last));
    coder_name(&w->coder, counter, ir_int(w->coder.b->i64, (first + last) / 2));
  }
  VEC_EACH (inner, &step->steps)
    print_step(l, *inner);
  if (step->tiling)
    print_band(l, step->tiling);
  else if (!step->steps.count)
    LINE(l, "%s", statement_text(w, step->statements.items[0]));
  close_braces(l, indent);
}

void print_plan(Plan *plan, Builder *b) {
  Lister l = {.w = writer_create(plan, b)};
  const char *sizes = assume_sizes(&l.w);
  printf("// %s: the plan for this nest\n", ir_place(plan->arena, plan->nest->outermost->place));
  if (sizes && !plan->target.is_direct)
    printf("// Tiles are sized at run time; these are for %s.\n", sizes);
  print_step(&l, &plan->root);
  if (plan->choice.root) {
    puts("// Where its vectors would be short, this runs instead.");
    print_step(&l, plan->choice.root);
  }
  puts("");
  (void)fflush(stdout);
}
