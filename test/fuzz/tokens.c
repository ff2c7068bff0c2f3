// Linked with frontend.c, this ends each translation before libclang would parse it. The DPC rewrite
// and the grammar of directives then get many more inputs, and need none of them to be valid C.
#include "frontend/dpc/dpc.h"
#include "frontend/dpc/rewrite.h"
#include "frontend/scm/directive.h"
#include "frontend/scm/scm.h"

void dpc_translate(Translation *translation) { rewrite_dpc(translation); }

void scm_translate(Translation *translation) {
  Directives directives = directives_parse(translation);
  if (!translation->failed)
    directives_match(translation, &directives);
}
