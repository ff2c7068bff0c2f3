// `#pragma clang section` and `clang optimize` act as they are lexed, and leave no token. Reading a
// file ahead of the parser must therefore note their state, and bring it back at the right token.
#ifndef PAGELANE_PLUGIN_CLANG_EARLY_PRAGMAS_H
#define PAGELANE_PLUGIN_CLANG_EARLY_PRAGMAS_H

#include "clang/Sema/Sema.h"

#include <array>

class EarlyPragmas {
public:
  explicit EarlyPragmas(const clang::Sema &sema) : optimizeOff(sema.OptimizeOffPragmaLocation) {
    for (auto [section, member] : llvm::zip(sections, members))
      section = sema.*member;
  }

  bool holdIn(const clang::Sema &sema) const {
    for (auto [section, member] : llvm::zip(sections, members))
      if (section.Valid != (sema.*member).Valid ||
          section.PragmaLocation != (sema.*member).PragmaLocation)
        return false;
    return optimizeOff == sema.OptimizeOffPragmaLocation;
  }

  void restore(clang::Sema &sema) const {
    for (auto [section, member] : llvm::zip(sections, members))
      sema.*member = section;
    sema.OptimizeOffPragmaLocation = optimizeOff;
  }

private:
  static constexpr std::array members = {
      &clang::Sema::PragmaClangBSSSection, &clang::Sema::PragmaClangDataSection,
      &clang::Sema::PragmaClangRodataSection, &clang::Sema::PragmaClangRelroSection,
      &clang::Sema::PragmaClangTextSection};
  std::array<clang::Sema::PragmaClangSection, members.size()> sections;
  clang::SourceLocation optimizeOff;
};

#endif
