// The passes in the order in which they run. A module records which have run on it, so that
// compiling its bitcode again repeats none.
#include "passes/pipeline.h"

#include "passes/classify/classify.h"
#include "passes/dpc/confined.h"
#include "passes/dpc/debug.h"
#include "passes/dpc/markers.h"
#include "passes/fortran/fortran.h"
#include "passes/ir/report.h"
#include "passes/lower/lower.h"
#include "passes/simd/simd.h"
#include "passes/stage/stage.h"
#include "passes/stream/stream.h"
#include "passes/tile/tile.h"
#include "passes/uvp/uvp.h"
#include "passes/vectorize/vectorize.h"

#include <string.h>

static const Pass passes[] = {
    {"pagelane-lower", POINT_START, lower_open_notes},
    {FORTRAN_PASS, POINT_START, fortran_open},
    {"pagelane-dpc", POINT_START, dpc_resolve_markers},
    {"pagelane-dpc", POINT_START, dpc_vouch_for_functions},
    {CLASSIFY_PASS, POINT_START, classify_run},
    {"pagelane-lower", POINT_START, lower_prepare},
    {STAGE_PASS, POINT_START, stage_check},
    {SIMD_PASS, POINT_START, simd_run},
    {STAGE_PASS, POINT_START, tile_run},
    {SIMD_PASS, POINT_START, simd_run_concurrent},
    {"pagelane-vectorize", POINT_START, vectorize_prepare},
    {STAGE_PASS, POINT_SIMPLIFIED, stage_windows},
    {"pagelane-vectorize", POINT_SIMPLIFIED, vectorize_run},
    {UVP_PASS, POINT_SIMPLIFIED, uvp_run},
    {STAGE_PASS, POINT_SIMPLIFIED, stream_run},
    {STAGE_PASS, POINT_SIMPLIFIED, tile_rest},
    {STAGE_PASS, POINT_LAST, tile_finish},
    {STAGE_PASS, POINT_LAST, stage_peaks},
    {SIMD_PASS, POINT_LAST, simd_finish},
    {"pagelane-vectorize", POINT_LAST, vectorize_finish},
    {UVP_PASS, POINT_LAST, uvp_finish},
    {"pagelane-lower", POINT_LAST, lower_run},
    {"pagelane-dpc", POINT_LAST, dpc_hide_scaffolding},
    {FORTRAN_PASS, POINT_LAST, fortran_finish},
};

static const char whole_pipeline[] = "pagelane";
enum { LEVEL_UNDER_OPT = 2 };

static const char *find_name(const char *text) {
  for (int i = 0; i < COUNT_OF(passes); i++)
    if (!strcmp(text, passes[i].name))
      return passes[i].name;
  return strcmp(text, whole_pipeline) ? NULL : whole_pipeline;
}

static bool parse_options(const char *text, Options *options, ConfigError *error) {
  Arena arena = {0};
  char *rest = arena_format(&arena, "%s", text);
  bool valid = true;
  for (char *setting; valid && (setting = strsep(&rest, ";"));)
    valid = !*setting || options_set(options, setting, error);
  arena_free(&arena);
  return valid;
}

bool pipeline_parse(const char *text, PassSelection *selection, Options *options,
                    ConfigError *error) {
  Arena arena = {0};
  size_t length = strlen(text), name_length = strcspn(text, "<");
  *error = (ConfigError){0};
  *selection = (PassSelection){.name = find_name(arena_copy_text(&arena, text, name_length)),
                               .level = LEVEL_UNDER_OPT};
  bool valid = selection->name;
  if (valid && name_length < length)
    valid = text[length - 1] == '>' &&
            parse_options(arena_copy_text(&arena, text + name_length + 1, length - name_length - 2),
                          options, error);
  arena_free(&arena);
  return valid;
}

static const char *record_name(Arena *arena, const Pass *pass) {
  return arena_format(arena, "%s.ran.%td", pass->name, pass - passes);
}

static bool is_selected(PassContext *context, const Pass *pass, PassSelection selection) {
  if (selection.name)
    return selection.name == whole_pipeline || !strcmp(selection.name, pass->name);
  const char *record = record_name(context->arena, pass);
  return pass->point == selection.point &&
         !LLVMGetNamedMetadata(context->module, record, strlen(record));
}

static bool run_pass(PassContext *context, const Pass *pass) {
  if (!pass->run(context))
    return false;
  const char *record = record_name(context->arena, pass);
  LLVMGetOrInsertNamedMetadata(context->module, record, strlen(record));
  return true;
}

bool pipeline_run(PassSelection selection, LLVMModuleRef module, const Options *options,
                  PassHost *host) {
  Machine machine;
  ConfigError error;
  if (!machine_load(&machine, options, &error)) {
    if (selection.name || selection.point == POINT_START)
      llvm_report_module_error(module, error.text);
    return false;
  }
  bool changed = false;
  for (int i = 0; i < COUNT_OF(passes); i++) {
    Arena arena = {0};
    Builder builder = builder_create(module);
    PassContext context = {module, options, &machine, selection.level, &arena, &builder, host};
    if (is_selected(&context, &passes[i], selection))
      changed |= run_pass(&context, &passes[i]);
    builder_dispose(&builder);
    arena_free(&arena);
  }
  return changed;
}
