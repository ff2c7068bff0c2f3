// Flang names no source but in debug information, where that may be a copy of pagelane-fc's.
#include "passes/fortran/files.h"

#include "config/paths.h"

#include <libgen.h>
#include <limits.h>
#include <llvm-c/DebugInfo.h>
#include <unistd.h>

typedef LLVMMetadataRef Node;
enum { FILE_NAME };

static Node file_of_unit(LLVMModuleRef module) {
  static const char units[] = "llvm.dbg.cu";
  Value unit;
  if (LLVMGetNamedMetadataNumOperands(module, units) != 1)
    return NULL;
  LLVMGetNamedMetadataOperands(module, units, &unit);
  return LLVMDIScopeGetFile(LLVMValueAsMetadata(unit));
}

void name_source(Arena *arena, LLVMModuleRef module) {
  Node file = file_of_unit(module);
  if (!file)
    return;
  unsigned length;
  const char *name = LLVMDIFileGetFilename(file, &length);
  name = arena_copy_text(arena, name, length);
  char origin[PATH_MAX] = "", *folder = dirname(arena_format(arena, "%s", name));
  if (readlink(arena_format(arena, "%s/" ORIGIN_LINK, folder), origin, sizeof origin - 1) > 0) {
    name = origin;
    LLVMContextRef context = LLVMGetModuleContext(module);
    LLVMReplaceMDNodeOperandWith(LLVMMetadataAsValue(context, file), FILE_NAME,
                                 LLVMMDStringInContext2(context, name, strlen(name)));
  }
  LLVMSetSourceFileName(module, name, strlen(name));
}
