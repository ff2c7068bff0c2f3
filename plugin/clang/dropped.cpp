// Looks through the syntax tree for the simd directives that would not reach IR.
#include "plugin/clang/dropped.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/StmtOpenMP.h"

namespace {

bool hasAtomic(const clang::Stmt *statement) {
  if (const auto *region = llvm::dyn_cast_or_null<clang::CapturedStmt>(statement))
    return hasAtomic(region->getCapturedStmt());
  return statement && (llvm::isa<clang::OMPAtomicDirective>(statement) ||
                       llvm::any_of(statement->children(), hasAtomic));
}

// Clang lists the variants of all of a function's declarations, but only if the last has a
// directive. One for a single lane adds no variant that anyone defines.
void inheritDeclareSimd(clang::Decl *declaration) {
  using Directive = clang::OMPDeclareSimdDeclAttr;
  if (llvm::isa<clang::NamespaceDecl, clang::LinkageSpecDecl>(declaration))
    llvm::for_each(llvm::cast<clang::DeclContext>(declaration)->decls(), inheritDeclareSimd);
  auto *function = llvm::dyn_cast<clang::FunctionDecl>(declaration);
  if (!function || function->hasAttr<Directive>() || !function->getPreviousDecl() ||
      !function->getPreviousDecl()->hasAttr<Directive>())
    return;
  clang::ASTContext &context = function->getASTContext();
  clang::Expr *one = clang::IntegerLiteral::Create(context, llvm::APInt(32, 1), context.IntTy, {});
  function->addAttr(Directive::CreateImplicit(context, Directive::BS_Notinbranch, one, nullptr, 0,
                                              nullptr, 0, nullptr, 0, nullptr, 0, nullptr, 0,
                                              nullptr, 0));
}

class Watcher : public clang::ASTConsumer, clang::DynamicRecursiveASTVisitor {
public:
  explicit Watcher(std::function<void()> found) : found(std::move(found)) {}

  bool HandleTopLevelDecl(clang::DeclGroupRef group) override {
    llvm::for_each(group, inheritDeclareSimd);
    return true;
  }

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
