#include "plugin/clang/stream.h"

#include "plugin/clang/early_pragmas.h"

#include "clang/Basic/TargetInfo.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"

#include <deque>
#include <map>
#include <memory>
#include <utility>
#include <vector>

namespace {

namespace tok = clang::tok;

class Stream {
public:
  Stream(clang::CompilerInstance &compiler, const Options &options, bool isDebugged)
      : compiler(compiler), preprocessor(compiler.getPreprocessor()),
        sources(compiler.getSourceManager()), options(options),
        scmName(preprocessor.getIdentifierInfo(SCM_DIRECTIVE_NAME)),
        dpcName(preprocessor.getIdentifierInfo(DPC_DIRECTIVE_NAME)) {
    translation.is_debugged = isDebugged;
    input.reserve(1 << 20); // untouched pages are free, and growing would slow every plain file
  }

  // For coverage, the watcher is also shown the tokens of directives, which are not counted.
  void watch(const clang::Token &token) {
    if (!duePragmas.empty()) {
      duePragmas.front().restore(compiler.getSema());
      duePragmas.pop_front();
    }
    if (translating ||
        std::exchange(tokenCount, preprocessor.getTokenCount()) == preprocessor.getTokenCount())
      return;
    input.push_back(token);
    // The parser is about to receive this very object.
    if (opensDirective(token))
      translateRest(const_cast<clang::Token &>(token));
  }

  const bool &hasTranslated() const { return translating; }

private:
  bool opensDirective(const clang::Token &token) const {
    if (token.is(tok::identifier))
      return token.getIdentifierInfo() == scmName || token.getIdentifierInfo() == dpcName;
    return token.is(tok::exclaim) && token.isAtStartOfLine() &&
           may_open_comment_directive(sources.getCharacterData(token.getLocation()));
  }

  // The word after `!$scm` is ours, even if the program has a macro of that name.
  void readToken() {
    const clang::Token *opener = input.size() < 2 ? nullptr : &input.end()[-2];
    if (opener && opener->is(tok::exclaim) && opensDirective(*opener))
      preprocessor.LexUnexpandedToken(input.emplace_back());
    else
      preprocessor.Lex(input.emplace_back());
    if (!earlyPragmas.back().second.holdIn(compiler.getSema()))
      noteEarlyPragmas();
  }

  void noteEarlyPragmas() {
    earlyPragmas.emplace_back(input.size() - 1, EarlyPragmas(compiler.getSema()));
  }

  // The watcher is shown only the tokens that do not count as reinjected.
  void scheduleEarlyPragmas(clang::Token &token, int origin) {
    token.setFlag(clang::Token::IsReinjected);
    for (; !earlyPragmas.empty() && earlyPragmas.front().first <= origin;
         earlyPragmas.pop_front()) {
      if (!token.getFlag(clang::Token::IsReinjected))
        duePragmas.pop_back();
      duePragmas.push_back(earlyPragmas.front().second);
      token.clearFlag(clang::Token::IsReinjected);
    }
  }

  void translateRest(clang::Token &current) {
    translating = true;
    translation.options = &options;
    translation.frozen = static_cast<int>(input.size()) - 1;
    noteEarlyPragmas();
    while (input.back().isNot(tok::eof))
      readToken();
    unwrapTokens();
    unwrapDialect();
    translation.has_precompiled_header = !compiler.getPreprocessorOpts().ImplicitPCHInclude.empty();
    translation.strict_aliasing = !compiler.getCodeGenOpts().RelaxedAliasing;
    const clang::LangOptions &language = compiler.getLangOpts();
    translation.may_fuse = language.getDefaultFPContractMode() != clang::LangOptions::FPM_Off;
    translation.may_round_freely =
        language.getDefaultFPContractMode() > clang::LangOptions::FPM_On ||
        language.AllowFPReassoc || language.AllowRecip || language.ApproxFunc;
    if (!compiler.getDiagnostics().hasFatalErrorOccurred())
      translate(&translation);
    reportMessages();
    if (compiler.getDiagnostics().hasUncompilableErrorOccurred())
      compiler.getDiagnostics().setSuppressAllDiagnostics(true);
    else
      wrapTokens();
    output.push_back(input.back());
    arena_free(&translation.arena);
    preprocessor.EnterTokenStream(output, /*DisableMacroExpansion=*/true, /*IsReinject=*/false);
    preprocessor.Lex(current);
  }

  const char *keep(llvm::StringRef text) {
    return arena_copy_text(&translation.arena, text.empty() ? "" : text.data(), text.size());
  }

  Token unwrapPack(const clang::Token &token) {
    const auto *pack = static_cast<clang::Sema::PragmaPackInfo *>(token.getAnnotationValue());
    std::string alignment =
        pack->Alignment.is(tok::numeric_constant) ? preprocessor.getSpelling(pack->Alignment) : "";
    llvm::SmallVector<llvm::StringRef> words = {pack->Action & clang::Sema::PSK_Push ? "push" : "",
                                                pack->Action & clang::Sema::PSK_Pop ? "pop" : "",
                                                pack->Action & clang::Sema::PSK_Show ? "show" : "",
                                                pack->SlotLabel, alignment};
    llvm::erase(words, "");
    return {.text = keep(PACK_PRAGMA + llvm::join(words, ",") + ")\")"), .kind = TOKEN_PRAGMA};
  }

  Token unwrap(const clang::Token &token) {
    if (token.is(tok::annot_embed))
      return unwrapEmbed(token);
    if (token.is(tok::annot_pragma_pack))
      return unwrapPack(token);
    if (token.isAnnotation())
      return {.text = token.getName(), .kind = TOKEN_PRAGMA};
    if (const clang::IdentifierInfo *name = token.getIdentifierInfo())
      return {.text = name->getNameStart(),
              .kind = token.is(tok::identifier) ? TOKEN_IDENTIFIER : TOKEN_KEYWORD};
    if (const char *punctuator = tok::getPunctuatorSpelling(token.getKind()))
      return {.text = punctuator, .kind = TOKEN_PUNCTUATOR};
    return {.text = token.is(tok::eof) ? "" : keep(preprocessor.getSpelling(token)),
            .kind = TOKEN_LITERAL};
  }

  void unwrapTokens() {
    bool inPragma = false;
    for (const clang::Token &token : input) {
      inPragma |= token.isOneOf(tok::annot_pragma_openmp, tok::annot_pragma_openacc);
      Token result = unwrap(token);
      result.kind = inPragma ? TOKEN_PRAGMA : result.kind;
      inPragma &= !token.isOneOf(tok::annot_pragma_openmp_end, tok::annot_pragma_openacc_end);
      result.origin = translation.tokens.count;
      result.starts_line = token.isAtStartOfLine();
      result.after_space = token.hasLeadingSpace() || result.starts_line;
      result.in_system_header = sources.isInSystemHeader(token.getLocation());
      VEC_PUSH(&translation.arena, &translation.tokens, result);
    }
  }

  Token unwrapEmbed(const clang::Token &token) {
    std::string bytes;
    for (unsigned char byte :
         static_cast<clang::EmbedAnnotationData *>(token.getAnnotationValue())->BinaryData)
      bytes += (bytes.empty() ? "" : ",") + std::to_string(byte);
    return {.text = keep(bytes), .kind = TOKEN_LITERAL};
  }

  void addArgument(const llvm::Twine &argument) {
    VEC_PUSH(&translation.arena, &translation.parse_arguments, keep(argument.str()));
  }

  void unwrapDialect() {
    const clang::LangOptions &language = compiler.getLangOpts();
    addArgument("--target=" + compiler.getTarget().getTriple().str());
    addArgument(llvm::Twine("-std=") +
                clang::LangStandard::getLangStandardForKind(language.LangStd).getName());
    addArgument(language.CharIsSigned ? "-fsigned-char" : "-funsigned-char");
    addArgument(language.ShortEnums ? "-fshort-enums" : "-fno-short-enums");
    addArgument(language.MicrosoftExt ? "-fms-extensions" : "-fno-ms-extensions");
    addArgument(language.Blocks ? "-fblocks" : "-fno-blocks");
    addArgument(language.Freestanding ? "-ffreestanding" : "-fhosted");
    addArgument(language.WCharSize == 2 ? "-fshort-wchar" : "-fno-short-wchar");
    if (language.PackStruct)
      addArgument("-fpack-struct=" + llvm::Twine(language.PackStruct));
    if (language.LongDoubleSize)
      addArgument("-mlong-double-" + llvm::Twine(language.LongDoubleSize));
    if (language.AlignDouble)
      addArgument("-malign-double");
    for (const std::string &feature : compiler.getTargetOpts().Features)
      for (const char *argument : {"-Xclang", "-target-feature", "-Xclang", feature.c_str()})
        addArgument(argument);
  }

  void reportMessages() {
    using Engine = clang::DiagnosticsEngine;
    static const Engine::Level levels[] = {Engine::Error, Engine::Warning, Engine::Note};
    Engine &engine = compiler.getDiagnostics();
    VEC_EACH (message, &translation.messages)
      if (message->severity != SEVERITY_WARNING || !engine.getIgnoreAllWarnings())
        engine.Report(input[message->origin].getLocation(),
                      engine.getCustomDiagID(levels[message->severity], "%0"))
            << message->text;
  }

  // The same line and column in a twin of the user's file that passes for a system header.
  clang::SourceLocation quietPlace(clang::SourceLocation place) {
    auto [file, offset] = sources.getDecomposedExpansionLoc(place);
    clang::FileID &twin = twins[file];
    clang::SourceLocation start = sources.getLocForStartOfFile(file);
    if (clang::OptionalFileEntryRef entry = sources.getFileEntryRefForID(file); twin.isInvalid())
      twin = entry ? sources.createFileID(*entry, start, clang::SrcMgr::C_System)
                   : sources.createFileID(sources.getBufferOrFake(file), clang::SrcMgr::C_System, 0,
                                          0, start);
    clang::SourceLocation result = sources.getComposedLoc(twin, offset);
    clang::PresumedLoc wanted = sources.getPresumedLoc(place), got = sources.getPresumedLoc(result);
    if (wanted.getLine() != got.getLine() || strcmp(wanted.getFilename(), got.getFilename()) != 0)
      sources.AddLineNote(result, wanted.getLine() + 1,
                          sources.getLineTableFilenameID(wanted.getFilename()), false, false,
                          clang::SrcMgr::C_System);
    return result;
  }

  // Generated tokens are a macro's, used at a quiet place. So they earn no warnings, and their
  // debug locations are the user's.
  void wrapTokens() {
    llvm::ArrayRef<Token> tokens(translation.tokens.items + translation.frozen,
                                 translation.tokens.items + translation.tokens.count - 1);
    std::string text;
    for (const Token &token : tokens) {
      if (token.generated)
        places[token.origin] = {};
      if (token.generated && token.kind != TOKEN_PRAGMA)
        text.append(token.text).append("\n");
    }
    for (auto &[origin, place] : places) // in the order of the text, as line notes must be
      place = quietPlace(input[origin].getLocation());
    clang::FileID file = sources.createFileID(
        llvm::MemoryBuffer::getMemBufferCopy(text, "<pagelane>"), clang::SrcMgr::C_System);
    clang::Lexer lexer(file, sources.getBufferOrFake(file), sources, compiler.getLangOpts());
    for (const Token &token : tokens) {
      output.push_back(token.generated ? wrapGenerated(token, lexer) : input[token.origin]);
      scheduleEarlyPragmas(output.back(), token.origin);
    }
    keepOutlinesStrict();
  }

  // Clang compiles an outlined statement by the file's options, whatever FENV_ACCESS says.
  void keepOutlinesStrict() {
    auto accessesEnvironment = [](const clang::Token &token) {
      return token.isOneOf(tok::annot_pragma_fenv_access, tok::annot_pragma_fenv_access_ms) &&
             reinterpret_cast<uintptr_t>(token.getAnnotationValue()) == tok::OOS_ON;
    };
    auto outlines = [](const clang::Token &token) { return token.is(tok::annot_pragma_captured); };
    if (llvm::any_of(output, outlines) && llvm::any_of(input, accessesEnvironment))
      compiler.getLangOpts().RoundingMath = true;
  }

  clang::Token wrapGenerated(const Token &token, clang::Lexer &lexer) {
    clang::SourceLocation place = places[token.origin];
    clang::Token result;
    result.startToken();
    if (token.kind == TOKEN_PRAGMA) {
      result.setKind(tok::annot_pragma_captured);
      result.setAnnotationRange(place);
      return result;
    }
    lexer.LexFromRawLexer(result);
    if (result.is(tok::raw_identifier))
      preprocessor.LookUpIdentifierInfo(result);
    result.setLocation(
        sources.createExpansionLoc(result.getLocation(), place, place, result.getLength()));
    return result;
  }

  clang::CompilerInstance &compiler;
  clang::Preprocessor &preprocessor;
  clang::SourceManager &sources;
  Options options;
  const clang::IdentifierInfo *scmName, *dpcName;
  std::vector<clang::Token> input, output;
  std::map<clang::FileID, clang::FileID> twins;
  std::map<int, clang::SourceLocation> places;
  std::deque<std::pair<int, EarlyPragmas>> earlyPragmas; // each from that token of the input on
  std::deque<EarlyPragmas> duePragmas;
  Translation translation = {};
  unsigned tokenCount = preprocessor.getTokenCount();
  bool translating = false;
};

// The preprocessor has room for one watcher, and no way to ask for it. An explicit instantiation
// may name a private member.
using TokenWatcher = llvm::unique_function<void(const clang::Token &)>;
TokenWatcher &watcherOf(clang::Preprocessor &preprocessor);
template <TokenWatcher clang::Preprocessor::*member> struct WatcherAccess {
  friend TokenWatcher &watcherOf(clang::Preprocessor &preprocessor) { return preprocessor.*member; }
};
template struct WatcherAccess<&clang::Preprocessor::OnToken>;

} // namespace

const bool &pagelaneWatchTokens(clang::CompilerInstance &compiler, const Options &options,
                                bool isDebugged) {
  auto stream = std::make_shared<Stream>(compiler, options, isDebugged);
  TokenWatcher &watcher = watcherOf(compiler.getPreprocessor());
  watcher = [stream, earlier = std::move(watcher)](const clang::Token &token) mutable {
    if (earlier)
      earlier(token);
    stream->watch(token);
  };
  return stream->hasTranslated();
}
