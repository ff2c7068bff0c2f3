// Passes clang's token stream through the frontend.
#ifndef PAGELANE_PLUGIN_CLANG_STREAM_H
#define PAGELANE_PLUGIN_CLANG_STREAM_H

extern "C" {
#include "frontend/translate.h"
}

namespace clang {
class CompilerInstance;
}

// A file without directives is left alone. At the first one, the rest of the file is preprocessed
// and translated, and the parser carries on with the result. The result tells whether that has
// happened, and lives as long as the preprocessor.
const bool &pagelaneWatchTokens(clang::CompilerInstance &compiler, const Options &options,
                                bool isDebugged);

#endif
