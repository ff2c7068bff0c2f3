// Names the files of debug information as clang does: from the folder that the compiler runs in.
// Flang gives a procedure's file a folder of its own, and knows the source only as pagelane-fc's
// copy.
#include "passes/fortran/files.h"

#include "config/paths.h"
#include "support/map.h"

#include <libgen.h>
#include <limits.h>
#include <llvm-c/DebugInfo.h>
#include <unistd.h>

typedef LLVMMetadataRef Node;
enum { FILE_NAME, FILE_FOLDER };

static const char *file_part(Arena *arena, Node file, int part) {
  unsigned length = 0;
  const char *text =
      (part == FILE_NAME ? LLVMDIFileGetFilename : LLVMDIFileGetDirectory)(file, &length);
  return length ? arena_copy_text(arena, text, length) : "";
}

static void set_file_part(LLVMContextRef context, Node file, int part, const char *text) {
  LLVMReplaceMDNodeOperandWith(LLVMMetadataAsValue(context, file), part,
                               LLVMMDStringInContext2(context, text, strlen(text)));
}

static Node file_of_unit(LLVMModuleRef module) {
  static const char units[] = "llvm.dbg.cu";
  Value unit;
  if (LLVMGetNamedMetadataNumOperands(module, units) != 1)
    return NULL;
  LLVMGetNamedMetadataOperands(module, units, &unit);
  return LLVMDIScopeGetFile(LLVMValueAsMetadata(unit));
}

static void name_source(Arena *arena, LLVMModuleRef module, Node file) {
  const char *name = file_part(arena, file, FILE_NAME);
  const char *link =
      arena_format(arena, "%s/" ORIGIN_LINK, dirname(arena_format(arena, "%s", name)));
  char origin[PATH_MAX] = "";
  if (readlink(link, origin, sizeof origin - 1) > 0)
    set_file_part(LLVMGetModuleContext(module), file, FILE_NAME, name = origin);
  LLVMSetSourceFileName(module, name, strlen(name));
}

static void name_from(Arena *arena, LLVMContextRef context, Node file, const char *home) {
  const char *name = file_part(arena, file, FILE_NAME);
  const char *path =
      *name == '/' ? name : arena_format(arena, "%s/%s", file_part(arena, file, FILE_FOLDER), name);
  size_t length = strlen(home);
  bool is_below = strncmp(path, home, length) == 0 && path[length] == '/';
  set_file_part(context, file, FILE_NAME, is_below ? path + length + 1 : path);
  set_file_part(context, file, FILE_FOLDER, home);
}

void name_files(Arena *arena, LLVMModuleRef module) {
  Node unit = file_of_unit(module);
  if (!unit)
    return;
  name_source(arena, module, unit);
  const char *home = file_part(arena, unit, FILE_FOLDER);
  Map named = {0};
  map_put(arena, &named, unit, unit);
  EACH_FUNCTION (function, module)
    EACH_FUNCTION_INSTRUCTION (instruction, function) {
      Node location = LLVMInstructionGetDebugLoc(instruction);
      Node file = location ? LLVMDIScopeGetFile(LLVMDILocationGetScope(location)) : NULL;
      if (file && !map_get(&named, file)) {
        map_put(arena, &named, file, file);
        name_from(arena, LLVMGetModuleContext(module), file, home);
      }
    }
}
