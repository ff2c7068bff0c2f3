// Looks through the syntax tree for directives that order the iterations of a simd loop.
#include "plugin/clang/dropped.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/StmtOpenMP.h"

namespace {

bool hasAtomic(const clang::Stmt *statement) {
  if (const auto *region = llvm::dyn_cast_or_null<clang::CapturedStmt>(statement))
    return hasAtomic(region->getCapturedStmt());
  return statement && (llvm::isa<clang::OMPAtomicDirective>(statement) ||
                       llvm::any_of(statement->children(), hasAtomic));
}

class Watcher : public clang::ASTConsumer, clang::DynamicRecursiveASTVisitor {
public:
  explicit Watcher(std::function<void()> found) : found(std::move(found)) {}

  void HandleTranslationUnit(clang::ASTContext &context) override {
    auto mentions = [&](const char *word) {
      return context.Idents.find(word) != context.Idents.end();
    };
    if (context.getLangOpts().OpenMPSimd && mentions("simd") &&
        (mentions("ordered") || mentions("atomic")) && !TraverseAST(context))
      found();
  }

private:
  bool VisitOMPExecutableDirective(clang::OMPExecutableDirective *directive) override {
    return !directive->hasClausesOfKind<clang::OMPSIMDClause>() &&
           !(clang::isOpenMPSimdDirective(directive->getDirectiveKind()) && hasAtomic(directive));
  }

  std::function<void()> found;
};

} // namespace

std::unique_ptr<clang::ASTConsumer> pagelaneWatchDroppedDirectives(std::function<void()> found) {
  return std::make_unique<Watcher>(std::move(found));
}
