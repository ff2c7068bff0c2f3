// Turns `#pragma scm` and `#pragma dpc` into ordinary tokens between two delimiters. This also
// happens under -E, so preprocessed output has the operands' macros expanded.
#include "plugin/clang/stream.h"

#include "clang/Lex/Pragma.h"
#include "clang/Lex/Preprocessor.h"

namespace {

class Directive : public clang::PragmaHandler {
public:
  Directive(const char *family, const char *opener, clang::DiagnosticsEngine::Level outsideC)
      : PragmaHandler(family), opener(opener), outsideC(outsideC) {}

  void HandlePragma(clang::Preprocessor &preprocessor, clang::PragmaIntroducer introducer,
                    clang::Token &family) override {
    if (preprocessor.getLangOpts().CPlusPlus || preprocessor.getLangOpts().AsmPreprocessor) {
      preprocessor.Diag(family, preprocessor.getDiagnostics().getCustomDiagID(
                                    outsideC, "'#pragma %0' works only in C"))
          << getName();
      return;
    }
    llvm::SmallVector<clang::Token> tokens = {delimiter(preprocessor, opener, family)};
    tokens.front().setFlag(clang::Token::StartOfLine);
    clang::Token token;
    for (preprocessor.LexUnexpandedToken(token); token.isNot(clang::tok::eod);
         preprocessor.Lex(token))
      tokens.push_back(token);
    tokens.push_back(delimiter(preprocessor, DIRECTIVE_END_NAME, token));
    for (clang::Token &each : tokens)
      each.setFlag(clang::Token::DisableExpand);
    if (introducer.Kind == clang::PIK_HashPragma && preprocessor.isPreprocessedOutput())
      tokens.push_back(lineBreak(preprocessor, token));
    preprocessor.EnterTokenStream(
        llvm::ArrayRef(tokens).copy(preprocessor.getPreprocessorAllocator()),
        /*DisableMacroExpansion=*/false, /*IsReinject=*/false);
  }

private:
  static clang::Token delimiter(clang::Preprocessor &preprocessor, llvm::StringRef name,
                                const clang::Token &place) {
    clang::Token token;
    token.startToken();
    token.setKind(clang::tok::identifier);
    token.setIdentifierInfo(preprocessor.getIdentifierInfo(name));
    token.setLength(name.size());
    token.setLocation(place.getLocation());
    token.setFlag(clang::Token::LeadingSpace);
    return token;
  }

  // An empty macro: the token after it learns that it starts a line.
  static clang::Token lineBreak(clang::Preprocessor &preprocessor, const clang::Token &place) {
    clang::Token token = delimiter(preprocessor, "__pagelane_line_break", place);
    token.setFlag(clang::Token::StartOfLine);
    if (!preprocessor.isMacroDefined("__pagelane_line_break"))
      preprocessor.appendDefMacroDirective(token.getIdentifierInfo(),
                                           preprocessor.AllocateMacroInfo(place.getLocation()));
    return token;
  }

  const char *opener;
  clang::DiagnosticsEngine::Level outsideC;
};

struct ScmDirective : Directive {
  ScmDirective() : Directive("scm", SCM_DIRECTIVE_NAME, clang::DiagnosticsEngine::Warning) {}
};

struct DpcDirective : Directive {
  DpcDirective() : Directive("dpc", DPC_DIRECTIVE_NAME, clang::DiagnosticsEngine::Error) {}
};

clang::PragmaHandlerRegistry::Add<ScmDirective> scm("scm", "On-chip memory directives");
clang::PragmaHandlerRegistry::Add<DpcDirective> dpc("dpc", "Dataparallel C");

} // namespace
