// Loads the plugin only into the clang that it was built for. In any other, the dynamic linker
// would fail on some undefined symbol before we could say why.
#include <cstdio>
#include <cstdlib>
#include <dlfcn.h>
#include <filesystem>
#include <string>

namespace clang {
std::string getClangFullVersion(); // the same in every release
}

// Beside this library's own file, whatever link the user has named.
static std::string corePath() {
  Dl_info library;
  dladdr(reinterpret_cast<void *>(&corePath), &library);
  std::error_code error;
  return std::filesystem::canonical(library.dli_fname, error).replace_filename(PAGELANE_CORE);
}

__attribute__((constructor)) static void loadCore() {
  std::string version = clang::getClangFullVersion();
  if (version.find("version " + std::to_string(PAGELANE_LLVM_MAJOR) + ".") == std::string::npos)
    std::fprintf(stderr, "pagelane: error: the plugin needs clang %d, but this is %s\n",
                 PAGELANE_LLVM_MAJOR, version.c_str());
  else if (!dlopen(corePath().c_str(), RTLD_LAZY))
    std::fprintf(stderr, "pagelane: error: %s\n", dlerror());
  else
    return;
  std::_Exit(EXIT_FAILURE);
}
