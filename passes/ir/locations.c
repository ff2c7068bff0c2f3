// Where in the user's source an instruction stands.
#include "passes/ir/ir.h"

#include <limits.h>
#include <llvm-c/DebugInfo.h>
#include <string.h>
#include <unistd.h>

// Flang names each file from a folder of its own, and clang from the one that it runs in.
static SourceLocation seen_from_here(Arena *arena, SourceLocation location) {
  char here[PATH_MAX];
  if (*location.file == '/' || !*location.folder || !getcwd(here, sizeof here))
    return location;
  const char *path = arena_format(arena, "%s/%s", location.folder, location.file);
  size_t length = strlen(here);
  location.file =
      strncmp(path, here, length) == 0 && path[length] == '/' ? path + length + 1 : path;
  location.folder = arena_format(arena, "%s", here);
  return location;
}

static const char *file_part(Arena *arena, LLVMMetadataRef file,
                             const char *(*part)(LLVMMetadataRef, unsigned *)) {
  unsigned length = 0;
  const char *text = file ? part(file, &length) : NULL;
  return length ? arena_copy_text(arena, text, length) : "";
}

SourceLocation ir_location_in(Arena *arena, LLVMModuleRef module, LLVMMetadataRef place) {
  LLVMMetadataRef file = place ? LLVMDIScopeGetFile(LLVMDILocationGetScope(place)) : NULL;
  const char *name = file_part(arena, file, LLVMDIFileGetFilename);
  if (!*name) {
    size_t size;
    name = LLVMGetSourceFileName(module, &size);
    return (SourceLocation){arena_copy_text(arena, name, size), .folder = ""};
  }
  SourceLocation location = {name, LLVMDILocationGetLine(place), LLVMDILocationGetColumn(place),
                             file_part(arena, file, LLVMDIFileGetDirectory)};
  return ir_is_fortran(module) ? seen_from_here(arena, location) : location;
}

SourceLocation ir_location(Arena *arena, Value instruction) {
  return ir_location_in(arena, LLVMGetGlobalParent(ir_function_of(instruction)),
                        LLVMInstructionGetDebugLoc(instruction));
}

const char *ir_place(Arena *arena, Value instruction) {
  SourceLocation location = ir_location(arena, instruction);
  if (location.line)
    return arena_format(arena, "%s:%u", location.file, location.line);
  return arena_format(arena, "%s: in %s", location.file, ir_name(ir_function_of(instruction)));
}
